from fractions import Fraction
from pathlib import Path
from statistics import fmean

import pytest

import quizgen
from docs.catalogue import catalogue
from quizgen.course.quizzes.plan import plan_of
from quizgen.shipped import EXAMPLES

COURSE = quizgen.Course(Path(__file__).parent)
BANK = COURSE.bank()
CONCEPTUAL = {"choice", "multi_choice", "written"}
# Cases that exist to teach one fixed answer, such as that there is no MLE.
ONE_ANSWER = {
    "decision/weighted-bayes edge",
    "intro/capture-recapture zero",
    "likelihood/uniform-endpoint open",
    "sufficiency/uniform-mss shift",
    "sufficiency/uniform-mss both-ends",
    "testing/lrt-finite empty",
    "testing/lrt-t negative",
    "testing/lrt-shifted-exponential below",
    "unbiased/binomial-tail certain",
    "unbiased/binomial-tail impossible",
    "unbiased/crlb-function zero",
}


@pytest.mark.parametrize("name", BANK.ids)
def test_every_case_is_audited_and_varied(name):
    for checked in quizgen.check(COURSE, [name], draws=2):
        assert checked.failures == []
        assert set(checked.unaudited.values()) <= CONCEPTUAL
        assert checked.distinct >= 10
        assert checked.draws >= 500
        copied = fmean([part.neighbour for part in checked.copying.values()] or [0])
        assert copied < 0.2 or f"{name} {checked.case}" in ONE_ANSWER
    exercise = BANK[name]
    assert exercise.minutes and exercise.level
    assert 1 <= int(exercise.chapter.split(".")[0]) <= 12


def parts(name, *parameters):
    return {part.name: part.answer for part in BANK[name].problem(*parameters).parts()}


@pytest.mark.parametrize(
    ("name", "parameters", "mle"),
    [
        ("intro/capture-recapture", (10, 10, 3, 30), "33"),
        ("intro/capture-recapture", (10, 12, 3, 30), "39 or 40"),
        ("intro/capture-recapture", (10, 12, 0, 30), "none"),
        ("likelihood/binomial-k", (Fraction(4, 5), (5,), 1, 0), "{6}"),
        ("likelihood/binomial-k", (Fraction(4, 5), (4,), 1, 0), "{4, 5}"),
        ("likelihood/binomial-k", (Fraction(1, 2), (8, 3), 1, 0), "{11, 12}"),
        ("likelihood/binomial-k", (Fraction(1, 2), (0, 0), 3, 2), "{3}"),
    ],
)
def test_known_maximizers(name, parameters, mle):
    assert parts(name, *parameters)["mle"].check(mle).verdict == "correct"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [("max(X)", "not_sufficient"), ("(min(X), max(X), mean(X))", "not_minimal")],
)
def test_sufficiency_is_graded_by_partition(answer, reason):
    key = parts("sufficiency/uniform-mss", "shift", 2, (Fraction(1, 2), Fraction(3, 4)), 2)["mss"]
    assert key.check("(max(X) - min(X), (max(X) + min(X))/2)").verdict == "correct"
    assert key.check(answer).reason == reason


def test_the_catalogue_is_current():
    page = Path(__file__).parents[2] / "docs/catalogue.md"
    assert page.read_text(encoding="utf-8") == catalogue(), "run python docs/catalogue.py"


def test_the_semester_has_fourteen_weeks_and_two_exams_that_all_draw():
    files = sorted((EXAMPLES / "semester").glob("*.toml"))
    assert [file.stem for file in files] == [
        "final",
        "midterm",
        *(f"week{n:02}" for n in range(1, 15)),
    ]
    for file in files:
        assert plan_of(COURSE.quiz(file), BANK).slots
