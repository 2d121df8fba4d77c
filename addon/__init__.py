"""Registration and the command line."""
