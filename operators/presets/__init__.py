"""Operators that save, share and use presets."""
