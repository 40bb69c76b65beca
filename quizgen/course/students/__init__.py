"""Rosters, and finding a student in them."""
