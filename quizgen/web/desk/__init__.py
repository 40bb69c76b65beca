"""The instructor's local web page."""
