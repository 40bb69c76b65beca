"""What settles an answer early must agree with what settles it in full."""

from decimal import Decimal

import mpmath
import pytest

from quizgen.checker import (
    Expression,
    KeyProblem,
    MinimalSufficient,
    Mistake,
    Number,
    Set,
    judge_recorded,
)
from quizgen.checker.evaluation.precise import DEEP, USUAL, Precise
from quizgen.checker.evaluation.solving import solutions
from quizgen.checker.notation.reading import read_formula
from quizgen.checker.notation.rearranging import is_rearranged
from quizgen.checker.notation.scope import scope_of


def tree(text):
    return read_formula(text, scope_of(("x", "y", "n")))


@pytest.mark.parametrize(
    "pair",
    [
        ("x*(y*n)/2", "0.5*n*y*x"),
        ("(x + y) + n - 1", "-1 + n + y + x"),
        ("x/y/n", "x/(n*y)"),
        ("-x/(2*y)", "x/(-2*y)"),
        ("exp(-x)*sqrt(y)", "y^(1/2)*e^(-x)"),
        ("(x/y)^1*x^2", "x*x*x/y"),
        ("max(x, 0)", "max(0, x)"),
    ],
)
def test_another_order_is_seen(pair):
    assert is_rearranged(*map(tree, pair))


@pytest.mark.parametrize(
    "pair",
    [
        ("x - y", "y - x"),
        ("x/y", "y/x"),
        ("x^y", "y^x"),
        ("x + x + y", "x + y + y"),
        ("x/3", "0.3333333333333333333*x"),
        ("binomial(n, 2)", "binomial(2, n)"),
        ("x", "x*y/y"),
        ("x*n/y", "x/(y/n)"),
        ("x", "x*0/0"),
        ("x", "sqrt(x)^2"),
        ("I(n > 2)*(x/(n - 2))", "I(n > 2)*x/(n - 2)"),
    ],
)
def test_another_value_or_domain_is_not_another_order(pair):
    first, second = map(tree, pair)
    assert not is_rearranged(first, second)
    assert not is_rearranged(second, first)


def test_another_order_must_still_have_the_form_asked_for():
    assert Expression("2*x", {"x": "real"}).check("x*2").verdict == "correct"
    assert Set("x > 47/10", var="x", solved=True).check("x > 4.7").verdict == "correct"
    assert Set("x > 47/10", var="x", solved=True).check("1*x > 4.7").reason == "form"


@pytest.mark.parametrize("digits", [USUAL, DEEP])
@pytest.mark.parametrize("x", ["1e-30", "0.37", "1.5", "2.000001", "41.25", "99.9", "180.5"])
@pytest.mark.parametrize("function", ["Gamma", "exp", "log", "atan"])
def test_functions_are_right_to_the_last_digits(function, x, digits):
    found = Precise({"x": Decimal(x)}, digits).evaluate(tree(f"{function}(x)"))
    with mpmath.workdps(digits + 20):
        wanted = getattr(mpmath, function.lower())(mpmath.mpf(x))
        assert abs(mpmath.mpf(str(found)) / wanted - 1) < mpmath.mpf(10) ** (2 - digits)


def test_a_recorded_key_judges_as_a_new_one_does():
    key, mistake = Number("2/7"), Mistake("5/7", "That is the complement.", credit=0.5)
    for text in ("2/7", "0.286", "5/7", "0.9", "", "2/"):
        recorded = judge_recorded(key.to_data(), text, [mistake.to_data()])
        assert recorded == key.check(text, [mistake])


def test_a_recorded_key_that_has_no_value_counts_against_nobody():
    data = {"kind": "number", "key": "log(-1)"}
    with pytest.raises(KeyProblem):
        judge_recorded(data, "3", [])
    with pytest.raises(KeyProblem):
        Number("log(-1)")


@pytest.mark.parametrize(
    ("function", "roots"),
    [
        ("x/y - 1", [4]),
        ("y - abs(x - 1)", [-3, 5]),
        ("y + abs(x - 1)", []),
        ("(x - 1)^2 - y", [-1, 3]),
        ("(x - 2)*(y - x)", [2, 4]),
        ("y/(x - 1) - 2", [1, 3]),
    ],
)
def test_roots_and_poles_are_solved_for(function, roots):
    values = [Precise({"y": Decimal(4)}).evaluate(x) for x in solutions(tree(function), "x")]
    assert sorted(x for x in values if x.is_finite()) == roots


@pytest.mark.parametrize("function", ["x^2 - x", "exp(x) - 2", "2^x - 3", "max(x, 0) - 1"])
def test_other_roots_are_left_to_the_search(function):
    assert solutions(tree(function), "x") is None


def test_the_extremes_may_be_given_by_rank():
    both = MinimalSufficient("(min(X), max(X))")
    assert both.is_right("(X_(n), X_(1))")
    assert both.check("(X_(1), X_(n-1))").reason == "not_sufficient"
    assert both.check("(X_1, X_n)").reason == "not_sufficient"
