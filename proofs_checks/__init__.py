"""Exact checks of the sources' claims, and of our own. Run `python -m proofs_checks`."""
