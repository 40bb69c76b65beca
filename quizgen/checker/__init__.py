"""Read a typed answer and judge it against a key."""
