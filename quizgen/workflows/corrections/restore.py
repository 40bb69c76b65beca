"""Put a copy of the records in place, or go on with older ones on purpose."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

from quizgen.course import backups
from quizgen.course.folder import RECORDS_FILE, Course
from quizgen.course.identity import id_of_copy
from quizgen.course.last_record import note_last
from quizgen.course.output_paths import same_file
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
    return kept
