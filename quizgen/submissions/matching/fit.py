"""Which paper a set of answers was worked on, going by the keys."""

from collections.abc import Mapping, Sequence

from quizgen.model.paper import IssuedPart
from quizgen.model.submission import Response

_MOST_TRIED = 4
"""So many of a student's answers are tried on each paper of the pool."""


def is_key(part: IssuedPart, text: str) -> bool:
    """Whether it is right. A choice never counts, since a letter fits by chance too often."""
    from quizgen.checker import KeyProblem, from_data

    if part.options or part.by_hand:
        return False
    try:
        return text == part.key or from_data(part.answer).check(text).verdict == "correct"
    except KeyProblem:
        return False


def better_paper(
    code: str, responses: Sequence[Response], pool: Mapping[str, Mapping[str, IssuedPart]]
) -> str | None:
    """Another paper of the pool that these answers fit better. `pool` is by label, then code.

    An id that is changed and run again in a new kernel leaves no other trace of the first.
    """
    telling = [
        (response.text, parts)
        for response in responses
        if response.text
        and code in (parts := pool.get(response.label, {}))
        and len({part.key for part in parts.values()}) > 1
    ]
    wrong = [(text, parts) for text, parts in telling if not is_key(parts[code], text)]
    if not wrong or (len(wrong) == 1 and len(telling) > 1):
        return None
    fits: dict[str, int] = {}
    # Where most are right the checker's time is saved, and only a key to the letter counts.
    thorough = 2 * len(wrong) > len(telling)
    for place, (text, parts) in enumerate(wrong):
        by_key = {part.key: part for part in parts.values()}
        checked = thorough and place < _MOST_TRIED
        keys = {k for k, part in by_key.items() if (is_key(part, text) if checked else k == text)}
        for other in (other for other, part in parts.items() if part.key in keys):
            fits[other] = fits.get(other, 0) + 1
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and (fits[best] >= 2 or len(wrong) == len(telling)) else None
