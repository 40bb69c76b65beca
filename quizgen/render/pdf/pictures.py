"""Figures as pixels."""

import io

import pypdfium2

from quizgen.model.figure import Figure
from quizgen.render.figures.drawing import figure_svg
from quizgen.render.look import Look
from quizgen.render.pdf.typeset import compile_pdf
from quizgen.render.typst_values import quote


def figure_png(figure: Figure, look: Look) -> bytes:
    """For where an SVG may be refused."""
    svg = figure_svg(figure, look).replace("'sans-serif'", "'Libertinus Serif'")
    page = "#set page(width: auto, height: auto, margin: 0pt)"
    pdf = compile_pdf(look, f'{page}\n#image(bytes({quote(svg)}), format: "svg")')
    out = io.BytesIO()
    with pypdfium2.PdfDocument(pdf) as document:
        document[0].render(scale=2).to_pil().quantize(64).save(out, "PNG")
    return out.getvalue()
