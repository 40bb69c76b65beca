"""The class's answers as a marker looks at them: the queue, the grid and the analysis."""
