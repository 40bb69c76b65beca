"""Whether two formulas are equal everywhere on their domains.

The key in another order is equal as it stands. Otherwise floats say where to look, and a difference
is believed only once precise arithmetic shows it too. Where neither can be trusted, SymPy is asked
what is left of the difference.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from quizgen.checker.evaluation.arrays import Array, np
from quizgen.checker.evaluation.breakpoints import Breaks, breaks, has_kinks, has_own_poles
from quizgen.checker.evaluation.extremes import corners, own_numbers
from quizgen.checker.evaluation.floats import Floats
from quizgen.checker.evaluation.points import Points, telling_sizes
from quizgen.checker.evaluation.precise import DEEP, NOISE, USUAL, Precise, close, worked
from quizgen.checker.evaluation.space import Space
from quizgen.checker.evaluation.symbolic import simplified
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.memory import remembering
from quizgen.checker.notation.rearranging import is_rearranged
from quizgen.checker.notation.tree import COMPARISONS, ZERO, Node, minus, names_in, walk

_FLOAT_AGREEMENT = 1e-10
_ENOUGH = 8  # points of agreement, after which fewer points out of float range are looked into
_LARGEST_SIZE, _LARGEST_PROBED = 1001, 130  # of a sample
_CLOSELY = (1e-6, 0.02, 0.47, 0.98, 1 - 1e-6)  # shares of the way between two breakpoints
_JUMPS = COMPARISONS | {"floor", "ceil", "sign"}
_NUDGE = Decimal("1e-14")


class Finding(NamedTuple):
    outcome: Literal[
        "same", "hidden", "differs", "undefined", "isolated", "unsure", "too_large", "skipped"
    ]
    point: Mapping[str, Any] = {}

    @property
    def refutes(self) -> bool:
        return self.outcome in ("differs", "undefined", "isolated")


SAME = Finding("same")
_HIDDEN = Finding("hidden")  # the same at a point, but for a term too small to see


def compare_at(key: Node, answer: Node, point: Mapping[str, Any], digits: int = USUAL) -> Finding:
    """Compare precisely at one point. It is skipped if the key has no value there."""
    try:
        wanted, first = worked(key, point, digits)
        if wanted.is_nan() or (wanted.is_infinite() and first.off_range):
            return Finding("skipped")
        given, second = worked(answer, point, digits, negative_tops=True)
    except TooLarge:
        return Finding("too_large")
    absorbed = max(first.absorbed, second.absorbed)
    agree = close(wanted, given, digits - NOISE - 6)
    if digits == USUAL:
        hidden = absorbed > USUAL - 2 * NOISE or (not point and wanted.adjusted() > 2 * NOISE)
        if hidden if agree else first.strained or second.strained or close(wanted, given, 8):
            return compare_at(key, answer, point, DEEP)
    else:
        lost = max(first.cancelled, second.cancelled)
        trusted = max(DEEP - 2 * NOISE - lost, USUAL - NOISE if point else DEEP // 2)
        agree = agree or close(wanted, given, trusted)
        blind = absorbed > DEEP - 2 * NOISE and (not point if agree else _is_noise(wanted, given))
        drowned = first.swamped or second.swamped or min(lost, absorbed) > DEEP - 2 * USUAL
        if blind or (drowned and not agree):
            return Finding("unsure", point if given.is_nan() else {})
    if agree:
        return _HIDDEN if point and (first.blind or second.blind) else SAME
    if given.is_finite():
        return Finding("differs", point)
    return Finding("skipped") if first.off_range else Finding("undefined", point)


def _is_noise(wanted: Decimal, given: Decimal) -> bool:
    """Whether digits lost even in deep arithmetic could explain a difference."""
    return not (wanted and given and given.is_finite()) or close(wanted, given, 3)


def watched(node: Node, points: Points) -> tuple[Array, Any]:
    """A tree's float values, and where they are not to be trusted."""
    arithmetic = Floats(points.columns, points.count, watch=True)
    return arithmetic.array(node), arithmetic.strained


