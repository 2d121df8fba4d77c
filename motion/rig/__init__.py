"""What a skeleton is and which of its bones plays which joint, as plain arrays."""
