"""Results for people: one outline, shown on the terminal or as a page."""
