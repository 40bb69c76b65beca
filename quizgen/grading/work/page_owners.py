"""Whose the scanned pages of shared versions are.

Only a first page says so. The others follow it if they bear the same copy number; the order of
the stack is never enough. All this is derived, so later scans can raise or settle a doubt.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.model.submission import Attempt, Doubt, ScanInfo

_NO_ID = Doubt("unmatched", "No id on the roster can be read from it. Look at the name.")
_NO_FRONT = Doubt("unmatched", "Nothing ties it to a first page, which would say whose it is.")


ID_DOUBTS = "same_id", "near_id"
"""Scoring a paper does not settle these, as its answers do not show whose it is."""


class _Bundle(NamedTuple):
    pages: list[Attempt]
    firm: bool
    """Whether they are known to be one copy, and do not merely lie together."""


def tie_pages(
    attempts: Sequence[Attempt],
    assigned: Mapping[str, int],
    shared: Collection[str],
    excused: Collection[str],
) -> list[Attempt]:
    """`assigned` gives the order in which a person assigned submissions; `shared` is codes."""
    live = [each for each in attempts if not each.withdrawn]
    bundles = [list(_tied(bundle, assigned, shared)) for bundle in _bundles(live)]
    tied = {page.id: page for bundle in bundles for page in bundle}
    work: defaultdict[str | None, list[Attempt]] = defaultdict(list)
    for attempt in (tied.get(each.id, each) for each in live):
        work[attempt.submission.student].append(attempt)
    accounted_for = {*work, *excused} - {None}
    for bundle in bundles:
        front = next((page for page in bundle if _scan_info(page).digits), None)
        if front and front.submission.student:
            others = [each for each in work[front.submission.student] if each not in bundle]
            rivals = [each for each in others if _is_rival(each, front, shared)]
            tied |= {page.id: page for page in _checked(bundle, front, rivals, accounted_for)}
    return [tied.get(each.id, each) for each in attempts]


def _scan_info(attempt: Attempt) -> ScanInfo:
    return attempt.submission.scan_info or ScanInfo()


def _numbers(pages: Sequence[Attempt]) -> list[int]:
    return [number for page in pages if (number := _scan_info(page).number)]


def _is_one_copy(pages: Sequence[Attempt]) -> bool:
    return len(_numbers(pages)) == len(set(_numbers(pages)))


def _bundles(attempts: Sequence[Attempt]) -> Iterator[_Bundle]:
    """A page that comes twice may be from a photocopy, so it ends the trust in its copy number."""
    lots: dict[tuple[str | None, int], dict[int, list[Attempt]]] = {}
    for each in attempts:
        if scan_info := each.submission.scan_info:
            batches = lots.setdefault((each.submission.code, scan_info.copy), {})
            batches.setdefault(each.batch, []).append(each)
    for (_, copy), batches in lots.items():
        found: list[_Bundle] = []
        for pages in batches.values():
            if not (copy and _is_one_copy(pages)):
                runs = defaultdict(list)
                for page in pages:
                    runs[_scan_info(page).run or page.id].append(page)
                found += (_Bundle(run, len(_numbers(run)) == 1) for run in runs.values())
            elif len(found) == 1 and _is_one_copy(found[0].pages + pages):
                found[0].pages.extend(pages)
            else:
                found.append(_Bundle(pages, True))
        yield from found


def _tied(
    bundle: _Bundle, assigned: Mapping[str, int], shared: Collection[str]
) -> Iterator[Attempt]:
    pages = sorted(bundle.pages, key=lambda page: page.submission.page_order)
    decided = max(
        (p for p in pages if p.id in assigned), key=lambda p: assigned[p.id], default=None
    )
    claims = {page.submission.student for page in pages} - {None}
    for page in pages:
        work, scan_info = page.submission, _scan_info(page)
        if page.id in assigned:
            work = replace(work, scan_info=replace(scan_info, digits=""))
        elif decided and (bundle.firm or not (scan_info.digits and work.student)):
            student = decided.submission.student
            work = replace(
                work, student=student, doubts=(), scan_info=replace(scan_info, digits="")
            )
        elif work.student is None and work.code in shared and (scan_info.number or scan_info.run):
            if bundle.firm and len(claims) == 1:
                work = replace(work, student=min(claims, key=str), doubts=())
            else:
                work = replace(work, doubts=(_why_unmatched(pages, claims),))
        yield dataclasses.replace(page, submission=work, bundle=pages[0].id)


def _why_unmatched(pages: Sequence[Attempt], claims: Collection[str | None]) -> Doubt:
    if claims:
        return Doubt(
            "stack_order",
            f"It follows a page of {min(claims, key=str)}, but it has no copy number of its own "
            "to prove that. Compare the handwriting.",
        )
    if digits := _scan_info(pages[0]).digits:
        return Doubt("unmatched", f"Its id grid says {digits}, which is not on the roster.")
    return _NO_ID if _scan_info(pages[0]).number == 1 else _NO_FRONT


def _is_rival(other: Attempt, front: Attempt, shared: Collection[str]) -> bool:
    """Whether it is a second piece of work, and not more of this one, a rescan or a make-up."""
    theirs, ours = other.submission, front.submission
    if theirs.scan_info is None:
        return theirs.code is None or theirs.code in shared
    if theirs.code == ours.code and theirs.scan_info.copy in (0, _scan_info(front).copy):
        return theirs.scan_info.number == 1 and not theirs.scan_info.copy
    return theirs.scan_info.number > 0 and theirs.code in shared


def _checked(
    bundle: Sequence[Attempt],
    front: Attempt,
    rivals: Sequence[Attempt],
    accounted_for: Collection[str | None],
) -> Iterator[Attempt]:
    """The pages that change because the id in the grid may be a slip for a classmate's."""
    student, grid = front.submission.student, _scan_info(front)
    if rivals:
        doubt = Doubt("same_id", f"Its id grid says {student}, and so does other work.")
    elif len(accounted_for) < grid.class_size or any(s not in accounted_for for s in grid.near):
        # Nothing but the written name shows that an absent classmate's id was not filled in.
        doubt = Doubt(
            "near_id",
            f"Its id grid says {student}, but it may be from someone for whom there is no work. "
            "Confirm the name in `quizgen desk`, or excuse those who were absent.",
        )
    else:
        return
    # Work that came first stays where it is.
    keeps = all(rival.batch > front.batch for rival in rivals)
    for page in [front] if keeps else bundle:
        work = replace(page.submission, student=student if keeps else None, doubts=(doubt,))
        yield dataclasses.replace(page, submission=work)
