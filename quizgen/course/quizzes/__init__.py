"""A quiz file, and the plan that joins it to the bank."""
