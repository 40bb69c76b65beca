"""What the order of the pages in one file says about them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from quizgen.model.submission import ScanInfo
from quizgen.submissions.work import Work


def stacked(pages: Sequence[Work | None], file: str) -> Iterator[Work]:
    """The pages that are not blank (None), each with its run, and backs tied to their fronts."""
    pages = list(_in_runs(pages))
    two_sided = _is_two_sided(pages)
    for index, page in enumerate(pages):
        front = pages[index ^ 1] if two_sided else None
        if page and front and _is_loose(page):
            scan_info = ScanInfo(copy=_scan_info(front).copy, run=_scan_info(front).run)
            page = replace(page, codes=front.codes, doubts=(), scan_info=scan_info)
        if page:
            yield replace(page, scan_info=msgspec.structs.replace(_scan_info(page), file=file))


def _scan_info(page: Work | None) -> ScanInfo:
    return (page and page.scan_info) or ScanInfo()


def _is_loose(page: Work) -> bool:
    return [doubt.reason for doubt in page.doubts] == ["no_code"]


def _follows(page: Work, before: Work) -> bool:
    one, other = _scan_info(before), _scan_info(page)
    return (page.codes, other.copy, other.number) == (before.codes, one.copy, one.number + 1)


def _in_runs(pages: Sequence[Work | None]) -> Iterator[Work | None]:
    before = None
    for page in pages:
        if page and _scan_info(page).number:
            run = _scan_info(before).run if before and _follows(page, before) else page.digest
            page = before = replace(
                page, scan_info=msgspec.structs.replace(_scan_info(page), run=run)
            )
        yield page


def _is_two_sided(pages: Sequence[Work | None]) -> bool:
    """Whether each pair of pages must be one sheet: all fit, and some show that backs are here."""
    if len(pages) % 2:
        return False
    blank_backs = written_backs = 0
    for pair in zip(pages[::2], pages[1::2], strict=True):
        printed = sorted(
            (page for page in pair if page and _scan_info(page).number),
            key=lambda p: _scan_info(p).number,
        )
        others = [page for page in pair if page and not _scan_info(page).number]
        if len(printed) == 2:
            if not (_follows(printed[1], printed[0]) and _scan_info(printed[0]).number % 2):
                return False
        elif others and not (printed and _is_loose(others[0])):
            return False
        else:
            written_backs += len(others)
            blank_backs += bool(printed and not others)
    return blank_backs > 0 or 2 * written_backs == len(pages) > 4
