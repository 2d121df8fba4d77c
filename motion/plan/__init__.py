"""From a style and cues to a performance: anatomical curves that know no bones."""
