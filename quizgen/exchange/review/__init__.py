"""Marking in a spreadsheet."""
