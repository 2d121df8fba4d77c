"""Cameras, clips and pictures."""
