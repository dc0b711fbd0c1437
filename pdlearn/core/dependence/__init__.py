"""Partial dependence on one feature: its grid, and its curve."""
