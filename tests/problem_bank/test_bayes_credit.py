"""What earns credit, and what must not, in the exercises on likelihood and estimators."""

from fractions import Fraction
from pathlib import Path

import pytest

import quizgen
from quizgen.checker import on_paper

BANK = quizgen.Course(Path(__file__).parent).bank()
TENTHS = tuple(Fraction(k, 10) for k in (1, 4, 4, 1))
DRAWS = {
    "likelihood/identification": (-20, -27, ()),
    "likelihood/score-information": (8, 7, 10, 2),
    "bayes/beta-binomial": (8, 6, 7, (8, 5, 7), "total"),
    "bayes/conjugate": (True, 2, 5, (3, 1, 4)),
    "bayes/jeffreys": ("poisson", (1, 0, 2, 0), 1, 6),
    "bayes/marginal-dependence": (3, 2, 3, 2, Fraction(9, 10)),
    "evaluation/uniform": (10, 6, Fraction(6, 5), 2),
    "unbiased/poisson": (4, 10, 3, 2),
    "decision/finite-risk": (
        (Fraction(1, 2), Fraction(1, 2)),
        tuple(tuple(Fraction(k, 10) for k in row) for row in [(6, 3, 1), (1, 2, 7)]),
        ((0, 4), (9, 0)),
        (1, 1, 2),
        (3, 8),
    ),
    "decision/losses": (10, 9, 0, 2),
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
        (
            "bayes/conjugate",
            {"prior": "Gamma(2, 5)", "update": "(10, 8)", "posterior": "Gamma(10, 8)"},
            True,
        ),
        (
            "bayes/conjugate",
            {"prior": "Gamma(3, 5)", "update": "(10, 6)", "posterior": "Gamma(11, 6)"},
            True,
        ),
        (
            "bayes/conjugate",
            {"prior": "Gamma(3, 5)", "update": "(10, 8)", "posterior": "Gamma(10, 8)"},
            False,
        ),
        ("bayes/jeffreys", {"prior": "(phi + 3)/sqrt(theta)"}, True),
        ("bayes/jeffreys", {"prior": "1/sqrt(theta)"}, False),
        ("evaluation/uniform", {"umvue": "1.2 M^2"}, True),
        ("evaluation/uniform", {"tie": "22"}, True),
        ("evaluation/uniform", {"mse": "theta^2/100", "tie": "34"}, True),
        ("unbiased/poisson", {"umvue": "Xbar^2 + 2.75 Xbar"}, True),
        ("unbiased/poisson", {"law": "Bin(10, 1/2)", "square": "27.5"}, True),
        ("decision/finite-risk", {"bayes-rule": "(3, 8, 8)"}, True),
        ("decision/finite-risk", {"bayes-rule": "(8, 8, 8)", "bayes-risk": "2"}, True),
        ("decision/finite-risk", {"bayes-rule": "(3, 3, 8)", "bayes-risk": "1.55"}, False),
        ("decision/losses", {"squared": "7", "weighted": "3.5"}, True),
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


@pytest.mark.parametrize(
    ("name", "drawn", "symbol", "typed"),
    [
        ("unbiased/crlb-function", (10, 2, 3, "mean"), "T", "0.8^T"),
        ("unbiased/normal-umvue", (4, 2, 3, Fraction(2), 5), "S", "2 Xbar^2 + 2.5 S^2"),
        ("unbiased/normal-umvue", (4, 2, 3, Fraction(2), 5), "S", "2 xbar^2 + 2.5 s²"),
    ],
)
def test_a_statistic_that_the_prompt_asks_for_is_listed(name, drawn, symbol, typed):
    answer = next(
        part.answer for part in BANK[name].problem(*drawn).parts() if part.name == "umvue"
    )
    assert f"`{symbol}`" in answer.instructions
    assert f"${symbol}$" in on_paper(answer.to_data())
    assert answer.is_right(typed)
