"""Importing and exporting rigs and animation."""
