"""Running tasks in other Blender processes, on this machine or on a cluster."""
