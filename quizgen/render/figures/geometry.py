"""A figure's geometry: scales, ticks and shapes, in points from its top left corner."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from quizgen.model.figure import Figure, Series

Point = tuple[float, float]
WIDTH, HEIGHT = 300.0, 140.0
_LEFT, _RIGHT, _TOP, _BOTTOM = 54.0, 290.0, 6.0, 110.0
_COLORS = ("#1f4e79", "#2e7d32", "#6a3d9a", "#8c6d1f")
_DASHES = ("none", "5 2", "1.5 2", "6 2 1.5 2")  # Series stay apart in black and white.
_HIGHLIGHT = "#c62828"
_LEGEND_ROW = 12.0
_FROM_ZERO = ("stems", "area", "bars")


class Label(NamedTuple):
    """Text whose middle is at height `y`, and which starts, is centred or ends at `x`."""

    x: float
    y: float
    anchor: str
    text: str
    is_markdown: bool = False
    upward: bool = False


class Plot(NamedTuple):
    height: float
    shapes: str
    """SVG elements without text."""
    labels: tuple[Label, ...]


class Axis(NamedTuple):
    position: Callable[[float], float]
    ticks: list[tuple[float, str]]


class _Ink(NamedTuple):
    color: str
    dashes: str


def plot(figure: Figure) -> Plot:
    series = [(s, _finite(s.points)) for s in figure.series]
    highlights = _finite(figure.highlights)
    points = [point for _, some in series for point in some] + highlights
    ys = [y for _, y in points] + [0.0 for s in figure.series if s.style in _FROM_ZERO]
    boxes = [s.label for s in figure.series if s.style == "box"]
    if boxes:
        series = [(s, [(float(n), y) for _, y in some]) for n, (s, some) in enumerate(series)]
        across = _groups(boxes)
    else:
        across = axis([x for x, _ in points], _LEFT + 6, _RIGHT - 4, most=7)
    up = axis(ys, _BOTTOM, _TOP + 4, most=4, snap=True)

    def place(some: list[Point]) -> list[Point]:
        return [(across.position(x), up.position(y)) for x, y in some]

    frame = f"M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}"
    frame += "".join(f"M{x} {_BOTTOM}v3" for x, _ in across.ticks)
    frame += "".join(f"M{_LEFT} {y}h-3" for y, _ in up.ticks)
    shapes = [_path(frame, "#000", 0.5)]
    labels = [
        *(Label(x, _BOTTOM + 10, "middle", text, bool(boxes)) for x, text in across.ticks),
        *(Label(_LEFT - 5, y, "end", text) for y, text in up.ticks),
        Label((_LEFT + _RIGHT) / 2, HEIGHT - 7, "middle", figure.x_label, True),
        Label(7, (_TOP + _BOTTOM) / 2, "middle", figure.y_label, True, upward=True),
    ]
    height = HEIGHT
    index = lines = 0
    for one, some in series:
        ink = _Ink(_COLORS[index % len(_COLORS)], _DASHES[lines % len(_DASHES)])
        # An area takes the colour of the curve that follows it.
        index += one.style not in ("area", "box")
        lines += one.style == "line"
        if boxes:
            shapes += _box(place(some), min(22.0, 70 / len(boxes)), ink.color)
            continue
        shapes += _draw(one, ink, place(some), up.position(0.0))
        if one.label:
            y = height + _LEGEND_ROW / 2
            wide = {"line": y, "bars": y - 3}.get(one.style)
            sample = [(_LEFT, wide), (_LEFT + 16, wide)] if wide else [(_LEFT + 8, y)]
            shapes += _draw(one, ink, sample, y + 4)
            labels.append(Label(_LEFT + 22, y, "start", one.label, True))
            height += _LEGEND_ROW
    if marked := place(highlights):
        shapes.append(
            _path("".join(f"M{x} {y}V{_BOTTOM}" for x, y in marked), _HIGHLIGHT, 0.7, "2 2")
        )
        shapes.append(_dots(marked, _HIGHLIGHT, 6))
    return Plot(height, "".join(shapes), tuple(labels))


def axis(values: Sequence[float], start: float, end: float, most: int, snap: bool = False) -> Axis:
    """A linear scale with round ticks. With `snap`, it starts at a tick if one is near."""
    low, high = min(values, default=0.0), max(values, default=1.0)
    if high - low <= max(1e-9 * abs(high), 1e-300):
        margin = abs(high) / 2 if abs(high) > 1e-290 else 1.0
        low, high = low - margin, high + margin
    rough = (high - low) / most
    if rough < 1 and high - low >= 2 and all(value == int(value) for value in values):
        rough = 1.0
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * n for n in (1, 2, 5, 10) if unit * n >= rough * (1 - 1e-9))
    if snap:
        low = max(math.floor(low / step + 1e-9) * step, low - step / 3)

    def position(value: float) -> float:
        return round(start + (value - low) / (high - low) * (end - start), 1)

    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    largest = max(abs(low), abs(high))
    return Axis(position, [(position(n * step), _tick(n * step, step, largest)) for n in counts])


def _groups(names: Sequence[str]) -> Axis:
    def position(place: float) -> float:
        return round(_LEFT + (place + 0.5) * (_RIGHT - _LEFT) / len(names), 1)

    return Axis(position, [(position(place), name) for place, name in enumerate(names)])


def _tick(value: float, step: float, largest: float) -> str:
    last = math.floor(math.log10(step) + 1e-9)
    if value == 0:
        text = "0"
    elif 1e-3 <= largest < 1e6:
        text = f"{value:.{max(0, -last)}f}"
    else:
        power = math.floor(math.log10(largest))
        text = f"{value / 10.0**power:.{max(0, power - last)}f}e{power}"
    return text.replace("-", "−")


def _finite(points: Sequence[Point]) -> list[Point]:
    return [(x, y) for x, y in points if math.isfinite(x) and math.isfinite(y)]


def _draw(series: Series, ink: _Ink, points: list[Point], base: float) -> Iterator[str]:
    color = ink.color
    if not points:
        return
    if series.style == "line" and len(points) > 1:
        yield _path("M" + "L".join(f"{x} {y}" for x, y in points), color, 1.2, ink.dashes)
        return
    if series.style == "area":
        top = "".join(f"L{x} {y}" for x, y in points)
        yield _filled(f"M{points[0][0]} {base}{top}V{base}Z", color, 0)
        return
    if series.style == "bars":
        bars = (f"M{x} {base}V{y}H{end}V{base}Z" for (x, y), (end, _) in pairwise(points))
        yield _filled("".join(bars), color, 0.5)
        return
    crowded = len(points) > 60
    if series.style == "stems":
        yield _path("".join(f"M{x} {base}V{y}" for x, y in points), color, 0.4 if crowded else 0.7)
    yield _dots(points, color, 1.8 if crowded else 3.2)


def _box(points: list[Point], half: float, color: str) -> Iterator[str]:
    x = points[0][0]
    low, lower, median, upper, high = (y for _, y in points[:5])
    yield _filled(f"M{x - half} {lower}V{upper}H{x + half}V{lower}Z", color, 0.7)
    whiskers = ((lower, low), (upper, high))
    course = "".join(f"M{x} {start}V{end}m{-half / 2} 0h{half}" for start, end in whiskers)
    yield _path(course, color, 0.7)
    yield _path(f"M{x - half} {median}H{x + half}", color, 1.8)
    if points[5:]:
        yield _dots(points[5:], color, 2.6)


def _filled(course: str, color: str, edge: float) -> str:
    return (
        f"<path d='{course}' fill='{color}' fill-opacity='0.25' stroke='{color}' "
        f"stroke-width='{edge}'/>"
    )


def _path(course: str, color: str, width: float, dashes: str = "none", cap: str = "butt") -> str:
    return (
        f"<path d='{course}' fill='none' stroke='{color}' stroke-width='{width}' "
        f"stroke-dasharray='{dashes}' stroke-linecap='{cap}' stroke-linejoin='round'/>"
    )


def _dots(points: list[Point], color: str, size: float) -> str:
    """Strokes of next to no length with round ends: one path, however many dots."""
    return _path(
        "".join(f"M{x} {y}h.01" for x, y in dict.fromkeys(points)), color, size, cap="round"
    )
