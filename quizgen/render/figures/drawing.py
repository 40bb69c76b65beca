"""Figures as SVG for notebooks and web pages, and as Typst for PDFs."""

from html import escape

from quizgen.model.figure import Figure
from quizgen.render.figures.geometry import WIDTH, plot
from quizgen.render.look import Look
from quizgen.render.markdown import plain_text
from quizgen.render.typst_text import typst_content
from quizgen.render.typst_values import Code, literal

_SCREEN_SCALE = 1.6


def figure_svg(figure: Figure, look: Look | None = None) -> str:
    """A self-contained picture on one line. Its alternative text is its title."""
    look = look or Look()
    height, shapes, labels = plot(figure)
    texts = "".join(
        f"<text transform='translate({label.x} {label.y}) rotate({-90 * label.upward})' y='3' "
        f"text-anchor='{label.anchor}'>"
        f"{escape(plain_text(look, label.text) if label.is_markdown else label.text)}</text>"
        for label in labels
    )
    size = f"width='{WIDTH * _SCREEN_SCALE:g}' height='{height * _SCREEN_SCALE:g}'"
    return _svg(
        height,
        f"<title>{escape(plain_text(look, figure.alt or figure.caption))}</title>"
        f"<rect width='100%' height='100%' fill='#fff'/>{shapes}{texts}",
        f"{size} role='img' font-family='sans-serif' font-size='8.5'",
    )


def figure_typst(look: Look, figure: Figure) -> Code:
    """A call of the templates' `plot`: vector shapes under labels that Typst sets."""
    height, shapes, labels = plot(figure)
    placed = [
        (x, y, anchor, upward, typst_content(look, text) if is_markdown else text)
        for x, y, anchor, text, is_markdown, upward in labels
    ]
    caption, alt = (
        typst_content(look, figure.caption),
        plain_text(look, figure.alt or figure.caption),
    )
    return Code("plot" + literal((WIDTH, height, _svg(height, shapes), placed, caption, alt)))


def _svg(height: float, body: str, attributes: str = "") -> str:
    box = f"viewBox='0 0 {WIDTH:g} {height:g}'"
    return f"<svg xmlns='http://www.w3.org/2000/svg' {box} {attributes}>{body}</svg>"
