"""Property groups and preferences."""
