"""Ratings files, as survey tools and spreadsheets save them, turned into datasets."""
