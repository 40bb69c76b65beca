import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from quizgen.model.errors import QuizgenError
from quizgen.model.shown import shown
from quizgen.render.html.pages import markdown_html, math_html
from quizgen.render.look import Look
from quizgen.render.math.mathml import parse_math
from quizgen.render.pdf.documents import paper_pdf
from quizgen.render.pdf.typeset import compile_pdf
from quizgen.render.typst_text import typst_content
from quizgen.render.validate import validate
from tests.render.pages import picture, text_of
from tests.render.papers import ADA, HEADING, paper, part, variant

HERE = Path(__file__).parent
FORMULAS = [
    line
    for name in ("formulas.txt", "more_formulas.txt")
    for line in (HERE / name).read_text("utf-8").splitlines()
]
STYLE = (
    Look()
    .template("style.typ")
    .render(look=Look(), heading=HEADING, fonts=("New Computer Modern",))
)


def typeset(markdown, look=Look()):  # noqa: B008
    return compile_pdf(look, f"{STYLE}\n#{typst_content(look, markdown)}")


def letters(text):
    return Counter(c for c in unicodedata.normalize("NFKD", text) if c.isascii() and c.isalnum())


def ink(markdown):
    """The picture, cut down to its marks."""
    dark = picture(typeset(markdown), scale=3) < 160
    rows, columns = np.nonzero(dark)
    return dark[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


@pytest.mark.parametrize("latex", FORMULAS)
@pytest.mark.parametrize("fence", ["$", "$$"])
def test_every_letter_and_digit_of_a_formula_reaches_the_page(latex, fence):
    markdown = fence + latex + fence
    root = parse_math(latex, fence == "$$")
    hidden = "".join("".join(phantom.itertext()) for phantom in root.iter("mphantom"))
    expected = letters("".join(root.itertext())) - letters(hidden)
    assert letters(text_of(typeset(markdown))) == expected
    validate(Look(), variant(question=markdown))
    assert markdown_html(Look(), markdown).count("<math") == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"$\Var(X)$", r"$\operatorname{Var}(X)$"),
        (r"$$\mathop{\mathrm{argmin}}_b x$$", r"$$\operatorname*{argmin}_b x$$"),
        (r"$$a &= b \\[4pt] &= c$$", r"\begin{align*} a &= b \\ &= c \end{align*}"),
        (r"$\text{if $x > 0$ then}$", r"$\text{if }x > 0\text{ then}$"),
        (r"\(x^2\) and $ y $", "$x^2$ and $y$"),
        (r"$a + \dots + b$", r"$a + \cdots + b$"),
    ],
)
def test_two_spellings_look_the_same(one, other):
    assert np.array_equal(ink(one), ink(other))


def test_only_left_and_right_stretch_brackets():
    tall = r"\dfrac{\dfrac{a}{b}}{\dfrac{c}{d}}"

    def bracket_height(markdown):
        return ink(markdown)[:, :12].any(axis=1).sum()

    assert bracket_height(rf"$\left[{tall}\right]$") > 3 * bracket_height(f"$[{tall}]$")


def test_a_thousands_comma_and_a_braced_sign_take_no_space():
    assert ink("$1{,}000$").shape[1] < ink("$1,000$").shape[1]
    assert ink("$a{-3}$").shape[1] < ink("$a-3$").shape[1]


@pytest.mark.parametrize(
    "markdown",
    [
        "$x = (" + ", ".join(map(str, range(1000, 1080))) + ")$",
        r"$$\left(" + ", ".join(map(str, range(1000, 1080))) + r"\right)$$",
        "$$" + " + ".join(f"x_{{{i}}}" for i in range(40)) + "$$",
    ],
)
def test_long_formulas_stay_between_the_margins(markdown):
    assert ink(markdown).shape[1] / 3 <= 612 - 2 * 54 + 1


@pytest.mark.parametrize(
    ("text", "clue"),
    [
        (r"$\frca{1}{2}$", r"\frca"),
        (r"$\frac{1}{2$", r"\frac{1}{2"),
        (r"$\left( x$", r"\left( x"),
        ("$95% level$", r"\%"),
        ("$x^2^3$", "x^2^3"),
        ("$\beta$", "raw string"),
        ("$\theta$", "raw string"),
        ("$\frac{1}{2}$", "raw string"),
        (r"Let $x be small.", "never closed"),
        (r"The mean \mu is known.", "outside math"),
        (r"$\eqref{a}$", r"\tag"),
        (r"$\abs$", "argument"),
        ("| a |\n|---|\n| $x$ | $y$ |", "too many cells"),
        ("No such letter: \u0378", "U+0378"),
    ],
)
def test_a_typo_names_the_exercise_and_the_part(text, clue):
    faulty = variant(part(name="mle", mistakes=({"key": "1", "feedback": text},)))
    with pytest.raises(QuizgenError) as error:
        validate(Look(), faulty)
    assert "intro/pond, part 'mle'" in str(error.value)
    assert clue in str(error.value)


def test_money_code_and_bars_are_not_taken_for_markup():
    text = (
        "It costs $5 or $10, \\$3; `$a$` is code.\n\n| $P(A|B)$ | b |\n|---|---|\n| $a*b*c$ | 2 |"
    )
    validate(Look(), variant(question=text))
    assert "It costs $5 or $10, $3; $a$ is code." in text_of(typeset(text))
    html = markdown_html(Look(), text)
    assert (html.count("<math"), html.count("<th>"), html.count("<em>")) == (2, 2, 0)


def test_markdown_structure_reaches_the_pdf():
    text = "3. *one*\n4. **two**\n   - inner\n\n```\nx <- c(1)\n```\n\n> #quote @a <b> [c]; // d"
    printed = text_of(paper_pdf(Look(), HEADING, shown(paper(variant(question=text))), ADA))
    assert "3. one 4. two • inner x <- c(1) #quote @a <b> [c]; // d" in printed


def test_macros_take_arguments_and_override_the_defaults():
    look = Look(macros=(("pair", r"\langle #1, \mu#2\rangle"), ("E", r"\mathrm{E}")))
    text = r"$\pair{a_{1}}x \E \Eta$ but `$\E$` and \[\Var X\]"
    assert look.expand(text) == (
        r"$\langle a_{1}, \mu x\rangle \mathrm{E} \Eta$ but `$\E$` and $$\operatorname{Var} X$$"
    )


def test_a_macro_that_never_ends_is_an_error():
    with pytest.raises(QuizgenError, match="never stops"):
        validate(Look(macros=(("a", r"x\a"),)), variant(question=r"$\a$"))


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<script>alert(1)</script>}",
        r"<img src=x onerror=alert(1)>\oops",
        r"\href{javascript:alert(1)}{x}",
        r"\def\a#1{#1#1}\a{\a{x}}<img>",
        "{" * 50_000 + "<img>",
        "x\x00\ud800<img>",
    ],
)
def test_a_students_latex_never_raises_and_stays_inert(latex):
    html = math_html(latex)
    assert html.startswith(("<math", "<code>"))
    assert not any(tag in html for tag in ("<script", "<img", "<a "))


def test_a_formula_keeps_its_comma_and_gives_a_heading_its_words():
    html = markdown_html(Look(), "So $x$, and\n\n| $a^2$ | |\n|-|-|\n| $b$ | 1 |")
    assert html.count('<span class="unbroken"><math') == html.count("</math>,</span>") == 1
    assert html.count("aria-label") == html.count('<th><math aria-label="a^2"') == 1
    assert "<th></th>" not in html
