"""The long work that the desk starts, and what it says when each is done."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

import quizgen
from quizgen.course.folder import Course
from quizgen.course.storage.records import EDITIONS
from quizgen.grading.decisions.actions import Pending, Request
from quizgen.grading.decisions.conflicts import Conflict
from quizgen.grading.intake.batches import plan, read_files
from quizgen.grading.state import quiz_state
from quizgen.model.delivery import Mailing
from quizgen.model.progress import Progress
from quizgen.render.class_files import OUTPUTS
from quizgen.submissions.lms_names import Lms
from quizgen.web.desk.jobs import Outcome
from quizgen.workflows.building.build import Drawing, draw
from quizgen.workflows.building.paper_files import print_papers

SITE_IS_OPEN = "Open"


def build(quiz: Path, how: Drawing, asked: Request, course: Course, bar: Progress) -> Outcome:
    found, action = course.quiz(quiz), 0
    with course.records.transaction():
        last = course.records.entries(found.id, EDITIONS)[-1:]
        if how.redraw and asked.since and any(each.number > asked.since for each in last):
            raise Conflict("Nothing was drawn: the papers were amended or redrawn meanwhile.")
        pending = Pending(course.records, found.id, asked)
        _, holders = draw(course, found, how, bar)
        if pending.papers:
            count = sum(map(len, holders.values()))
            words = f"Drew {count:,} {'new ' * how.redraw}paper{'s' * (count > 1)}"
            words += " for the class notebook." if how.class_notebook else "."
            action = pending.done(words).number
    built = quizgen.build(course, quiz, as_recorded=how.as_recorded, progress=bar)
    words = f"The papers are ready for a class of {built.students:,}. {built.length}"
    return Outcome(words, built.notes, action=action)


def reprint(quiz: Path, action: int, course: Course, bar: Progress) -> Outcome:
    """Bring the files into line with the records after this action, and draw nothing."""
    notes = print_papers(quiz_state(course, quiz), OUTPUTS, bar)
    return Outcome("The files to hand out are up to date.", notes, action=action, brief=not notes)


def export(quiz: Path, to: str, out: Path, course: Course, bar: Progress) -> Outcome:
    done = quizgen.export(course, quiz, to=to, out=out, progress=bar)
    return Outcome(f"The file holds {done.questions:,} questions.", done.notes, done.path)


def read(quiz: Path, files: Sequence[Path], course: Course, bar: Progress) -> Outcome:
    state = quiz_state(course, quiz)
    intake = plan(state, read_files(state, files, progress=bar), bar).in_totals()
    return Outcome(
        files[0].name + (f" and {len(files) - 1} more" if files[1:] else ""), intake=intake
    )


def feedback(quiz: Path, out: Path, course: Course, bar: Progress) -> Outcome:
    files = quizgen.feedback(course, quiz, progress=bar)
    out.parent.mkdir(parents=True, exist_ok=True)
    pack(out, files, files[0].parent)
    return Outcome(f"The zip holds a PDF for each student with marks ({len(files):,}).", file=out)


def feedback_zip(
    quiz: Path, lms: Lms, worksheet: Path | None, course: Course, bar: Progress
) -> Outcome:
    done = quizgen.feedback_zip(course, quiz, lms, worksheet=worksheet, progress=bar)
    left_out = (f"Left out: {who.name or who.id}: {why}" for who, why in done.left_out)
    words = f"The zip reaches {len(done.students):,} of the class. Upload it to {lms.title()}."
    return Outcome(words, [*done.notes, *left_out], done.path)


def mail(
    quiz: Path,
    what: Mailing,
    students: list[str],
    password: str,
    asked: Request,
    course: Course,
    bar: Progress,
) -> Outcome:
    sent = quizgen.send(
        course, quiz, what, students=students, password=password, dry_run=False, progress=bar
    )
    counts = Counter(letter.status for letter in sent.letters)
    words = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    if counts["sent"]:
        gone = f"Mailed the {what.replace('-', ' ')} to {counts['sent']:,} of the class."
        _note_gone(course, quiz, asked, gone)
    unsent = (e for e in sent.letters if e.status in ("held", "refused", "doubtful"))
    notes = [f"{e.student.name or e.student.id}: {e.status}: {e.detail}" for e in unsent]
    return Outcome(f"Letters: {words}. {sent.stopped}", notes, failed=bool(sent.stopped))


def scores(quiz: Path, asked: Request, course: Course, bar: Progress) -> Outcome:
    from quizgen.workflows.online import lms

    status = lms.status(course, quiz, send=True)
    words = f"Sent {status.arrived:,} score{'s' * (status.arrived != 1)} to the LMS."
    if status.arrived:
        _note_gone(course, quiz, asked, words)
    owed = [cell for cell in status.cells if cell.owed]
    return Outcome(words, list({cell.status: 0 for cell in owed}), failed=bool(owed))


def _note_gone(course: Course, quiz: Path, asked: Request, words: str) -> None:
    pending = Pending(course.records, course.quiz(quiz).id, asked)
    pending.done(f"{words} That cannot be called back.", final=True)


def pack(target: Path | IO[bytes], files: Iterable[Path], folder: Path) -> None:
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
        for file in files:
            archive.write(file, file.relative_to(folder))
