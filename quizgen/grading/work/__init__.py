"""What was handed in, whose it is, which of it counts, and when it was due."""
