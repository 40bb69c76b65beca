"""Put a copy of the records in place, or go on with older ones on purpose."""

import logging
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from quizgen.course.folder import RECORDS_FILE, Course
from quizgen.course.output_paths import same_file
from quizgen.course.storage import backups
from quizgen.course.storage.identity import id_of_copy
from quizgen.course.storage.last_record import holds, last_noted, note_last
from quizgen.course.storage.records import DECISIONS, SUBMISSIONS, Records
from quizgen.exchange.results.files import write_results
from quizgen.exchange.review.copies import opened_copy, take_mail_log
from quizgen.grading.marks.last_results import differences, written_rows
from quizgen.grading.marks.markbook import SAVED_SHEETS
from quizgen.grading.site_work import take_in_site_work
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError


class Holding(NamedTuple):
    """How much a copy has of one quiz."""

    quiz: str
    papers: int
    submissions: int
    decisions: int


@dataclass(frozen=True)
class Restorable:
    """What putting one copy in place would give."""

    last_change: str
    """Empty if nothing was ever recorded in it."""
    complete: bool | None
    """Whether it has all that was last recorded here, if that is known."""
    holdings: list[Holding]
    differences: dict[str, list[str]]
    """By quiz, the marks that differ from the last results."""
    lacking: list[str]
    """The quizzes that have files to hand out, and of which it has no papers."""


def look_into(course: Course, source: Path) -> Restorable:
    """Nothing changes, either in the course or in the copy."""
    _require_own(course, source)
    last = last_noted(course.root / RECORDS_FILE)
    with closing(backups.connect(source)) as file:
        complete = None if last is None else holds(file, last)
    with TemporaryDirectory() as scratch, Course(course.root) as trial:
        backups.copy_records(source, Path(scratch, RECORDS_FILE))
        records = trial.records = Records(Path(scratch, RECORDS_FILE))
        ((last_change,),) = records.run("SELECT coalesce(max(at), '') FROM entries")
        holdings = [
            Holding(
                quiz,
                len(records.papers(quiz)),
                len(records.entries(quiz, SUBMISSIONS)),
                len(records.entries(quiz, DECISIONS)),
            )
            for quiz in records.quizzes()
        ]
        differing, lacking = {}, []
        for path in course.quiz_files:
            with suppress(QuizgenError):
                quiz = trial.quiz(path)
                if not trial.edition(quiz) and (trial.output(quiz) / "students").is_dir():
                    lacking.append(quiz.name)
                elif moved := _differing(quiz_state(trial, quiz)):
                    differing[quiz.name] = moved
    return Restorable(last_change, complete, holdings, differing, lacking)


def restore(course: Course, file: str | Path) -> list[Path]:
    """Make these the course's records. Returns where those that they replace are kept.

    `file` may be `records.sqlite` itself, or the folder of another copy of the course.
    """
    records, source = course.root / RECORDS_FILE, course.records_in(file)
    course.close()
    _require_own(course, source)
    draft = records.with_name(f"{RECORDS_FILE}.restored")
    latest = course.root / backups.FOLDER / backups.LATEST
    kept = []
    try:
        draft.unlink(missing_ok=True)
        backups.copy_records(source, draft)
        for path in (records, latest):
            if path.is_file() and not same_file(path, source):
                kept.append(backups.dated_name(records, datetime.now(), "replaced"))
                # A journal left behind would be played into the file that takes this name.
                for end in ("", "-journal"):
                    if (part := Path(f"{path}{end}")).exists():
                        part.replace(f"{kept[-1]}{end}")
        # Another copy may have the same entries and answers, with other times and verdicts.
        for sheets in course.root.glob(f"build/*/{SAVED_SHEETS}"):
            sheets.unlink()
        Path(f"{records}-journal").unlink(missing_ok=True)
        draft.replace(records)
    finally:
        draft.unlink(missing_ok=True)
    with closing(backups.connect(records)) as restored:
        note_last(records, restored)
    course.records.protect()
    for path in kept:
        # What was replaced may be damaged.
        with suppress(QuizgenError, sqlite3.Error), opened_copy(course, path) as replaced:
            take_mail_log(course.records, replaced)
    take_in_site_work(course, restored=True)
    for quiz in course.quiz_files:
        # A quiz that these records do not have, or whose file is damaged, keeps its results.
        with suppress(QuizgenError):
            _rewrite_results(quiz_state(course, quiz))
    return kept


def _require_own(course: Course, source: Path) -> None:
    course_id = course.stated_id()
    if (found := id_of_copy(source)) != (course_id or found):
        raise QuizgenError(
            f"these are another course's records: their id is {found}, and course.toml has "
            f"{course_id}. Nothing was changed.",
            source,
        )


def _differing(state: QuizState) -> list[str]:
    grades = written_rows(state.folder / "grades" / "grades.csv")
    state.memory.sheets.clear()  # They were added up from other records.
    return list(differences(grades, state.sheets())) if grades else []


def _rewrite_results(state: QuizState) -> None:
    """The results so far may be the only trace of marks that these records lack."""
    folder, name = state.folder / "grades", state.quiz.name
    if not written_rows(folder / "grades.csv"):
        return
    if moved := _differing(state):
        aside = state.course.root / backups.FOLDER / f"results-{datetime.now():%Y%m%d-%H%M%S-%f}"
        shutil.copytree(folder, aside / name, ignore=shutil.ignore_patterns("feedback"))
        head = f"{name}: these marks differ from the last results, which are kept in {aside}:"
        logging.getLogger(__name__).warning("\n".join([head, *moved]))
    write_results(state)
