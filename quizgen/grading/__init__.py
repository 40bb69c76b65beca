"""Derive marks and scores from the records."""
