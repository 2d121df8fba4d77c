"""Cameras, light, render engines and video files."""
