import pytest

from quizgen.render import typst_text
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
]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("numbers", [("1", "25"), ("0.125", "7")])
def test_filled_holes_give_what_a_whole_conversion_does(text, numbers, monkeypatch):
    text = text.replace("A", numbers[0]).replace("B", numbers[1])
    look = Look(macros=(("twice", r"#1 + \mathbf{#1}"),))

    def content():
        typst_text.typst_formula.cache_clear()
        return typst_text.typst_content.__wrapped__(look, text)

    filled = content()
    monkeypatch.setattr(typst_text, "converted", lambda convert, _, *given: convert(*given))
    assert filled == content()


def test_a_formula_is_parsed_once_for_all_its_numbers(monkeypatch):
    parsed, parse = [], typst_text.parse_math
    monkeypatch.setattr(typst_text, "parse_math", lambda *a: parsed.append(a) or parse(*a))
    made = {typst_text.typst_content(Look(), rf"$\zeta = \frac{{{n}}}{{7}}$") for n in range(20)}
    assert (len(made), len(parsed)) == (20, 1)


def test_a_fault_quotes_the_formula_as_written():
    with pytest.raises(FormulaError, match=r"\\Var\(X\) = 12 \\nosuch"):
        typst_text.typst_content(Look(), r"$\Var(X) = 12 \nosuch$")
