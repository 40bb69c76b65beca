"""Plots, as an author writes them: layers, one on top of another."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Any, Literal, SupportsFloat

from quizgen.authoring.data import MOST_ROWS
from quizgen.model.figure import Figure, Series

Points = Iterable[tuple[SupportsFloat, SupportsFloat]]
Values = Iterable[SupportsFloat]
_CURVE_STEPS = 120
_MOST_BARS = 200


class Layer:
    """Something to draw. A `label` puts it in the legend."""

    series: tuple[Series, ...]


class Dots(Layer):
    """A dot at each pair of `x` and `y`."""

    def __init__(self, x: Values, y: Values, *, label: str = "") -> None:
        self.series = (Series("dots", _paired(x, y), label),)


class Line(Layer):
    """A line through the points, from left to right."""

    def __init__(self, x: Values, y: Values, *, label: str = "") -> None:
        self.series = (Series("line", tuple(sorted(_paired(x, y), key=lambda p: p[0])), label),)


class Stems(Layer):
    """A stem up to each point, as for a mass function."""

    def __init__(self, x: Values, y: Values, *, label: str = "") -> None:
        self.series = (Series("stems", _paired(x, y), label),)


class Curve(Layer):
    """A function from `low` to `high`. `shade` is a range under it, or a list of ranges."""

    def __init__(
        self,
        function: Callable[[float], SupportsFloat],
        low: SupportsFloat,
        high: SupportsFloat,
        *,
        shade: Sequence[Any] = (),
        label: str = "",
    ) -> None:
        start, end = float(low), float(high)
        if not -math.inf < start < end < math.inf:
            raise ValueError("a curve runs from a lower number to a higher one, both finite")

        def between(left: float, right: float) -> tuple[tuple[float, float], ...]:
            steps = math.ceil(_CURVE_STEPS * (right - left) / (end - start))
            xs = [left + (right - left) * step / steps for step in range(steps)] + [right]
            return _paired(xs, map(function, xs))

        ranges = [shade] if len(shade) and not isinstance(shade[0], Sized) else shade
        if not all(len(pair) == 2 and pair[0] <= pair[1] for pair in ranges):
            raise ValueError("`shade` is a range such as (1.96, math.inf), or a list of ranges")
        inside = [(max(float(a), start), min(float(b), end)) for a, b in ranges]
        areas = (Series("area", between(a, b)) for a, b in inside if a < b)
        self.series = (*areas, Series("line", between(start, end), label))


class Histogram(Layer):
    """Counts or, with `density`, bars of total area 1. `bins` is their number or their edges."""

    def __init__(
        self,
        values: Values,
        *,
        bins: int | Values | None = None,
        density: bool = False,
        label: str = "",
    ) -> None:
        import numpy as np

        sample = _sample(values)
        edges: Any = _round_edges(sample) if bins is None else bins
        edges = [float(edge) for edge in edges] if isinstance(edges, Iterable) else edges
        if (len(edges) - 1 if isinstance(edges, list) else edges) > _MOST_BARS:
            raise ValueError(f"a histogram has at most {_MOST_BARS} bins")
        if isinstance(edges, list) and not edges[0] <= sample[0] <= sample[-1] <= edges[-1]:
            raise ValueError("some values lie outside the histogram's bins; widen them")
        heights, edges = np.histogram(sample, edges, density=density)
        self.series = (Series("bars", _paired(edges, [*heights, 0]), label),)


class BoxPlot(Layer):
    """A box for a sample, or for each of several by name. Whiskers reach up to 1.5 IQR."""

    def __init__(self, values: Values | Mapping[str, Values], *, label: str = "") -> None:
        groups = values if isinstance(values, Mapping) else {label: values}
        self.series = tuple(_box(str(name), _sample(each)) for name, each in groups.items())


def plot(
    points: Layer | Points | Mapping[str, Points],
    *layers: Layer,
    caption: str,
    x: str = "",
    y: str = "",
    alt: str = "",
    style: Literal["line", "stems", "dots"] = "line",
    highlight: Points = (),
) -> Figure:
    """A figure of layers. The first may also be (x, y) pairs, or several series by their labels."""
    if style not in ("line", "stems", "dots"):
        raise ValueError(f'the style of a plot is "line", "stems" or "dots", not {style!r}')
    if not all(isinstance(layer, Layer) for layer in layers):
        raise ValueError("a plot takes layers, as in plot(Dots(x, y), Line(x, fit), caption=...)")
    if isinstance(points, Layer) and not (caption.strip() or alt.strip()):
        raise ValueError("a plot needs a `caption` or `alt`, for those who cannot see it")
    if isinstance(points, Layer):
        series = points.series
    else:
        labelled = points if isinstance(points, Mapping) else {"": points}
        series = tuple(Series(style, _rounded(each), label) for label, each in labelled.items())
    series += tuple(each for layer in layers for each in layer.series)
    if len({each.style == "box" for each in series}) > 1:
        raise ValueError("box plots have groups along the x axis, so they take no other layers")
    return Figure(caption, x, y, series, _rounded(highlight), alt)


def _paired(x: Values, y: Values) -> tuple[tuple[float, float], ...]:
    xs, ys = list(x), list(y)
    if len(xs) != len(ys):
        raise ValueError(f"a layer has {len(xs)} values of x and {len(ys)} of y")
    if len(xs) > MOST_ROWS:
        raise ValueError(f"a layer has at most {MOST_ROWS:,} points")
    return _rounded(zip(xs, ys, strict=True))


def _rounded(points: Points) -> tuple[tuple[float, float], ...]:
    """Without points at infinity, which can be neither drawn nor recorded."""
    pairs = list(points)
    if not all(isinstance(pair, Sized) and len(pair) == 2 for pair in pairs):
        raise ValueError("a plot takes (x, y) pairs, such as zip(xs, ys)")
    short = ((float(f"{float(x):.6g}"), float(f"{float(y):.6g}")) for x, y in pairs)
    return tuple((x, y) for x, y in short if math.isfinite(x) and math.isfinite(y))


def _sample(values: Values) -> list[float]:
    sample = sorted(value for value in map(float, values) if math.isfinite(value))
    if not sample:
        raise ValueError("there are no values to plot")
    return sample


def _round_edges(sample: list[float]) -> list[float]:
    """About as many bins as Sturges' rule asks for, of a round width."""
    rough = (sample[-1] - sample[0]) / (math.log2(len(sample)) + 1) or 1.0
    unit = 10.0 ** math.floor(math.log10(rough))
    width = min((unit * n for n in (1, 2, 5, 10)), key=lambda w: abs(math.log(w / rough)))
    first, last = math.floor(sample[0] / width) - 1, math.floor(sample[-1] / width) + 2
    edges = [float(f"{n * width:.12g}") for n in range(first, last + 1)]
    low, high = max(e for e in edges if e <= sample[0]), min(e for e in edges if e > sample[-1])
    return [edge for edge in edges if low <= edge <= high]


def _box(label: str, sample: list[float]) -> Series:
    import numpy as np

    lower, median, upper = np.quantile(sample, [0.25, 0.5, 0.75]).tolist()
    reach = 1.5 * (upper - lower)
    near = [value for value in sample if lower - reach <= value <= upper + reach]
    far = [value for value in sample if not near[0] <= value <= near[-1]]
    heights = [min(near[0], lower), lower, median, upper, max(near[-1], upper), *far]
    return Series("box", _rounded((0, height) for height in heights), label)
