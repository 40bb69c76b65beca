"""Draw papers, and write them and their keys."""
