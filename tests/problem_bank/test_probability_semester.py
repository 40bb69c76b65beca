"""The probability semester, as `init` hands it out."""

import pytest

import quizgen
from quizgen.course.quizzes.minutes import minutes_in
from quizgen.course.quizzes.plan import plan_of
from quizgen.model.errors import QuizgenError
from quizgen.shipped import EXAMPLES

COURSE = quizgen.Course(EXAMPLES / "starter")
MINUTES = {"midterm": 75, "final": 120} | {f"week{n:02}": 20 for n in range(1, 15)}


def contents(folder):
    return {file.stem: file.read_bytes() for file in folder.glob("*.toml")}


@pytest.mark.parametrize("option", ["semester", "probability"])
def test_init_adds_the_semester_that_is_asked_for(option, tmp_path):
    quizgen.init(tmp_path, **{option: True}).close()
    quizzes = contents(tmp_path / "quizzes")
    assert quizzes.keys() == MINUTES.keys()
    assert quizzes == contents(EXAMPLES / option)


def test_two_semesters_are_refused_before_anything_is_made(tmp_path):
    with pytest.raises(QuizgenError, match="one semester"):
        quizgen.init(tmp_path / "course", semester=True, probability=True)
    assert not (tmp_path / "course").exists()


@pytest.mark.parametrize(("name", "allowed"), MINUTES.items())
def test_a_quiz_takes_about_the_time_that_it_allows(name, allowed):
    quiz = COURSE.quiz(EXAMPLES / "probability" / f"{name}.toml")
    minutes, untimed = minutes_in(plan_of(quiz, COURSE.bank()))
    assert 0.85 * allowed <= minutes <= 1.15 * allowed
    assert not untimed
