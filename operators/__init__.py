"""Operators: read properties, call a workflow, report."""
