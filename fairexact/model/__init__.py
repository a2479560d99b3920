"""Frozen data and the definitions that every solver works from."""
