"""Send marks on: into an LMS's gradebook file, or into a table for the term."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from quizgen.course.directory import respelled
from quizgen.course.folder import Course, QuizName
from quizgen.course.output_paths import output_file, same_file
from quizgen.course.quiz import Quiz
from quizgen.course.records import DECISIONS, SUBMISSIONS, Records
from quizgen.exchange.gradebooks.filling import fill
from quizgen.exchange.gradebooks.scores import QuizScores, listed
from quizgen.exchange.gradebooks.term import term_rows
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.progress import Progress, silent
from quizgen.tables.spreadsheet import spreadsheet_bytes


@dataclass(frozen=True)
class Exported:
    path: Path
    filled: dict[str, int]
    """How many students have a grade, by column."""
    notes: tuple[str, ...]


def gradebook(
    course: Course,
    *quizzes: QuizName,
    out: str | Path,
    into: str | Path | None = None,
    column: str | None = None,
    missing_as_zero: bool = False,
    drop_lowest: int = 0,
    keep: Sequence[QuizName] = (),
    force: bool = False,
    skip_open: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write the scores of these quizzes, or else of all that are built.

    `into` is a file from an LMS, of which `out` becomes a filled copy. `keep` names quizzes that
    `drop_lowest` spares. Open reviews are an error, unless `force` gives those students their
    points so far or `skip_open` gives them no grade.
    """
    if into and (drop_lowest or keep):
        raise QuizgenError("An LMS drops scores by its own rules, so leave out --drop-lowest.")
    if column and not into:
        raise QuizgenError("--column names a column of an LMS's file. Give that with --into.")
    target = output_file(
        course, out, "gradebook", replaceable=lambda f: same_file(f.path, Path(into or ""))
    )
    path = target.path
    found: list[QuizScores] = []
    pending: list[str] = []
    built, notes = _built(course, quizzes)
    for state in (quiz_state(course, quiz) for quiz in built):
        sheets = state.sheets(progress)
        known = (student for each in found for student in each.scores)
        students = respelled([sheet.student for sheet in sheets], known)
        scores = {
            student.id: replace(sheet, student=student, marks=())
            for student, sheet in zip(students, sheets, strict=True)
        }
        found.append(QuizScores(state.quiz, scores, missing_as_zero, force and not skip_open))
        pending += _open_reviews(state)
    if pending and not (force or skip_open):
        raise QuizgenError(
            "\n  ".join(["Reviews are open, so nothing was written.", *pending])
            + "\nSettle them (`quizgen grade` lists them). Or add --skip-open to leave those "
            "students out, or --force to write their points so far."
        )
    notes += [f"{'Left out' if skip_open else 'NOT FINAL'}: {line}" for line in pending]
    notes += (f"Nobody has a score for {each.quiz.name} yet." for each in found if not each.sat)
    if into:
        data, source = Path(into).read_bytes(), Path(into).name
        if data.startswith(b"PK\x03\x04") != (path.suffix.lower() == ".xlsx"):
            raise QuizgenError(f"{path} will have the format of {source}, so end both names alike.")
        wanted = [each for each in found if each.sat or quizzes] or found
        result = fill(data, source, wanted, column=column, named=bool(quizzes))
        content, filled = result.content, result.filled
        notes += result.notes
    else:
        spared = {course.quiz(each).name for each in keep}
        content = spreadsheet_bytes(term_rows(found, drop_lowest, spared), path)
        filled = {q.quiz.name: sum(q.share(s) is not None for s in q.scores) for q in found}
    missing = sum(s.status == "missing" for each in found if each.sat for s in each.scores.values())
    if missing and not missing_as_zero:
        fate = "left as they were" if into else "empty, and left out of the percent"
        notes.append(f"Missing results ({missing:,}) are {fate}. --missing zero counts them as 0.")
    target.write(content)
    return Exported(path, filled, tuple(notes))


def _built(course: Course, names: Sequence[QuizName]) -> tuple[list[Quiz], list[str]]:
    """The named quizzes or else all that are built, and a note on each whose file is gone."""
    quizzes = {quiz.id: quiz for quiz in map(course.quiz, names or course.quiz_files)}
    if names:
        return list(quizzes.values()), []
    built = {
        each: course.built_from(each) or quizzes.get(each) for each in course.records.quizzes()
    }
    found = sorted(filter(None, built.values()), key=lambda quiz: quiz.path.name)
    if not built:
        raise QuizgenError(f"{course.root}: no quiz has been built here. Run `quizgen build`.")
    notes = [
        f"The marks of '{each}' are left out, since no quiz file has that name. If you renamed "
        f'its file, put `id = "{each}"` at the top of it.'
        for each, quiz in built.items()
        if quiz is None and (not found or _has_marks(course.records, each))
    ]
    if not found:
        raise QuizgenError("\n".join(notes))
    return found, notes


def _has_marks(records: Records, quiz: str) -> bool:
    return bool(records.entries(quiz, SUBMISSIONS) or records.entries(quiz, DECISIONS))


def _open_reviews(state: QuizState) -> Iterator[str]:
    if students := [sheet.student.id for sheet in state.sheets() if sheet.status == "review"]:
        yield f"{state.quiz.name}, in review: {listed(students)}"
    if files := [attempt.submission.source for attempt in state.history.unmatched]:
        yield f"{state.quiz.name}, unmatched: {listed(files)}"
