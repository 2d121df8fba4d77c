"""What a rater could see of a motion, and how far apart two motions are."""
