"""Data files, their format and their store, and the file handling that every layer shares."""
