"""Whole jobs, shared by the operators, the command line and the Python interface."""
