"""A part with no row in a long table is a blank only if nothing in the file could answer it."""

import re
from collections.abc import Mapping, Sequence

from quizgen.model.submission import NOT_ASKED, Doubt, Response
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.labels import settle

_MANY = 4
"""So many students hardly all skip one part: its rows were left out of the table."""


def doubts_about_missing(
    given: Mapping[str, Sequence[Response]],
    beside: Mapping[str, Sequence[str]],
    unsplit: Sequence[str],
    issued: IssuedPapers,
) -> dict[str, list[Response]]:
    """By student, as are their rows and the cells `beside` those. `unsplit` rows have one cell."""
    kinds = issued.kinds()
    labels = {
        who: {each.label: each for each in settle(rows, kinds)} for who, rows in given.items()
    }
    seen = {label for own in labels.values() for label in own}
    roster = issued.directory.students
    strangers = [who for who in given if who not in roster][:200]
    answering = sum(who in roster and any(r.text for r in given[who]) for who in given)
    lone: dict[str, list[str]] = {}
    for text in unsplit:
        if student := issued.directory.find(re.split(r"[\s,;|]", text)[0]):
            lone.setdefault(student.id, []).append(text)
    doubts: dict[str, list[Response]] = {}
    for who, own in labels.items():
        # A proof awaits a mark anyway.
        for label in (each for each in kinds if each not in own and kinds[each] != "written"):
            mention = re.compile(rf"(?<![\w.*+^/-]){label}(?:\s*[:=)]|\s+\w)", re.IGNORECASE)
            texts = (*(each.text for each in given[who]), *beside[who])
            twice = [r.label for r in own.values() if r.doubt and r.doubt.reason == "two_answers"]
            others = [s for s in strangers if label in labels[s] and not labels[s].keys() & own]
            if quoted := lone.get(who) or list(filter(mention.search, texts)):
                why = f"this may be its answer: {quoted[0][:200]!r}"
            elif twice:
                why = f"{twice[0]} has two, and one may be meant for it"
            elif others:
                why = f"it has one under {others[0][:80]!r}, who is not on the roster"
            elif label not in seen and answering >= _MANY:
                why = "it has none for any student, so its rows may have been left out"
            else:
                continue
            doubt = Doubt(NOT_ASKED, f"This part has no row, but {why}.")
            doubts.setdefault(who, []).append(Response(label, "", doubt))
    return doubts
