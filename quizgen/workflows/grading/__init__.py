"""Grade what was handed in, and mark by hand."""
