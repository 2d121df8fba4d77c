"""Gesture scripts in Hu et al.'s format: reading, writing, and writing them automatically."""
