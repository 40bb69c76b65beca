"""Whom a scanned page says it belongs to."""

from dataclasses import replace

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
        upload = replace(upload, stranger="", guess=None, serial=None)
    gridded = issued.by_digits.get(scan_info.digits.lstrip("0")) if scan_info.digits else None
    if gridded:
        work = replace(work, ids=(gridded.id,))
    if gridded and not upload.students:
        scan_info = msgspec.structs.replace(scan_info, class_size=issued.class_size)
    else:
        scan_info = msgspec.structs.replace(scan_info, digits="")
    page = match(replace(work, scan_info=scan_info), upload, issued)
    # Where a page was not recognised, it goes without saying that its student is unknown.
    return page if page.student else msgspec.structs.replace(page, doubts=page.doubts[:1])
