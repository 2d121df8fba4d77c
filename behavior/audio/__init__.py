"""Sound: files, prosody, forced alignment and synthetic voices."""
