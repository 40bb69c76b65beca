"""Which of several tries at a part counts. It is settled here, so that a mended key moves it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product

from msgspec.structs import replace

from quizgen.model.marks import Mark
from quizgen.model.paper import Paper
from quizgen.model.submission import Response

Responses = Mapping[str, Response]
Marker = Callable[[Paper, Responses], Iterable[Mark]]
Worth = Callable[[Mark], float]

_MOST_COMBINATIONS = 100


def mark_best_tries(
    paper: Paper, responses: Responses, by_checker: Marker, in_full: Marker
) -> Iterator[Mark]:
    """The paper's marks, each part on its best try. `in_full` adds the marks that people gave."""
    chosen = dict(responses)
    floors: dict[str, Mark] = {}
    for variant in paper.variants:
        own = {p.label: responses[p.label] for p in variant.items if p.label in responses}
        if any(response.tries for response in own.values()):
            exercise = replace(paper, variants=(variant,))
            best = _best(exercise, own, by_checker, _hoped_for)
            chosen |= {label: replace(own[label], text=best[label].answer) for label in own}
            if doubtful := [label for label in own if own[label].tries and best[label].open]:
                sure = _best(exercise, own, by_checker, _earned)
                floors |= {label: sure[label] for label in doubtful}
    return (_no_lower(mark, floors.get(mark.label)) for mark in in_full(paper, chosen))


def _no_lower(mark: Mark, floor: Mark | None) -> Mark:
    """A person was shown only the doubtful try, and may have given it less than another earned."""
    if floor is None or mark.score is None or mark.score >= _earned(floor):
        return mark
    return replace(
        mark, score=floor.score, message=f"The try {floor.answer} earned more, and counts."
    )


def _best(exercise: Paper, own: Responses, marker: Marker, worth: Worth) -> dict[str, Mark]:
    outcomes = _outcomes(exercise, own, marker, worth)
    return max(outcomes, key=lambda marks: sum(map(worth, marks.values())))


def _outcomes(
    exercise: Paper, own: Responses, marker: Marker, worth: Worth
) -> Iterator[dict[str, Mark]]:
    """For each choice of the tries that later parts follow from, the best of the other parts."""
    (variant,) = exercise.variants
    texts = {label: (each.text, *reversed(each.tries)) for label, each in own.items()}

    def best_with(fixed: Mapping[str, str]) -> dict[str, Mark]:
        best: dict[str, Mark] = {}
        for place in range(max(len(texts[label]) for label in own)):
            given = {label: each[min(place, len(each) - 1)] for label, each in texts.items()}
            given |= fixed
            tried = {label: replace(own[label], text=text) for label, text in given.items()}
            for mark in marker(exercise, tried):
                best[mark.label] = max(best.get(mark.label, mark), mark, key=worth)
        return best

    bound = (name for p in variant.items if p.follow for name in p.follow["bind"].values())
    sources = {name.partition("[")[0] for name in bound}
    followed = [p.label for p in variant.items if p.name in sources and p.label in own]
    # Their own best tries come first, so that a tie goes to a right answer, not to its follower.
    alone = best_with({})
    yield best_with({label: alone[label].answer for label in followed}) if followed else alone
    if followed and math.prod(len(texts[label]) for label in followed) <= _MOST_COMBINATIONS:
        for choice in product(*(texts[label] for label in followed)):
            yield best_with(dict(zip(followed, choice, strict=True)))


def _earned(mark: Mark) -> float:
    return mark.score or 0.0


def _hoped_for(mark: Mark) -> float:
    """A try that awaits a person may be right, so only one that is right goes before it."""
    return mark.points * 0.999 if mark.score is None else mark.score
