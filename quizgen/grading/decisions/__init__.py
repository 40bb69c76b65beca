"""What a person decides: marks by hand and corrections, their conflicts, and undoing them."""
