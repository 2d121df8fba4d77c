"""Reading armatures and writing keys on them."""
