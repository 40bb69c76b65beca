"""Whose a piece of work is."""
