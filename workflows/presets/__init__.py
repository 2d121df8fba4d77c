"""Sharing presets, and making them from a rig."""
