"""The guiding game on a rig: live, kept as keys and files, or run headless."""
