"""The line around the formula: working, lead-in, answer, and what trails it."""
