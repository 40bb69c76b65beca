"""Make sure that a variant's texts can be typeset."""

from msgspec.structs import replace

from quizgen.authoring.exercise import Exercise
from quizgen.authoring.images import with_images
from quizgen.course.quizzes.plan import Plan
from quizgen.course.quizzes.quiz import Quiz
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading, Paper, Variant
from quizgen.render.look import Look


def proofread_heading(quiz: Quiz, look: Look) -> Heading:
    from quizgen.render.validate import check_text

    try:
        instructions = with_images(quiz.heading.instructions, quiz.path)
        check_text(look, instructions)
    except (QuizgenError, ValueError) as error:
        raise QuizgenError(f"{quiz.path}: instructions: {error}") from error
    return replace(quiz.heading, instructions=instructions)


def proofread(variant: Variant, exercise: Exercise, look: Look) -> None:
    from quizgen.render.validate import validate

    try:
        validate(look, variant)
    except QuizgenError as error:
        raise exercise.error(error.message, error.part or "question") from error


def proofread_paper(paper: Paper, plan: Plan, look: Look) -> Paper:
    exercises = plan.exercises
    for variant in paper.variants:
        proofread(variant, exercises[variant.problem], look)
    return paper
