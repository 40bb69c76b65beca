"""Plots as plain data, so that each output format can draw them natively."""

from typing import Literal

from msgspec import Struct


class Series(Struct, frozen=True, omit_defaults=True):
    """Points to draw: joined by a line, on stems from the axis, or as dots."""

    style: Literal["line", "stems", "dots"]
    points: tuple[tuple[float, float], ...]
    label: str = ""


class Figure(Struct, frozen=True, omit_defaults=True):
    """A plot. Its texts are Markdown; the caption also serves as alternative text."""

    caption: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    highlights: tuple[tuple[float, float], ...] = ()
