"""Correct a quiz after it was handed out."""
