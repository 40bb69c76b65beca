"""One student's sheet: their marks, status and score."""

from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import partial

from quizgen.grading.marks.best_tries import mark_best_tries
from quizgen.grading.marks.lateness import late_share
from quizgen.grading.marks.recorded_verdicts import Verdicts
from quizgen.grading.marks.verdicts import mark_paper
from quizgen.grading.work.attempts import CountedWork, work_of
from quizgen.grading.work.history import History, StudentHistory
from quizgen.grading.work.page_owners import ID_DOUBTS
from quizgen.grading.work.regrade_requests import with_requests
from quizgen.grading.work.scanned_pages import scanned
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import Paper
from quizgen.model.student import Student
from quizgen.model.submission import Doubt, Response

_ADDED = Doubt("added_later", "An amendment added this part, so the student may not have seen it.")
_PILE = 100


def sheets_of(
    students: Sequence[Student],
    history: History,
    papers: Mapping[str, Paper],
    rule: LateRule,
    verdicts: Verdicts,
) -> Iterator[Sheet]:
    """In no set order. A pile of papers is marked a part at a time, as a person would mark it.

    The checker is a sixth quicker on a run of like answers, whose code stays in the processor.
    """
    for start in range(0, len(students), _PILE):
        some = students[start : start + _PILE]
        pile = deque(_marking(each, history, papers, rule, verdicts) for each in some)
        while pile:
            try:
                next(pile[0])
                pile.rotate(-1)
            except StopIteration as done:
                pile.popleft()
                yield done.value


def _marking(
    student: Student,
    history: History,
    papers: Mapping[str, Paper],
    rule: LateRule,
    verdicts: Verdicts,
) -> Generator[None, None, Sheet]:
    """Pauses after each part."""
    own_history = history.by_student[student.id]
    work = work_of(own_history, history.shared)
    manual = {
        (e.value.slot, e.value.part): e for e in own_history.marks if e.value.code == work.code
    }
    marked = any(e.value.settles for e in manual.values())
    makeup = work.code is not None and history.issues[work.code].series == "makeup"
    sat = (makeup and (work.attempts or marked)) or _may_be_a_makeup(own_history, work)
    excused = own_history.excusal is not None and not sat
    doubted = (
        a.submission for a in own_history.attempts if a.submission.doubts and not a.withdrawn
    )
    in_doubt = tuple(page for submission in doubted for page in submission.pages)

    if excused or work.code is None or not (work.attempts or marked):
        issues = own_history.papers or history.shared
        code = work.code or (issues[-1].code if own_history.papers else None)
        return Sheet(
            student=student,
            status="excused" if excused else "review" if work.doubts else "missing",
            code=code,
            doubts=() if excused else work.doubts,
            max_score=_worth(papers[code or issues[-1].code], history) if issues else 0.0,
            pages=in_doubt,
        )

    paper = papers[work.code]
    work, pages, missing = scanned(work, paper)
    decisions, by_pen = history.class_decisions, not work.attempts
    marker = partial(mark_paper, student.id, class_decisions=decisions, verdicts=verdicts)
    marks: tuple[Mark, ...] = ()
    for mark in mark_best_tries(
        paper,
        {**_never_seen(paper, work), **work.responses},
        by_checker=partial(marker, manual={}, by_pen=False),
        in_full=partial(marker, manual=manual, by_pen=by_pen),
    ):
        marks += (mark,)
        yield
    # A person who has scored every part since the last file came has seen what there is to see.
    since = max((each.number for each in own_history.attempts), default=0)
    scored = {key for key, e in manual.items() if e.number > since and e.value.score is not None}
    seen = scored >= {(mark.slot, mark.part) for mark in marks}
    doubts = [doubt for doubt in work.doubts if not seen or doubt.reason in ID_DOUBTS]
    stray = _stray_labels(paper, work.responses)
    if stray and not all(mark.manual or mark.answer for mark in marks):
        message = f"There is an answer to {', '.join(stray)}, which this paper does not have."
        doubts.append(Doubt("unknown_part", f"{message} Mark its blank parts to settle this."))

    # A make-up has no due date unless the student is given one.
    drawn = history.issues[paper.code].after if makeup else 0
    extension = own_history.extension(since=drawn)
    last_mark = max((e.number for e in manual.values() if e.value.settles), default=0)
    unread = [
        each
        for each in own_history.attempts
        if drawn < each.number < last_mark and not (each.withdrawn or each.submission.responses)
    ]
    share = 0.0 if makeup and not extension else late_share(rule, extension, work.decisive, unread)
    if isinstance(share, Doubt):
        doubts.append(share)
        share = 0.0
    # While a regrade is awaited, the part keeps its points in the total.
    earned = sum(mark.score or 0.0 for mark in marks)
    marks = with_requests(marks, own_history, paper.code)
    return Sheet(
        student=student,
        status="review" if doubts or any(mark.open for mark in marks) else "graded",
        code=work.code,
        marks=marks,
        doubts=tuple(doubts),
        score=round(earned * (1 - share), 9),
        max_score=_worth(paper, history),
        penalty=round(earned * share, 9),
        pages=tuple(dict.fromkeys(pages + in_doubt)),
        missing_pages=missing,
    )


def _may_be_a_makeup(own_history: StudentHistory, work: CountedWork) -> bool:
    """Whether work that is in doubt came after a make-up was drawn."""
    drawn = [issue.after for issue in own_history.papers if issue.series == "makeup"]
    others = {issue.code for issue in own_history.papers if issue.series != "makeup"}
    return bool(drawn and work.doubts) and any(
        each.number > drawn[0] and not each.withdrawn and each.submission.code not in others
        for each in own_history.attempts
    )


def _never_seen(paper: Paper, work: CountedWork) -> dict[str, Response]:
    """A part that the student could not have answered is no blank."""
    last = max((attempt.number for attempt in work.attempts), default=0)
    return {
        label: Response(label, "", _ADDED)
        for label, since in paper.added.items()
        if 0 < last <= since
    }


def _worth(paper: Paper, history: History) -> float:
    voids = history.class_decisions.voids
    dropped = {where for where, void in voids.items() if not void.full_credit}
    counted = (part for variant, part in paper.parts() if (variant.slot, part.name) not in dropped)
    return round(sum(part.points for part in counted), 9)


def _stray_labels(paper: Paper, responses: Mapping[str, Response]) -> list[str]:
    """Labels that were answered, but never stood on this paper."""
    known = paper.labels
    return [label for label, each in responses.items() if not (each.blank or label in known)]
