"""What an exercise is written with, and how it becomes a variant."""
