import pytest

from quizgen.model.errors import QuizgenError
from quizgen.render import typst_text, validate
from quizgen.render.html import pages
from quizgen.render.look import Look
from quizgen.render.math.macros import FormulaError

TEXTS = [
    r"$\frac{A}{B} \approx A$, $\sqrt[A]{B}$ and $x^{A}_{B} = -A$",
    r"$\frac A B + x^A + \sqrt B + \mathbf{A} + \text{at B}$",
    r"$A B, (A.), {A}.5, \hspace{Aem} \kern B em$ and $7319 + 73190 + A$",
    r"$$\begin{pmatrix} A & B \\ B & A \end{pmatrix}$$",
    r"$A, B, A, B, A, B, A, B, A, B$ and $\twice{A}$",
    'Of A items, **all B** fail -- a A" pipe, B. See [note A](https://example.org/B).',
    "Steps:\n\n2. take A\n3. leave B\n\n| x | y |\n|---|---|\n| A | B | A |\n| B | A |",
    "| $x = A$ | B |\n|---|---|\n| -A | $B$ |\n\n- A. one\n+ B) two\n> A. three, at - B.",
    "$x = A\n0$",
    "See [note A].\n\n[note A]: https://example.org",
]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("numbers", [("1", "25"), ("0.125", "7")])
def test_filled_holes_give_what_a_whole_conversion_does(text, numbers, monkeypatch):
    text = text.replace("A", numbers[0]).replace("B", numbers[1])
    look = Look(macros=(("twice", r"#1 + \mathbf{#1}"),))

    def content():
        typst_text.typst_formula.cache_clear()
        made = typst_text.typst_content, pages.markdown_html
        return [each.__wrapped__(look, text) for each in made]

    filled = content()
    for module in (typst_text, pages):
        monkeypatch.setattr(module, "converted", lambda convert, _, *given: convert(*given))
    assert filled == content()


def test_a_formula_is_not_parsed_again_for_each_of_its_numbers(monkeypatch):
    parsed, parse = [], typst_text.parse_math
    monkeypatch.setattr(typst_text, "parse_math", lambda *a: parsed.append(a) or parse(*a))
    made = {typst_text.typst_content(Look(), rf"$\zeta = \frac{{{n}}}{{7}}$") for n in range(20)}
    assert (len(made), len(parsed)) == (20, 2)


def test_a_wording_is_proofread_once_unless_its_digits_can_matter(monkeypatch):
    read, convert = [], validate.typst_content
    monkeypatch.setattr(validate, "typst_content", lambda *a: read.append(a) or convert(*a))
    for number in range(10, 30):
        validate.check_text(Look(), rf"Once, $\zeta = \frac {number}$.")
    assert len(read) == 1
    validate.check_text(Look(), "&#955;")
    for bad in (r"Once, $\zeta = \frac 1$.", "&#888;"):
        with pytest.raises(QuizgenError):
            validate.check_text(Look(), bad)


def test_a_fault_quotes_the_formula_as_written():
    with pytest.raises(FormulaError, match=r"\\Var\(X\) = 12 \\nosuch"):
        typst_text.typst_content(Look(), r"$\Var(X) = 12 \nosuch$")
