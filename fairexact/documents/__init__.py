"""Solutions and representations as saved files."""
