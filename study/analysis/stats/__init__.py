"""The statistics of a dataset."""
