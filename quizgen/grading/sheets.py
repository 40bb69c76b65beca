"""One student's sheet: their marks, status and score."""

from collections.abc import Mapping

from quizgen.course.quiz import LateRule
from quizgen.grading.attempts import work_of
from quizgen.grading.history import History
from quizgen.grading.lateness import late_share
from quizgen.grading.scanned import scanned
from quizgen.model.marks import Sheet
from quizgen.model.paper import Paper
from quizgen.model.student import Student
from quizgen.model.submission import Doubt, Response


def sheet_of(
    student: Student, history: History, papers: Mapping[str, Paper], rule: LateRule
) -> Sheet:
    # The checker is slow to import, and sheets are often all in the cache.
    from quizgen.grading.marking import mark_paper

    dossier = history.dossiers[student.id]
    work = work_of(dossier, history.shared)
    manual = {(e.value.slot, e.value.part): e for e in dossier.marks if e.value.code == work.code}
    marked = any(e.value.score is not None or e.value.retyped for e in manual.values())
    makeup = work.code is not None and history.issues[work.code].series == "makeup"
    excused = dossier.excusal is not None and not (makeup and (work.attempts or marked))
    doubted = (a.submission for a in dossier.attempts if a.submission.doubts and not a.withdrawn)
    in_doubt = tuple(page for submission in doubted for page in submission.pages)

    if excused or work.code is None or not (work.attempts or marked):
        issues = dossier.papers or history.shared
        code = work.code or (issues[-1].code if dossier.papers else None)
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
    marks = tuple(
        mark_paper(
            student.id, paper, work.responses, manual, history.rulings, by_pen=not work.attempts
        )
    )
    # A person who has scored every part since the last file came has seen what there is to see.
    since = max((each.number for each in dossier.attempts), default=0)
    scored = {key for key, e in manual.items() if e.number > since and e.value.score is not None}
    doubts = [] if scored >= {(mark.slot, mark.part) for mark in marks} else list(work.doubts)
    stray = _stray_labels(paper, work.responses)
    if stray and not all(mark.manual or mark.answer for mark in marks):
        message = f"There is an answer to {', '.join(stray)}, which this paper does not have."
        doubts.append(Doubt("unknown_part", f"{message} Mark its blank parts to settle this."))

    # A make-up has no due date unless the student is given one.
    timed = [] if makeup and not dossier.extension else [each.submission for each in work.decisive]
    share = late_share(rule, dossier.extension, timed)
    if isinstance(share, Doubt):
        doubts.append(share)
        share = 0.0
    earned = sum(mark.score or 0.0 for mark in marks)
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


def _worth(paper: Paper, history: History) -> float:
    voids = history.rulings.voids
    dropped = {where for where, void in voids.items() if not void.full_credit}
    counted = (item for variant, item in paper.items() if (variant.slot, item.name) not in dropped)
    return round(sum(item.points for item in counted), 9)


def _stray_labels(paper: Paper, responses: Mapping[str, Response]) -> list[str]:
    """Labels that were answered, but never stood on this paper."""
    variants = *paper.variants, *paper.retired
    known = {item.label for variant in variants for item in (*variant.items, *variant.retired)}
    return [label for label, each in responses.items() if not (each.blank or label in known)]
