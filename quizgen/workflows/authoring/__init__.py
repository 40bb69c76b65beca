"""Start a course, and choose, write and check its exercises."""
