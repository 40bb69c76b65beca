"""Sharing a paper's exercises among its pages, and each page's spare height among its parts.

`fitting.typ` records how tall each piece came out. Typst could measure the pieces itself, but
that takes twice as long as setting the paper. Lengths are in points.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import floor
from typing import NamedTuple

import msgspec

_WAYS = (1, True), (0.75, True), (1.5, False), (1, False), (0.75, False), (0.5, False)
"""From the best: a share of the room that parts ask for, and whether exercises are kept whole."""
_SHARES = 3, 2.5, 2, 1.75, 1.5, 1.25, 1, 0.875, 0.75, 0.625, 0.5
"""They are few, so that most papers of a class have one plan."""


class Step(msgspec.Struct, frozen=True):
    """How one piece is set."""

    room: int
    tall: bool
    """Whether it is too tall for its page, and so may be split."""
    turn: bool
    """Whether it starts a page."""


class Plan(NamedTuple):
    steps: tuple[Step, ...] = ()
    """With none, each piece has no room to work and a page to itself, which shows its size."""
    pages: int = 1


class Edge(msgspec.Struct):
    page: int
    y: float
    gap: float = 0
    room: float = 0
    wanted: float = 0
    elastic: bool = False
    opens: bool = False


class Sizes(msgspec.Struct):
    """What `fitting.typ` records: the end of the heading, then the two ends of each piece."""

    top: float
    bottom: float
    edges: list[Edge]

    def by_exercise(self) -> list[list[Edge]]:
        starts = [place for place, edge in enumerate(self.edges) if edge.opens]
        return [self.edges[start:end] for start, end in pairwise([*starts, len(self.edges)])]

    def are_true(self, plan: Plan) -> bool:
        """Whether each piece stood where this plan meant it to, and so was not cramped."""
        ends, page = self.edges[2::2], self.edges[0].page
        if len(ends) != len(plan.steps):
            return False
        for step, end in zip(plan.steps, ends, strict=True):
            page += step.turn
            if step.tall or end.page != page or end.y > self.bottom - 0.5:
                return False
        return True


class _Piece(NamedTuple):
    height: float
    """With the gap above it, and no room to work."""
    room: float
    elastic: bool
    opens: bool
    """Whether it is an exercise's statement."""

    def room_at(self, share: float) -> int:
        return floor(self.room * (share if self.elastic else 1))


def plan_for(sizes: Sizes) -> Plan:
    start, full = sizes.edges[0], sizes.bottom - sizes.top - 1
    pieces = []
    for top, end in zip(sizes.edges[1::2], sizes.edges[2::2], strict=True):
        height = floor(end.y - top.y - top.room + top.gap + 0.99371)
        height = height if end.page == top.page else floor(2 * full)
        room = min(top.wanted, full - height if height <= full else full / 2)
        pieces.append(_Piece(height, room, top.elastic, top.opens))
    first = sizes.bottom - start.y - 1
    # A first statement is split sooner than leave the heading alone on its page.
    tall = [piece.height > (full if n else first) for n, piece in enumerate(pieces)]
    if any(tall):
        return Plan(tuple(Step(p.room_at(1), tall[n], False) for n, p in enumerate(pieces)))
    pages = _best_pages(pieces, first, full, start.page - 1)
    steps: list[Step] = []
    for number, page in enumerate(pages):
        free = full if number else first
        share = next((each for each in _SHARES if _height(page, each) <= free), _SHARES[-1])
        steps += (Step(p.room_at(share), False, number > 0 and n == 0) for n, p in enumerate(page))
    return Plan(tuple(steps), start.page - 1 + len(pages))


def _height(pieces: Sequence[_Piece], share: float) -> float:
    return sum(piece.height + piece.room_at(share) for piece in pieces)


def _best_pages(
    pieces: Sequence[_Piece], first: float, full: float, before: int
) -> list[list[_Piece]]:
    """Room gives way if that saves a sheet."""

    def paged(share: float, whole: bool) -> list[list[_Piece]]:
        pages: list[list[_Piece]] = [[]]
        free = first
        for group in _groups(pieces, share, whole, full):
            if (height := _height(group, share)) > free:
                pages.append([])
                free = full
            pages[-1] += group
            free -= height
        return pages

    usual, ways = paged(1, False), [paged(*way) for way in _WAYS]
    ways = [pages for pages in ways if pages[0] or not usual[0]]
    odd = (before + len(usual)) % 2
    shorter = (pages for pages in ways if odd and len(pages) < len(usual))
    return next(shorter, None) or next(pages for pages in ways if len(pages) <= len(usual))


def _groups(pieces: Sequence[_Piece], share: float, whole: bool, full: float) -> list[list[_Piece]]:
    """What stays on one page if it can: a statement and its first row, and the last two rows."""
    groups: list[list[_Piece]] = []
    for piece in pieces:
        tied = groups and not piece.opens and (whole or groups[-1][-1].opens)
        if tied and _height([*groups[-1], piece], share) <= full:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    alone = len(groups) > 1 and sum(not piece.opens for piece in groups[-1]) == 1
    if alone and _height(groups[-1], 1) < full / 2:  # A long proof may have a page to itself.
        before, last = groups[-2:]
        rows = sum(not piece.opens for piece in before)
        if _height(before + last, share) <= full:
            groups[-2:] = [before + last]
        elif rows > 1 and _height([before[-1], *last], share) <= full:
            last.insert(0, before.pop())
    return groups
