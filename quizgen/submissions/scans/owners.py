"""Whom a scanned page says it belongs to."""

from collections.abc import Iterator
from dataclasses import replace
from string import digits as DIGITS

import msgspec

from quizgen.model.submission import Submission
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.matching.file_names import Upload
from quizgen.submissions.matching.owners import match
from quizgen.submissions.work import Work


def match_page(work: Work, upload: Upload, issued: IssuedPapers) -> Submission:
    """The uploader, else the paper's holder, else the student in the id grid."""
    assert work.scan_info
    scan_info, paper = work.scan_info, issued.papers.get(work.codes[0]) if work.codes else None
    # Scanners and cameras number their files, so a file's name is weak evidence.
    numbered = any(student.id.isdecimal() for student in upload.students)
    if not (upload.handed_in or (paper and not paper.student and not numbered)):
        upload = Upload()
    elif not upload.students:  # IMG_20270914_101530_HDR.jpg looks like a name from Canvas.
        upload = Upload(handed_in=upload.handed_in, late=upload.late, sent=upload.sent)
    gridded = issued.by_digits.get(scan_info.digits.lstrip("0")) if scan_info.digits else None
    if gridded:
        work = replace(work, ids=(gridded.id,))
    if gridded and not upload.students:
        near = set(_near(scan_info.digits, issued)) - {gridded.id}
        scan_info = msgspec.structs.replace(scan_info, near=tuple(sorted(near)))
    else:
        scan_info = msgspec.structs.replace(scan_info, digits="")
    page = match(replace(work, scan_info=scan_info), upload, issued)
    # Where a page was not recognised, it goes without saying that its student is unknown.
    return page if page.student else msgspec.structs.replace(page, doubts=page.doubts[:1])


def _near(digits: str, issued: IssuedPapers) -> Iterator[str]:
    for slip in _slips(digits):
        student = issued.by_digits.get(slip.lstrip("0"))
        # Whoever filled in as many digits as their id has did not leave one out.
        if student and len(slip) <= max(len(digits), len(student.digits)):
            yield student.id


def _slips(digits: str) -> Iterator[str]:
    """What may have been meant, if one digit is wrong, missing or swapped with the next."""
    for place in range(len(digits) + 1):
        before, after = digits[:place], digits[place:]
        yield before + after[1:2] + after[:1] + after[2:]
        for digit in DIGITS:
            yield before + digit + after[1:]
            yield before + digit + after
