"""Giving out links, and giving a sitting more time."""