key_values = remembering(watched)


@remembering
def far_batches(key: Node, space: Space) -> list[Points]:
    """Points where the key has a value, if it has one at hardly any of the usual points."""
    known = 0
    for points in space.batches:
        known += points.count - len(np.isnan(key_values(key, points)[0]).nonzero()[0])
    return [] if known >= _ENOUGH else space.where_defined(key)


def far_apart(first: Array, second: Array) -> bool:
    """Whether two formulas' floats differ too often and too much for rounding to be the cause."""
    with np.errstate(all="ignore"):
        return bool(np.count_nonzero(abs(first - second) > 0.1 * abs(first)) * 3 > len(first))


def compare_on(key: Node, answer: Node, points: Points, confirm: int = 1) -> Finding:
    """Compare at some points. Agreement too is checked precisely, at `confirm` of them."""
    if not points.count:
        return Finding("skipped")
    try:
        wanted, key_strained = key_values(key, points)
        given, strained = key_values(answer, points)  # kept too, as a diagnosis reads them again
    except TooLarge:
        return Finding("too_large")
    with np.errstate(all="ignore"):
        size = abs(wanted)
        agree = abs(wanted - given) < _FLOAT_AGREEMENT * size
    (agreeing,) = agree.nonzero()
    places, agreed = agreeing[:confirm].tolist(), len(agreeing)
    if agreed < points.count:
        strained = np.logical_or(strained, key_strained)
        if len(size.nonzero()[0]) < points.count:  # the key is 0 somewhere
            agree |= (size == 0) & (given == 0) & ~strained
            (agreeing,) = agree.nonzero()
            places, agreed = places or agreeing[:confirm].tolist(), len(agreeing)
        clear = (~(agree | strained) & (size < np.inf)).nonzero()[0].tolist()
        murky = (~agree & strained).nonzero()[0].tolist()
        enough = agreed >= max(_ENOUGH, points.count // 2)
        places = [*clear[:64], *places, *murky[: 2 if enough else 16]]
    outcomes: set[str] = set()
    lost = False
    for place in places:
        finding = compare_at(key, answer, points.point(place))
        if finding.refutes:
            return finding
        if finding is not SAME and not outcomes:  # other points may tell more
            places += agreeing[1:9:2].tolist()
        agreed += finding is SAME or finding is _HIDDEN
        lost |= bool(finding.point)  # the answer has no value there, perhaps only by saturation
        outcomes.add(finding.outcome)
    if confirm and (lost or (outcomes - {"skipped"} and "same" not in outcomes)):
        return Finding("too_large" if "too_large" in outcomes else "unsure")
    if agreed >= min(_ENOUGH, points.count) or not outcomes & {"too_large", "unsure"}:
        return SAME if agreed else Finding("skipped")
    return Finding("too_large" if "too_large" in outcomes else "unsure")


def combine(findings: Iterator[Finding]) -> Finding:
    """One finding for many sets of points; it stops at the first that refutes."""
    settled = False
    for finding in findings:
        # Ordinary points come first. Far probes may be past even precise arithmetic.
        if finding.refutes or (finding.outcome in ("too_large", "unsure") and not settled):
            return finding
        settled |= finding.outcome == "same"
    return SAME if settled else Finding("unsure")


def compare(key: Node, answer: Node, space: Space) -> Finding:
    """Compare two formulas, abbreviations already written out, over the whole space."""
    if not names_in(key) and not names_in(answer):
        return compare_constants(key, answer)
    if is_rearranged(key, answer):
        return SAME
    finding = combine(_findings(key, answer, space))
    if finding.outcome not in ("unsure", "too_large"):
        return finding
    positive = frozenset(
        name for name, (low, _, integer) in space.domains.items() if low >= int(integer)
    )
    batch = space.batches[len(space.batches) > 1]
    points = map(batch.point, range(min(_ENOUGH, batch.count)))
    positive |= {"n"} if space.samples else set()
    return _second_opinion(key, answer, positive, points) or finding


def compare_constants(key: Node, answer: Node) -> Finding:
    finding = SAME if key == answer else compare_at(key, answer, {})
    if finding.outcome in ("unsure", "too_large"):
        return _second_opinion(key, answer, frozenset(), [{}]) or finding
    return finding


def _second_opinion(
    key: Node, answer: Node, positive: frozenset[str], points: Iterable[Mapping[str, Any]]
) -> Finding | None:
    """The same if SymPy cancels the difference; different if what is left is plainly not 0."""
    gap = simplified(minus(answer, key), positive)
    if gap is None or gap == ZERO:
        return None if gap is None else SAME
    for point in points:
        arithmetic = Precise(point, DEEP)
        with suppress(TooLarge):
            value = arithmetic.evaluate(gap)
            plain = value and value.is_finite() and arithmetic.cancelled < USUAL
            if plain and not Precise(point).evaluate(key).is_nan():
                return Finding("differs", point)
    return None


def _findings(key: Node, answer: Node, space: Space) -> Iterator[Finding]:
    # A middling n first, so that the example shown to a student is an ordinary one.
    batches = space.batches[1:] + space.batches[:1]
    for count, points in enumerate(batches):
        yield compare_on(key, answer, points, confirm=not count)
    for points in far_batches(key, space):
        yield compare_on(key, answer, points)
    if not (has_kinks((key, answer)) or has_own_poles(key, answer)):
        return
    numbers = own_numbers([key], [answer])
    bases = [batches[0].take(np.arange(min(3, batches[0].count)))]
    if numbers:
        bases[0] = bases[0].join(corners(space, batches[0]))
        yield compare_on(key, answer, bases[0], confirm=0)
    for size in telling_sizes(numbers, _LARGEST_SIZE) if space.samples and space.n is None else ():
        points = space.points(size)
        yield compare_on(key, answer, points, confirm=0)
        if size <= _LARGEST_PROBED and points.count > 1:
            bases.append(points.take(np.arange(2)))
    found = []
    for base in bases:
        # Just past a breakpoint, what it cuts off may be too small for floats to see.
        confirm = _ENOUGH if numbers and base is bases[0] else 0
        for each in breaks((key, answer), space, base):
            found.append(each)
            yield compare_on(key, answer, each.around(_CLOSELY if numbers else (0.47,))[1], confirm)
    if any(part.op in _JUMPS for part in walk(key, answer)):
        for each in found:
            if not (each.lines.domain.integer or each.lines.name in space.samples):
                yield _compare_upon(key, answer, each)


def _compare_upon(key: Node, answer: Node, found: Breaks) -> Finding:
    """Compare at the breakpoints of a continuous variable.

    A density may take either side's value at a jump. A function that tends to 1, as a distribution
    function does, may not.
    """
    points, name = found.upon(), found.lines.name
    with np.errstate(all="ignore"):
        places = np.flatnonzero(abs(points.floats(key) - points.floats(answer)) > 1e-9)
    for point in map(points.point, places[:_ENOUGH].tolist()):
        if compare_at(key, answer, point).outcome != "differs":
            continue
        given = Precise(point).evaluate(answer)
        sides = (Precise(point | {name: point[name] + k * _NUDGE}).evaluate(key) for k in (-1, 1))
        is_a_side = any(side.is_finite() and abs(side - given) < _NUDGE.sqrt() for side in sides)
        if not is_a_side or _tends_to_one(key, found):
            return Finding("isolated", point)
    return SAME


def _tends_to_one(key: Node, found: Breaks) -> bool:
    far = found.lines.at(np.zeros(1, dtype=int), np.array([1e12]))
    return found.lines.domain.high > 1 and abs(far.floats(key)[0] - 1) < 1e-3
