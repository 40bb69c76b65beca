"""What must hold of any expression and of any text."""

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from quizgen.checker import Expression, KeyProblem
from tests.checker.round_trip import ANSWERS, reads_back
from tests.checker.test_rules import TABLE, renders

VARS = {"x": "real", "theta": "positive", "n": "count"}
QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=70)

# Each of these has a real value on the whole domain.
FORMS = [
    "({}) + ({})",
    "({}) - ({})",
    "({})*({})",
    "({})/(1 + ({})^2)",
    "max({}, {})",
    "sqrt(1 + ({})^2)*({})",
    "log(2 + abs({})) + ({})",
    "exp(-1/(1 + ({})^2))*({})",
]
formulas = st.recursive(
    st.sampled_from(["x", "theta", "n", "2", "3", "1/7", "0.25", "pi"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=6,
)
REWRITES = [
    "(({0})*(n + 1) - ({0}))/n",
    "(({0}) + theta)^2/(4*theta) - (({0}) - theta)^2/(4*theta)",
    "({0})*(sin(x)^2 + cos(x)^2)",
    "max({0}, 0) + min({0}, 0)",
    "({0})*n!/(n*(n - 1)!)",
]
MUTATIONS = ["({}) + 1e-6", "({}) + theta/10^9", "({}) + I(2 < x < 2.001)", "({}) + I(n > 300)"]
SYMBOLS = r"""
    0 1 2.5 1e9 x X theta n e pi i Xbar S inf ( ( ) ) [ ] { } | , ; + - * / ^ _ ! % = < ≥ ~ :
    sum max log sqrt I C N Gamma diag or and in if ... ± \frac \sum \bar & \\
    \begin{cases} \end{cases}
"""
PIECES = [*SYMBOLS.split(), " "]
WORDS = ["so", "because", "the", "is", "not", "about", "mean", "of", "trials", "()", "A", "."]


@QUICK
@given(formulas)
def test_a_key_reads_back_from_text_and_from_latex(formula):
    answer = Expression(formula, VARS)
    result = answer.check(answer.typed_key)
    assert answer.is_right(result.read_as)
    assert answer.is_right(answer.shown_key.partition(r"\approx")[0].strip("$"))


@QUICK
@given(formulas, st.sampled_from(REWRITES))
def test_an_equivalent_rewrite_is_correct(formula, rewrite):
    assert Expression(formula, VARS).is_right(rewrite.format(formula))


@settings(QUICK, max_examples=25)
@given(formulas)
def test_what_sympy_expands_and_prints_is_correct(formula):
    assume("max" not in formula and "abs" not in formula)
    expanded = sympy.expand(sympy.sympify(formula, rational=True))
    answer = Expression(formula, VARS)
    assert answer.is_right(str(expanded))
    assert answer.is_right(sympy.latex(expanded))
    assert answer.confirms(expanded)


@QUICK
@given(formulas, st.sampled_from(MUTATIONS))
def test_a_small_mutation_is_incorrect(formula, mutation):
    assert Expression(formula, VARS).check(mutation.format(formula)).verdict == "incorrect"


@settings(QUICK, max_examples=300)
@given(
    st.sampled_from([answer for answer, _ in TABLE]),
    st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12),
)
def test_no_text_breaks_the_checker(answer, text):
    result = answer.check(text)
    assert result.reason != "checker_error"
    assert not result.read_latex or renders(result.read_latex)


@settings(QUICK, max_examples=300)
@given(
    st.sampled_from(ANSWERS),
    st.lists(st.sampled_from([*PIECES, *WORDS]), max_size=7).map(" ".join) | formulas,
)
def test_a_printed_reading_reads_back_as_the_same_tree(answer, text):
    reads_back(answer, text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("9^9^9^9", "too_large"),
        ("factorial(10^9)", "too_large"),
        ("1e99999999999999999999", "too_large"),
        ("sum(i, (i, 1, 10^9))", "too_large"),
        ("(" * 1999 + "1" + ")" * 1999, "too_deep"),
        ("(" * 2000 + "1" + ")" * 2000, "too_long"),
        ("x*" * 500 + "x", "too_deep"),
        ("1" * 10**6, "too_long"),
    ],
    ids=lambda value: value[:24],
)
def test_input_past_a_limit_is_refused(text, reason):
    result = Expression("x", VARS).check(text)
    assert (result.verdict, result.reason) == ("invalid", reason)


def test_a_key_past_a_limit_is_the_authors_problem():
    with pytest.raises(KeyProblem, match="too large"):
        Expression("9^9^9^9", VARS)
