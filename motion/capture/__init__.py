"""From a rig's recorded motion back to the data of a preset."""
