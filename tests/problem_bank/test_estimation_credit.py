"""What earns credit, and what must not, in the sufficiency, moment and likelihood exercises."""

from fractions import Fraction
from pathlib import Path

import pytest

import quizgen

BANK = quizgen.Course(Path(__file__).parent).bank()
DATA = Fraction(5, 2), Fraction(7, 2), Fraction(3)
ROWS = (1, 2, 3, 4), (4, 3, 2, 1), (2, 2, 2, 4), (5, 1, 1, 3)
TABLE = tuple(tuple(Fraction(tenths, 10) for tenths in row) for row in ROWS)
DRAWS = {
    "shift": ("sufficiency/uniform-mss", ("shift", 2, DATA, 5)),
    "scale": ("sufficiency/uniform-mss", ("scale", 2, DATA, 5)),
    "designs": ("sufficiency/likelihood-principle", (12, 3, Fraction(1, 2))),
    "range": ("completeness/range", (5, 6, Fraction(1, 2))),
    "gamma": ("moments/two-parameter", ("gamma", 2, 3, (3, 5, 7, 9))),
    "uniform": ("moments/uniform", (1, (1, 1, 2, 12), 4)),
    "table": ("likelihood/finite-table", (TABLE, (0, 1), (3, 5, 8, 9))),
    "bounded": ("likelihood/invariance", (5, (1, 2, 3, 6), 10)),
}


@pytest.mark.parametrize(
    ("draw", "answers", "paid"),
    [
        ("shift", {"mle": "2.5 <= mu <= 3.5"}, True),
        ("shift", {"mle": "[1.5, 2.5]"}, False),
        ("shift", {"feasible": "[1, 2]", "mle": "[2, 3]"}, True),
        ("scale", {"mss": "max(max(Y) - 5, 5 - min(Y))"}, True),
        ("scale", {"mss": "max(Y)"}, False),
        ("designs", {"fixed-likelihood": "220 p^3 q^9"}, True),
        ("designs", {"sequential-likelihood": "220 p^3 q^9"}, False),
        (
            "designs",
            {
                "fixed-likelihood": "220p^3q^9",
                "sequential-likelihood": "110p^3q^9",
                "ratio": "2",
            },
            True,
        ),
        ("range", {"law": "Beta(5, 1)", "chance": "1/32"}, True),
        ("range", {"law": "Beta(5, 1)", "mean": "5"}, True),
        ("range", {"law": "Beta(1, 1)", "chance": "1/2"}, False),
        ("gamma", {"shape-value": "3.2"}, True),
        ("gamma", {"shape": "(Xbar - 2)^2/S^2", "shape-value": "2.4"}, True),
        ("uniform", {"compatible": "No"}, True),
        ("uniform", {"value": "8", "compatible": "Yes"}, True),
        ("table", {"likelihood": "(0.3, 0.7, 0.4, 0.8)", "mle": "9"}, True),
        ("table", {"likelihood": "(0.3, 0.7, 0.4, 0.8)", "mle": "8"}, False),
        ("bounded", {"mean": "13", "variance": "3.5"}, True),
        ("bounded", {"mean": "15", "variance": "3.5"}, False),
    ],
)
def test_the_last_answer_is_paid_only_for_work(draw, answers, paid):
    name, parameters = DRAWS[draw]
    parts = {part.name: part for part in BANK[name].problem(*parameters).parts()}
    *before, (last, text) = answers.items()
    part, earlier = parts[last], {key: (parts[key].answer, typed) for key, typed in before}
    followed = earlier and part.follow.check(part.answer, text, earlier)
    assert ((followed or part.answer.check(text)).verdict == "correct") == paid
