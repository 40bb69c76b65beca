"""Errors that a user can mend."""


class QuizgenError(Exception):
    """A user's error. The message names the file, the place and the mend."""
