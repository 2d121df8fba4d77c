"""Rendering a study's clips, or one clip of the open scene, in worker processes."""
