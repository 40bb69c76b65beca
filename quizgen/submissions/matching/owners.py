"""Deciding whose a piece of work is, and which paper it answers."""

import re
from collections.abc import Iterator
from functools import lru_cache

from quizgen.course.students.directory import only
from quizgen.model.student import Student
from quizgen.model.submission import Doubt, Submission
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.matching.file_names import Upload
from quizgen.submissions.matching.fit import better_paper
from quizgen.submissions.work import Work
from quizgen.tables.cells import plain

# No message names the file: that would give the same work another id when it is renamed.
_UNTOUCHED = Doubt("untouched", "Nothing was typed in it. It may not have been saved.")


def match(work: Work, upload: Upload, issued: IssuedPapers) -> Submission:
    code = next((code for code in work.codes if code in issued.papers), None)
    holder = issued.papers[code].student if code else None
    owner = issued.directory.students.get(holder or "")
    stated = {typed: _stated(typed, issued) for typed in work.ids}
    claimed = [student for student in (*stated.values(), owner) if student]
    account = issued.directory.find(work.account) if work.account else None
    uploaders = upload.students or ((account,) if account else ())
    student = _student(work, upload, uploaders, claimed, issued)

    doubts = [*work.doubts, *_paper_doubts(work, issued)]
    if student is None:
        doubts.append(_unmatched(work, upload, uploaders, holder))
    elif holder and holder != student.id:
        whose = f"{owner.name} ({holder})" if owner else holder
        doubts.append(Doubt("other_paper", f"It answers paper {code}, which is for {whose}."))
    else:
        # On their own paper and under their own name, an id that is nobody's is just a slip.
        vouched = student is owner and student in uploaders
        for typed, named in stated.items():
            if named is not student and (named or not vouched):
                doubts.append(Doubt("other_id", f"It gives the id {typed}, not {student.id}."))
    if student and not (holder or upload.students) and (clash := _clash(work, student, issued)):
        message = f"It gives the name {work.name[:80]}, which is {clash}'s, not {student.id}'s."
        doubts.append(Doubt("other_name", message))
    if work.untouched:
        doubts.append(_UNTOUCHED)
    # Unless the LMS says whose it is, its place in order must not displace someone's work.
    sure = len(upload.students) == 1
    return Submission(
        source=work.source,
        student=student.id if student else None,
        code=code,
        responses=work.responses,
        doubts=tuple(doubts),
        sent=upload.sent if upload.handed_in else work.sent,
        unread_time=upload.unread_time if upload.handed_in else work.unread_time,
        late=upload.late,
        serial=(upload.serial if sure else None) if upload.handed_in else work.serial,
        pages=work.pages,
        digest=work.digest,
        scan_info=work.scan_info,
    )


def _stated(typed: str, issued: IssuedPapers) -> Student | None:
    """The student with this id, which may have their name beside it."""
    if student := issued.directory.find(typed):
        return student
    found = (issued.directory.with_id(word.strip("(),.;")) for word in typed.split()[:8])
    return only(list(set(filter(None, found))))


def _clash(work: Work, student: Student, issued: IssuedPapers) -> str:
    """The classmates whom its name fits, unless it may be this student's, in part or in full."""
    words = _words(work.name)
    if not words or words <= _words(student.name):
        return ""
    named = issued.directory.named(work.name) or [
        each for each in issued.students if words <= _words(each.name)
    ]
    return "" if student in named else " or ".join(each.id for each in named[:3])


@lru_cache(20_000)
def _words(name: str) -> frozenset[str]:
    return frozenset(filter(None, map(plain, re.split(r"[\s,-]+", name))))


def _student(
    work: Work,
    upload: Upload,
    uploaders: tuple[Student, ...],
    claimed: list[Student],
    issued: IssuedPapers,
) -> Student | None:
    if len(uploaders) == 1:
        return uploaders[0]
    if uploaders or upload.stranger:
        return next((student for student in claimed if student in uploaders), None)
    if claimed:
        return claimed[0]
    return only(issued.directory.named(work.name)) or (None if work.ids else upload.guess)


def _unmatched(
    work: Work, upload: Upload, uploaders: tuple[Student, ...], holder: str | None
) -> Doubt:
    if uploaders:
        ids = " or ".join(student.id for student in uploaders)
        return Doubt(
            "unmatched", f"It was handed in by one of several namesakes, or a group: {ids}."
        )
    given = upload.stranger or next(iter(work.ids), "") or holder or work.account or work.name
    if not given:
        return Doubt("unmatched", "Nothing in it or in its name says whose it is.")
    return Doubt("unmatched", f"No single student on the roster goes by {given[:80]!r}.")


def _paper_doubts(work: Work, issued: IssuedPapers) -> Iterator[Doubt]:
    ours = [code for code in work.codes if code in issued.papers]
    if len(ours) > 1:
        yield Doubt("several_papers", f"It names more than one paper: {', '.join(ours[:5])}.")
    elif ours and issued.papers[ours[0]].series == "pool":
        better = better_paper(ours[0], work.responses, issued.pool)
        if better:
            yield Doubt("several_papers", f"Its answers fit paper {better} better.")
    for code in [code for code in work.codes if code not in issued.papers][:1]:
        if quiz := issued.other_quizzes.get(code):
            yield Doubt("other_quiz", f"Paper {code} belongs to {quiz}, not to {issued.quiz}.")
        elif codes := issued.versions.get(code):
            yield Doubt("unknown_paper", f"Version {code} was redrawn: {' or '.join(codes)}.")
        else:
            yield Doubt("unknown_paper", f"No paper of {issued.quiz} has the code {code[:20]}.")
