"""The steps of `animate`, from a take to keys on the bones and the face."""
