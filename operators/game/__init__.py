"""The guiding game's operators."""
