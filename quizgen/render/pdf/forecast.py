"""Guess a paper's plan from papers like it. A good guess saves a compile, and changes no byte."""

import re
from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from quizgen.model.shown import ShownExercise
from quizgen.render.pdf.fitting import Edge, Plan, Sizes, plan_for

_DIGIT = re.compile("[0-9]")
_MOST = 2000


class Forecast:
    """Each exercise is remembered by itself, since a whole paper seldom comes twice."""

    def __init__(self) -> None:
        self._latest: tuple[Plan, Sizes | None] = Plan(), None
        self._edges: dict[Hashable, list[Edge]] = {}

    @property
    def pages(self) -> int:
        """Of the latest paper."""
        return self._latest[0].pages

    def plan(self, exercises: Sequence[ShownExercise]) -> Plan:
        latest, sizes = self._latest
        if sizes is None:
            return latest
        edges = sizes.edges[:1]
        for exercise in exercises:
            edges += next(filter(None, map(self._edges.get, _likenesses(exercise))), [])
        plan = plan_for(replace(sizes, edges=edges))
        # Where a piece is split, only Typst can count the pages.
        return plan._replace(pages=latest.pages) if any(s.tall for s in plan.steps) else plan

    def learn(self, exercises: Sequence[ShownExercise], plan: Plan, sizes: Sizes | None) -> None:
        for exercise, edges in zip(exercises, sizes.by_exercise() if sizes else (), strict=False):
            for likeness in _likenesses(exercise):
                if len(self._edges) < _MOST or likeness in self._edges:
                    self._edges[likeness] = edges
        self._latest = plan, sizes


def _likenesses(exercise: ShownExercise) -> list[Hashable]:
    """From the closest: the same but for its digits, texts about as long, and the same number."""
    texts = [exercise.question, *(part.prompt for part in exercise.items)]
    options = sorted(option.text for part in exercise.items for option in part.options)
    wording = hash(_DIGIT.sub("0", "\n".join(texts + options)))
    lengths = tuple(len(text) // 8 for text in texts)
    return [(exercise.number, each) for each in (wording, lengths, None)]
