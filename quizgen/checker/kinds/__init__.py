"""The kinds of answer, one to a file, and follow-through between them."""
