"""Labels such as `1b` as people write them, and the answers given under them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from quizgen.model.submission import Doubt, Response
from quizgen.tables.cells import plain

MAX_ANSWER = 20_000

LABEL = r"\d{1,3}(?:[ ._-]?\([a-z]{1,2}\)|[._-]?[a-z]{1,2}\b|\b)"
"""`1`, `1b`, `1.b` or `1 (b)`. Match it without regard to case."""
INTRO = r"(?:(?:answer|ans|question|q|part|problem|exercise)[\W_]{0,3}){0,2}"
"""What may stand before a label."""

_WHOLE = re.compile(rf"{INTRO}0*(\d{{1,3}}[a-z]{{0,2}})")


@lru_cache(maxsize=1024)
def tidy_label(typed: str) -> str:
    """`1b` for `1(B)` or `Part 1b`. What is no label stays as typed, for grading to flag."""
    # The point of `1.1` must stay, or it would become part 11.
    found = None if re.search(r"\d\D+\d", typed) else _WHOLE.fullmatch(plain(typed))
    return found[1] if found else typed.strip()[:80]


def settle(given: Iterable[Response], kinds: Mapping[str, str]) -> tuple[Response, ...]:
    """One response for each label. A blank erases nothing."""
    by_label: dict[str, list[Response]] = {}
    for response in given:
        label = response.label
        if label not in kinds and f"{label}a" in kinds and f"{label}b" not in kinds:
            label += "a"  # The only part of its exercise.
        if label in kinds or not response.blank:
            by_label.setdefault(label, []).append(response)
    return tuple(_one(label, by_label[label]) for label in sorted(by_label))


def _one(label: str, responses: Sequence[Response]) -> Response:
    texts: dict[str, str] = {}
    for response in responses:
        if response.text.strip():
            texts.setdefault(gist(response.text) if responses[1:] else "", response.text)
    doubt = next((response.doubt for response in responses if response.doubt), None)
    if len(texts) > 1 and doubt is None:
        doubt = Doubt("two_answers", "Different answers were given to this part.")
    # Sorted, so that the order of rows or cells does not make it other work.
    text = "\n\n".join(sorted(texts.values()))
    if len(text) > MAX_ANSWER:
        doubt = Doubt("too_long", f"Only {MAX_ANSWER:,} characters were kept. See the file.")
    return Response(label, storable(text[:MAX_ANSWER]), doubt)


def gist(text: str) -> str:
    """Without the spaces that cannot matter: `1 1/2` is not `11/2`."""
    return re.sub(r" (?!\w)|(?<!\w) ", "", " ".join(text.split()))


def storable(text: str) -> str:
    """Without the halves of characters that JSON and file names allow but UTF-8 does not."""
    return text.encode(errors="replace").decode()
