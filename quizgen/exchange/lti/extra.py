"""The libraries of LTI are an extra, and the site runs without them."""

from importlib.util import find_spec

from quizgen.model.errors import QuizgenError


def require_extra() -> None:
    if find_spec("pylti1p3") is None:
        raise QuizgenError(
            "Working with an LMS needs the `lti` extra. Install quizgen again as you did before, "
            "with [lti] after its name or folder."
        )
