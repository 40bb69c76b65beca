"""Make sure that a variant's texts can be typeset."""

from quizgen.authoring.exercise import Exercise
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Variant
from quizgen.render.look import Look


def proofread(variant: Variant, exercise: Exercise, look: Look) -> None:
    from quizgen.render.validate import validate

    try:
        validate(look, variant)
    except QuizgenError as error:
        raise exercise.error(str(error)) from error
