"""What missing, doubled and extra pages mean for a student's scanned paper."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.grading.work.attempts import CountedWork, latest
from quizgen.model.paper import Paper
from quizgen.model.submission import Attempt, Doubt, Response

_UNTOUCHED = Doubt(
    "untouched", "Nothing is written on the scanned paper. Withdraw it if the student was absent."
)
_ELSEWHERE = "There is writing on a back or a loose sheet: see all the pages."


class Scanned(NamedTuple):
    work: CountedWork
    pages: tuple[str, ...]
    """The pictures that count, in the paper's order, and then backs and loose sheets."""
    missing: tuple[int, ...]


def scanned(work: CountedWork, paper: Paper) -> Scanned:
    scans: dict[int, list[Attempt]] = {}
    length = 0
    for attempt in work.attempts:
        if scan_info := attempt.submission.scan_info:
            scans.setdefault(scan_info.number, []).append(attempt)
            length = max(length, scan_info.of)
    if not scans:
        return Scanned(work, (), ())
    extra = _pictures(scans.pop(0, []))
    missing = tuple(number for number in range(1, length + 1) if number not in scans)
    responses, pages = dict(work.responses), []
    for number, attempts in sorted(scans.items()):
        responses |= {each.label: each for each in _repeated(number, attempts, work)}
        cited = {each.page for each in responses.values() if not each.blank}
        counting = cited.union(_pictures(latest(attempts)))
        pages += [name for name in _pictures(attempts) if name in counting]

    doubts = work.doubts
    if not (extra or missing) and all(each.blank for each in responses.values()):
        doubts += (_UNTOUCHED,)
    for _, part in paper.parts():
        response = responses.get(part.label) or Response(part.label, "", _not_scanned(missing))
        responses[part.label] = _with_extra(response, extra[0]) if extra else response
    work = dataclasses.replace(work, responses=responses, doubts=doubts)
    return Scanned(work, (*pages, *extra), missing)


def _pictures(attempts: Sequence[Attempt]) -> list[str]:
    return list(dict.fromkeys(name for each in attempts for name in each.submission.pages))


def _repeated(number: int, attempts: Sequence[Attempt], work: CountedWork) -> Iterator[Response]:
    """The responses on one page, checked against each of its latest scans."""
    last, pictures = latest(attempts), _pictures(attempts)
    names = " and ".join(each.id for each in last)
    for label, response in work.responses.items():
        versions = [r for each in last for r in each.submission.responses if r.label == label]
        if response.page not in pictures or not versions:
            continue
        if len({r.image if r.doubt else r.text for r in versions}) > 1:
            message = f"Page {number} came more than once ({names}). Compare them, or withdraw one."
            yield replace(response, doubt=Doubt("doubled_page", message))
        elif versions[0].blank and not response.blank:
            message = f"A later scan of page {number} ({names}) has nothing here."
            yield replace(response, doubt=Doubt("doubled_page", message))
        else:
            yield versions[0]


def _not_scanned(missing: Sequence[int]) -> Doubt:
    lacking = f" Missing: page {', '.join(map(str, missing))}." if missing else ""
    return Doubt("missing_page", f"It is on none of the scanned pages.{lacking}")


def _with_extra(response: Response, picture: str) -> Response:
    """Any answer may be, or go on, on a page that has no boxes."""
    if response.blank:
        return Response(response.label, "", Doubt("handwritten", _ELSEWHERE), picture, picture)
    if doubt := response.doubt:
        doubt = Doubt(doubt.reason, f"{doubt.message} {_ELSEWHERE}")
        return replace(response, doubt=doubt, page=response.page or picture)
    return response
