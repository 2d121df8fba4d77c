"""Mien's keys on an NLA track of their own, above the existing animation."""
