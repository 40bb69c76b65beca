"""Why a launch is refused."""

from quizgen.model.errors import QuizgenError


class BadLaunch(QuizgenError):
    """Nobody is signed in. Anyone may read why."""
