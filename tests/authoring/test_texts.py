from dataclasses import dataclass
from fractions import Fraction

import jinja2
import pytest
import sympy

from quizgen.authoring.texts import always_printed, fill


@dataclass(frozen=True)
class Values:
    a: int = 12
    b: int = -3
    p: Fraction = Fraction(1, 3)
    data: tuple = (Fraction(5, 4), -2)

    @property
    def undefined(self):
        return 1 / 0


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"$\frac{<<a>>}{2}$", r"$\frac{{12}}{2}$"),
        ("$x^<<a>>$", "$x^{12}$"),
        (r"\(x^<<a>>\) \[x - <<b>>\]", r"\(x^{12}\) \[x + {3}\]"),
        ("$5 buys <<a>>", "$5 buys 12"),
        ("$x = <<-a>>$", "$x = {-12}$"),
        ("It is\n<<1>>. So", "It is 1. So"),
        ("$x\n<% if a %>\n+ 1\n<% endif %>\n$", "$x\n+ 1\n$"),
        ("$x^<<b>>$", "$x^{-3}$"),
        ("$x - <<b>>$", "$x + {3}$"),
        ("$x + <<b>>y$", "$x - {3}y$"),
        ("$x = -<<b>>$", "$x = -{(-3)}$"),
        ("$x - <<b>>^2$", "$x - {(-3)}^2$"),
        (r"$2 \cdot <<b>>$", r"$2 \cdot {(-3)}$"),
        (r"$x \le <<b>>$", r"$x \le {-3}$"),
        ("$2<<a>>$", r"$2 \cdot {12}$"),
        ("$<<a>><<p>>$", r"${12} \cdot {\frac{1}{3}}$"),
        (r"$\frac<<a>><<a>>$", r"$\frac{12}{12}$"),
        ("$<<p>>^2$", r"${\left(\frac{1}{3}\right)}^2$"),
        (r"\$<<a>>, <<b>> or <<p>>", r"\$12, $-3$ or $\frac{1}{3}$"),
        ("$$<<data>>$$ <<a>>", r"$$1.25,\ {-2}$$ 12"),
        ("$y + <<(-1)|coef>>x<<1|power>>$", "$y - {}x$"),
        ("$<<data|matrix>>$", r"$\begin{pmatrix} 1.25 \\ -2 \end{pmatrix}$"),
        ("<<2.675|dec(2)>> <<0.125|sig(2)>> <<(-0.001)|dec(1)>>", "2.68 0.13 0.0"),
        ("<<0.00000012345|sig(3)>>", r"$1.23 \times 10^{-7}$"),
        ("$<<data|frac>>$", r"$\frac{5}{4},\ {-2}$"),
        ("\n    One\n      two.\n    ", "One\n  two."),
        ("<% if a < 0 %><<undefined>><% else %>fine<% endif %>", "fine"),
    ],
)
def test_values_fit_their_place(source, text):
    assert fill(source, Values()) == text


def test_a_table_spreads_tuples_and_escapes_bars():
    table = fill('<<table(["$|x|$", 1, 2], ["p", data])>>', Values())
    assert table == "| $\\|x\\|$ | 1 | 2 |\n| :-: | :-: | :-: |\n| p | 1.25 | $-2$ |"


def test_sympy_prints_as_latex():
    assert fill("<<f>>", Values(), {"f": sympy.sqrt(sympy.Symbol("x"))}) == r"$\sqrt{x}$"


@pytest.mark.parametrize(("name", "message"), [("c", "'c' is undefined"), ("undefined", "Zero")])
def test_a_name_without_a_value_is_an_error(name, message):
    with pytest.raises(jinja2.UndefinedError, match=message):
        fill(f"<<{name}>>", Values())


def test_only_what_is_always_printed_whole_counts_as_given():
    source = "<<a>> <<p|frac>> <<b|dec(1)>> <<c + 1>> <% if known %><<sigma>><% endif %>"
    assert always_printed(source) == ("a", "p")
