"""Plots as plain data, so that each output format can draw them natively."""

from typing import Literal

from msgspec import Struct


class Series(Struct, frozen=True, omit_defaults=True):
    """Points to draw: joined by a line, on stems from the axis, or as dots.

    An `area` is shaded down to the axis. `bars` has each bar's left edge and height, and then the
    last right edge. A `box` has its whiskers' ends, quartiles and median in order, then outliers.
    """

    style: Literal["line", "stems", "dots", "area", "bars", "box"]
    points: tuple[tuple[float, float], ...]
    label: str = ""


class Figure(Struct, frozen=True, omit_defaults=True):
    """A plot. Its texts are Markdown."""

    caption: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    highlights: tuple[tuple[float, float], ...] = ()
    alt: str = ""
    """For someone who cannot see it. Without this, the caption serves."""
