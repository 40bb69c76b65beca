"""What earns credit, and what must not, in the likelihood, Bayes and decision exercises."""

from fractions import Fraction
from pathlib import Path

import pytest

import quizgen

BANK = quizgen.Course(Path(__file__).parent).bank()
TENTHS = tuple(Fraction(k, 10) for k in (1, 4, 4, 1))
DRAWS = {
    "likelihood/identification": (-20, -27, ()),
    "likelihood/score-information": (8, 7, 10, 2),
    "bayes/beta-binomial": (8, 6, 7, (8, 5, 7)),
    "bayes/marginal-dependence": (3, 2, 3, 2),
    "decision/losses": (10, 9, 0),
    "decision/posterior-loss": ((-4, 1, 2, 9), TENTHS),
    "decision/weighted-bayes": (8, 3, 5, 2),
}


@pytest.mark.parametrize(
    ("name", "answers", "paid"),
    [
        ("likelihood/identification", {"equivalent": "{theta_0, -13}"}, True),
        ("likelihood/identification", {"equivalent": "(theta + 20)^2 = 49"}, False),
        (
            "likelihood/score-information",
            {"information": "[[1, 2], [2, 3]]", "sample": "[[2, 4], [4, 6]]"},
            True,
        ),
        ("bayes/beta-binomial", {"posterior": "Beta(25, 10)", "mean": "5/7"}, True),
        ("bayes/beta-binomial", {"posterior": "Beta(1, 1)", "mean": "1/2"}, False),
        ("bayes/marginal-dependence", {"one": ".5", "two": ".3", "correlation": ".2"}, True),
        ("bayes/marginal-dependence", {"one": ".5", "two": ".5", "correlation": "1"}, False),
        ("decision/losses", {"squared": "7", "weighted": "7"}, False),
        ("decision/posterior-loss", {"absolute": "1 <= a <= 2"}, True),
        ("decision/posterior-loss", {"absolute": "[1, 2)"}, False),
        ("decision/weighted-bayes", {"posterior": "Beta(7, 8)", "action": "6/13"}, True),
        ("decision/weighted-bayes", {"posterior": "Beta(5, 2)", "action": "4/5"}, False),
    ],
)
def test_the_last_answer_is_paid_only_for_work(name, answers, paid):
    parts = {part.name: part for part in BANK[name].problem(*DRAWS[name]).parts()}
    *before, (last, text) = answers.items()
    part, earlier = parts[last], {key: (parts[key].answer, typed) for key, typed in before}
    followed = part.follow and part.follow.check(part.answer, text, earlier)
    assert ((followed or part.answer.check(text)).verdict == "correct") == paid
