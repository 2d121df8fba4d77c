"""Designs, manifests, surveys, ratings and their analysis."""
