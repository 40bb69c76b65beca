"""The web pages that quizgen serves."""
