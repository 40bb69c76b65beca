"""Options made from keys: wrong, distinct, alike in print, and no help to a guesser."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

from benchmarks import guessing
from quizgen import (
    Answer,
    Blank,
    Distribution,
    Expression,
    FollowThrough,
    Interval,
    Matrix,
    MinimalSufficient,
    Mistake,
    Number,
    Part,
    Problem,
    Proportional,
    Set,
    Statistic,
    Table,
)
from quizgen.authoring.drawing import Request
from quizgen.authoring.exercise import Exercise
from quizgen.checker import KINDS, Result, from_data
from quizgen.course.quizzes.plan import Plan, Seeds, Slot

T = {"t": "positive"}


def drawn(parts, count, choices=True):
    """Variants of an exercise whose `parts` are a function of two numbers."""

    @dataclass(frozen=True)
    class Made(Problem):
        a: int
        b: int
        question = "Let $a = <<a>>$ and $b = <<b>>$."

        @classmethod
        def draw(cls, rng):
            return cls(rng.integer(3, 9), rng.integer(11, 40))

        def parts(self):
            return parts(self.a, self.b)

    request = Request(Exercise("own/made", Made, Path(__file__), ""))
    plan = Plan((Slot("s", (request,), 1, False, choices=choices),))
    return [plan.paper(Seeds(b"s", "q", "own", str(n)), "").variants[0] for n in range(count)]


def part(answer, *mistakes, name="p", **more):
    slips = [Mistake(key, f"Advice {at}.", credit=0.25) for at, key in enumerate(mistakes)]
    return Part(name, prompt="Find it.", answer=answer, mistakes=slips, **more)


KINDS_OF_PART = {
    "integer": lambda a, b: part(Number(a * b, integer=True), a + b),
    "probability": lambda a, b: part(Number(f"1 - exp(-{a})", probability=True), f"exp(-{a})"),
    "tiny": lambda a, b: part(Number(f"{a}^(-{b})"), f"{a}^(1-{b})"),
    "rounds to a mistake": lambda a, b: part(Number(f"{b}/({b} + {a})"), 1),
    "expression": lambda a, b: part(Expression(f"{a}*t^2/({b} + t)", T), f"{a}*t/({b} + t)"),
    "statistic": lambda a, b: part(Statistic(f"{a}*mean(X) - {b}"), f"{a}*mean(X)"),
    "sufficient": lambda a, b: part(MinimalSufficient(f"sum(X^{a})"), "sum(X)"),
    "proportional": lambda a, b: part(Proportional(f"t^{a}*exp(-{b}*t)", T), f"exp(-{b}*t)"),
    "law": lambda a, b: part(Distribution(f"Beta({a}, {b})"), f"Beta({b}, {a})"),
    "finite set": lambda a, b: part(Set([1, a], support=range(1, 10)), [a]),
    "half line": lambda a, b: part(Set(f"x > {b}", var="x"), f"x < {b}"),
    "interval": lambda a, b: part(Interval(f"{b} ± 1.96/sqrt({a})"), f"{b} ± 1.96/{a}"),
    "matrix": lambda a, b: part(Matrix([[a, 1], [1, b]]), [[b, 1], [1, a]]),
    "table": lambda a, b: part(Table([["n", "s"], [Blank(a), Blank(f"{b}/{a}")]]), {"A": a + 1}),
}


@pytest.mark.parametrize("kind", KINDS_OF_PART)
def test_one_option_is_right_and_the_others_are_wrong_and_distinct(kind):
    def parts(a, b):
        return [KINDS_OF_PART[kind](a, b)]

    for variant, plain in zip(drawn(parts, 3), drawn(parts, 3, choices=False), strict=True):
        (made,), (written,) = variant.items, plain.items
        assert variant.parameters == plain.parameters
        assert len({option.text for option in made.options}) == 5
        answer = from_data(written.answer)
        verdicts = [answer.check(key).verdict for key in made.offered]
        assert verdicts == [
            "correct" if x.letter == made.key else "incorrect" for x in made.options
        ]
        for first, second in combinations(made.offered, 2):
            assert not answer.mistaken(first).is_right(second)
        (named,) = made.mistakes
        assert (named["feedback"], named["credit"]) == ("Advice 0.", 0.25)
        option = made.offered[ord(named["shown"]) - ord("A")]
        assert (
            answer.check(option, [Mistake.from_data(written.mistakes[0])]).mistake
            or float(option) == 1
        )


def test_a_round_key_is_printed_like_the_rest():
    for variant in drawn(lambda a, b: [part(Number(a), f"sqrt({b} + 1/2)")], 5):
        digits = [re.sub(r"\D", "", option.text).lstrip("0") for option in variant.items[0].options]
        assert {len(each) for each in digits} == {3}


def test_the_unit_is_still_said():
    (variant,) = drawn(lambda a, b: [part(Number(a, unit="minutes"))], 1)
    assert variant.items[0].prompt == "Find it. The unit is minutes."


def test_made_up_options_have_what_every_key_has():
    def parts(a, b):
        return [part(Matrix([f"{a}/50", f"{b}/50", f"{50 - a - b}/50"]))]

    for variant in drawn(parts, 5):
        for key in variant.items[0].offered:
            assert sum(map(Fraction, re.findall(r"[\d./]+", key))) == 1


def test_wrong_options_fit_together_across_parts_as_the_keys_do():
    def parts(a, b):
        follow = FollowThrough("7*x + 3", bind={"x": "p"})
        return [part(Number(a * b)), part(Number(7 * a * b + 3), name="q", follow=follow)]

    fitting = [
        sum(str(7 * int(x) + 3) in variant.items[1].offered for x in variant.items[0].offered)
        for variant in drawn(parts, 20)
    ]
    assert sum(fitting) / 20 > 3


def test_a_kind_of_the_authors_own_takes_its_options_from_other_draws(monkeypatch):
    class Word(Answer):
        kind, instructions = "word", "A word."

        def judge(self, text):
            return Result("correct" if text == self.key else "incorrect", "")

    monkeypatch.setitem(KINDS, "word", Word)
    (variant,) = drawn(lambda a, b: [part(Word(f"w{b}"))], 1)
    assert len(set(variant.items[0].offered)) == 5
    assert variant.items[0].offered[ord(variant.items[0].key) - 65] == f"w{variant.parameters['b']}"


def test_no_blind_strategy_gains_much():
    """Five like parts vary less than a bank does, so the bound for the best strategy is loose."""

    def parts(a, b):
        kinds = ("integer", "expression", "law", "interval", "proportional")
        made = [KINDS_OF_PART[kind](a, b) for kind in kinds]
        return [part(x.answer, x.mistakes[0].key, name=f"p{at}") for at, x in enumerate(made)]

    gains = guessing.mean_gains(drawn(parts, 60))
    assert max(gains.values()) < 20, max(gains, key=gains.get)
    assert gains["likeness to the rest", "greatest"] < 5
    assert gains["value", "middle"] < 5
