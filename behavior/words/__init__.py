"""Words in time: read from timing files, or estimated."""
