"""Pictures and sound as an MP4 file."""
