import math
from xml.etree import ElementTree

import pytest

from quizgen.model.figure import Figure, Series
from quizgen.model.shown import shown
from quizgen.render.figures.drawing import figure_svg
from quizgen.render.figures.geometry import axis
from quizgen.render.look import Look
from quizgen.render.pdf.documents import paper_pdf
from tests.render.pages import text_of
from tests.render.papers import ADA, HEADING, paper, variant


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 1], "0 0.2 0.4 0.6 0.8 1.0"),
        ([3, 4, 5], "3 4 5"),
        ([-12.5, 31], "−10 0 10 20 30"),
        ([0, 3.2e-9], "0 1e−9 2e−9 3e−9"),
        ([1000.01, 1000.04], "1000.01 1000.02 1000.03 1000.04"),
    ],
)
def test_ticks_are_round_and_distinct(values, labels):
    assert [text for _, text in axis(values, 0, 100, most=5).ticks] == labels.split()


def test_the_highlight_sits_on_its_point_and_labels_are_plain():
    series = Series("dots", ((1, 1), (2, 5), (3, 2)), "a < b")
    figure = Figure("A *plot*", r"$\hat\theta$", r"$\frac{a+b}{2}$", (series,), ((2, 5),))
    root = ElementTree.fromstring(figure_svg(figure))
    assert {"A plot", "θ̂", "(a+b)/2", "a < b"} <= set(root.itertext())
    _, dots, *_, highlight = (e.get("d") for e in root if e.tag.endswith("path"))
    assert highlight == "M" + dots.split("M")[2]


@pytest.mark.parametrize(
    "points",
    [(), ((1, 1),), ((0, 0), (1, 0)), ((0, -math.inf), (1, math.nan), (2, 1e-320), (3, 1e300))],
)
@pytest.mark.parametrize("style", ["line", "stems", "dots"])
def test_degenerate_data_still_draws(points, style):
    figure = Figure("The caption.", "x", "y", (Series(style, points),), points[:1])
    assert "nan" not in figure_svg(figure)
    assert "The caption." in text_of(
        paper_pdf(Look(), HEADING, shown(paper(variant(figure=figure))), ADA)
    )
