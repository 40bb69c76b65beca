"""Exercises that are written as a page of Markdown."""
