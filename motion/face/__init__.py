"""The face as FACS action units, and the shape keys that show them."""
