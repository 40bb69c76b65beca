"""The kinds of answer, one to a file."""
