"""Mien gives a character a personality through its hands."""

__version__ = "0.1.0"
