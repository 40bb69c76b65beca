"""The answer notation: text to a small tree, and the tree back to text or LaTeX."""
