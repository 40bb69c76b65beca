"""The starter quiz and the example weeks each fit one sheet."""

import pytest
from msgspec.structs import replace

import quizgen
from quizgen.course.quizzes.minutes import minutes_in
from quizgen.course.quizzes.plan import Seeds, plan_of
from quizgen.model.shown import shown
from quizgen.render.look import Look
from quizgen.render.pdf.documents import scannable_pdf
from quizgen.shipped import EXAMPLES
from tests.render.papers import ADA

COURSE = quizgen.Course(EXAMPLES / "starter")
STARTER = EXAMPLES / "starter/quizzes/week01.toml"
WEEKS = sorted(EXAMPLES.glob("semester/week*.toml"))
PROBABILITY = sorted(EXAMPLES.glob("probability/week*.toml"))


@pytest.mark.parametrize(
    "file", [STARTER, *WEEKS, *PROBABILITY], ids=lambda f: f"{f.parent.name}/{f.stem}"
)
def test_it_takes_two_sides_at_most(file):
    quiz = COURSE.quiz(file)
    plan = plan_of(quiz, COURSE.bank())
    heading = replace(quiz.heading, course=COURSE.settings.title, date="14 September 2027")
    # A shared version has the least room, since its first page has the grid for an id.
    ways = [("version", "letter"), ("version", "a4"), ("own", "letter"), ("own", "a4")]
    for turn, (series, size) in enumerate(ways * (5 if file == STARTER else 1)):
        paper = plan.paper(Seeds(b"secret", quiz.id, series, "A", turn, turn), "AAAA-AAAA")
        student = ADA if series == "own" else None
        assert scannable_pdf(Look(size), heading, shown(paper), student)[1].pages <= 2


@pytest.mark.parametrize("file", [STARTER, *WEEKS], ids=lambda f: f"{f.parent.name}/{f.stem}")
def test_it_takes_about_twenty_minutes(file):
    minutes, untimed = minutes_in(plan_of(COURSE.quiz(file), COURSE.bank()))
    assert 15 <= minutes <= 25
    assert not untimed
