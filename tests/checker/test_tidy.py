"""Keys print as a lecturer writes them, and tidying changes no value."""

import subprocess
import sys
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from quizgen import Distribution, Expression, Matrix, Number, Set, Statistic
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node, apply, name, number
from quizgen.checker.printing import exact

X = {"x": "real"}


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("7/(2*2) + x", "7/4 + x"),
        ("3*x^2 + 0*x", "3*x^2"),
        ("1*x^1 + 0", "x"),
        ("x - (-3)", "x + 3"),
        ("-2*(-x)/4", "x/2"),
        ("2*x + 3*x - 1 + 4", "5*x + 3"),
        ("x*(495/856)^(10/2)", "x*(495/856)^5"),
        ("0.5*3*x + 10.0", "1.5*x + 10"),
        ("x/sqrt(16) + 8^(1/3)", "x/4 + 2"),
        ("x + sqrt(2)*sqrt(8)", "x + 4"),
        ("x*exp(2 - 2)", "x"),
        ("I(4 < x < 2+4)", "indicator(4 < x < 6)"),
    ],
)
def test_arithmetic_is_done(key, typed):
    assert Expression(key, X).typed_key == typed


@pytest.mark.parametrize(
    "key",
    [
        "2*(x + 3)*(x - 1)",
        "binomial(10, 2)*0.3^2*0.7^8*x",
        "72*(x - 1)^7/8^9",
        "(1/x)*exp(-x/3)",
        "x/7.5",
        "1 - (x + 2)",
    ],
)
def test_the_authors_form_stays(key):
    answer = Expression(key, X)
    assert exact(answer.tree) == answer.tree
    assert answer.typed_key == key


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (lambda: Number("7/(2*2)"), r"$\frac{7}{4} = 1.75$"),
        (lambda: Number(Fraction(848, 7)), r"$\frac{848}{7} \approx 121.14$"),
        (lambda: Number("1424/27"), r"$\frac{1424}{27} \approx 52.741$"),
        (lambda: Number("sqrt(345/54872)"), r"$\approx 0.079293$"),
        (lambda: Number(0.1 + 1 / 3), r"$\approx 0.43333$"),
        (lambda: Number(-1e-30), r"$-1 \times 10^{-30}$"),
        (lambda: Set("{123/10}"), r"$\{12.3\}$"),
        (lambda: Set("(4, 2+4)"), "$(4, 6)$"),
        (lambda: Matrix([[35, 4]]), r"$(35,\ 4)$"),
        (lambda: Matrix([[1 / 3, 2 / 3]]), r"$\approx (0.33333,\ 0.66667)$"),
        (lambda: Statistic("3*mean(X)^2 + 0*var(X)", {"X": "sample:real"}), r"$3 \bar{X}^{2}$"),
        (
            lambda: Distribution("N(79/7, 9)"),
            r"$N\left(\frac{79}{7}, 9\right) \approx N(11.286, 9)$",
        ),
    ],
)
def test_how_a_key_is_shown(answer, shown):
    answer = answer()
    assert answer.shown_key == shown
    assert answer.is_right(answer.typed_key)


leaves = st.sampled_from(
    [*map(number, ["0", "1", "2", "3", "4", "8", "12", "0.5", "2.50", "0.3", "1e-3"]), name("x")]
)
exponents = st.sampled_from(
    [*map(number, ["0", "1", "2", "3", "-1"]), apply("div", number(2), number(4))]
)
trees = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(apply, st.sampled_from(["add", "mul", "div", "max"]), inner, inner),
        st.builds(apply, st.just("add"), inner, inner, inner),
        st.builds(apply, st.sampled_from(["neg", "sqrt", "abs"]), inner),
        st.builds(apply, st.just("pow"), inner, exponents),
    ),
    max_leaves=8,
)


def value(tree: Node, x):
    """By SymPy, from the printed text, which shares nothing with the tidying."""
    return sympy.sympify(to_text(tree), {"x": x}, rational=True)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(trees, st.sampled_from([sympy.Rational(7, 3), sympy.Rational(-5, 11)]))
def test_tidying_never_changes_a_value(tree, x):
    def defined(node):
        return all(map(defined, node.args)) and value(node, x).is_real

    assume(defined(tree))
    assert abs((value(exact(tree), x) - value(tree, x)).evalf(50)) < 1e-40


def test_everyday_keys_need_no_sympy():
    code = (
        "import sys; from quizgen import Number; Number('(2+4)/sqrt(7*4)').shown_key; "
        "sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
