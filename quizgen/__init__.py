"""Auto-graded quizzes for mathematical statistics."""
