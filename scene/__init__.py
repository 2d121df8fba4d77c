"""Everything that touches Blender data."""
