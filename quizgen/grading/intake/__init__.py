"""Taking work in: reading it, judging it, showing what it changes, and recording it."""
