"""One character's settings: what a .blend stores, and the take that they describe."""
