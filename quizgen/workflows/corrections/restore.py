"""Put a copy of the records in place, or go on with older ones on purpose."""

import logging
import shutil
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from quizgen.course.folder import RECORDS_FILE, Course
from quizgen.course.output_paths import same_file
from quizgen.course.storage import backups
from quizgen.course.storage.identity import id_of_copy
from quizgen.course.storage.last_record import note_last
from quizgen.exchange.results.files import write_results
from quizgen.grading.marks.last_results import differences, written_rows
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError


def restore(course: Course, file: str | Path) -> list[Path]:
    """Make these the course's records. Returns where those that they replace are kept.

    `file` may be `records.sqlite` itself, or the folder of another copy of the course.
    """
    records, source = course.root / RECORDS_FILE, course.records_in(file)
    course.close()
    course_id = course.stated_id()
    if (found := id_of_copy(source)) != (course_id or found):
        raise QuizgenError(
            f"these are another course's records: their id is {found}, and course.toml has "
            f"{course_id}. Nothing was changed.",
            source,
        )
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
        Path(f"{records}-journal").unlink(missing_ok=True)
        draft.replace(records)
    finally:
        draft.unlink(missing_ok=True)
    with closing(backups.connect(records)) as restored:
        note_last(records, restored)
    course.records.protect()
    for quiz in course.quiz_files:
        # A quiz that these records do not have, or whose file is damaged, keeps its results.
        with suppress(QuizgenError):
            _rewrite_results(quiz_state(course, quiz))
    return kept


def _rewrite_results(state: QuizState) -> None:
    """The results so far may be the only trace of marks that these records lack."""
    folder, name = state.folder / "grades", state.quiz.name
    if not (grades := written_rows(folder / "grades.csv")):
        return
    if moved := list(differences(grades, state.sheets())):
        aside = state.course.root / backups.FOLDER / f"results-{datetime.now():%Y%m%d-%H%M%S-%f}"
        shutil.copytree(folder, aside / name, ignore=shutil.ignore_patterns("feedback"))
        head = f"{name}: these marks differ from the last results, which are kept in {aside}:"
        logging.getLogger(__name__).warning("\n".join([head, *moved]))
    write_results(state)
