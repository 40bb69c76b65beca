"""Send marks on: into an LMS's gradebook file, or into a table for the term."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from quizgen.course.folder import Course, QuizName
from quizgen.course.output_paths import output_file, same_file
from quizgen.course.quizzes.quiz import Quiz, QuizFile
from quizgen.course.storage.records import EDITIONS, RULES
from quizgen.course.students.directory import respelled
from quizgen.exchange.gradebooks.filling import fill
from quizgen.exchange.gradebooks.scores import QuizScores, by_holder, listed
from quizgen.exchange.gradebooks.term import term_rows
from quizgen.grading.intake.lms_uploads import uploads_of
from quizgen.grading.site_work import take_in_site_work
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.late_rule import LateRule
from quizgen.model.progress import Progress, silent
from quizgen.tables.spreadsheet import spreadsheet_bytes
from quizgen.workflows.grading.deciding import by_current_rules


@dataclass(frozen=True)
class Exported:
    path: Path
    filled: dict[str, int]
    """How many students have a grade, by column."""
    notes: tuple[str, ...]


class WouldReplace(QuizgenError):
    """The LMS's file has grades that differ from ours, which someone may have given there."""

    def __init__(self, source: str, lines: Sequence[str]) -> None:
        self.grades = "\n  ".join([f"This would replace grades that {source} has:", *lines])
        super().__init__(f"{self.grades}\nNothing was written. To replace them, add --yes.")


def gradebook(
    course: Course,
    *quizzes: QuizName,
    out: str | Path,
    into: str | Path | None = None,
    column: str | None = None,
    out_of: float | None = None,
    missing_as_zero: bool = False,
    drop_lowest: int = 0,
    keep: Sequence[QuizName] = (),
    force: bool = False,
    skip_open: bool = False,
    yes: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write the scores of these quizzes, or else of all that are built.

    `into` is a file from an LMS, of which `out` becomes a filled copy. `out_of` is its column's
    maximum, if it states none. `keep` names quizzes that `drop_lowest` spares.
    Open reviews are an error, unless `force` gives those students their
    points so far or `skip_open` gives them no grade. So is a different grade in the LMS's file,
    unless `yes` lets ours replace it.
    """
    if into and (drop_lowest or keep):
        raise QuizgenError("An LMS drops scores by its own rules, so leave out --drop-lowest.")
    if column and not into:
        raise QuizgenError("--column names a column of an LMS's file. Give that with --into.")
    if out_of is not None and not (into and 0 < out_of < 1e9):
        raise QuizgenError("--out-of is the maximum, above 0, of a column in the file of --into.")
    target = output_file(
        course, out, "gradebook", replaceable=lambda f: same_file(f.path, Path(into or ""))
    )
    path = target.path
    found: list[QuizScores] = []
    pending: list[str] = []
    take_in_site_work(course)
    built, notes = _built(course, quizzes)
    for state in (by_current_rules(quiz_state(course, quiz), progress) for quiz in built):
        held = by_holder(state.sheets(progress), state.enrolled)
        sheets = list(held.values())
        known = (student for each in found for student in each.scores)
        students = respelled(list(held), known)
        scores = {
            student.id: replace(sheet, student=student, marks=())
            for student, sheet in zip(students, sheets, strict=True)
        }
        timing, so_far = state.timing, force and not skip_open
        open_for = set(timing.still_sitting())
        sitting = {
            new.id
            for new, sheet in zip(students, sheets, strict=True)
            if sheet.student.id in open_for
        }
        uploads = {
            new.id: uploads_of(state, sheet.student.id)
            for new, sheet in zip(students, sheets, strict=True)
            if into
        }
        found.append(
            QuizScores(state.quiz, scores, missing_as_zero, so_far, timing.over, sitting, uploads)
        )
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
        result = fill(data, source, wanted, column=column, named=bool(quizzes), out_of=out_of)
        if result.replaced and not yes:
            raise WouldReplace(source, result.replaced)
        content, filled = result.content, result.filled
        notes += result.notes
    else:
        spared = {course.quiz(each).name for each in keep}
        content = spreadsheet_bytes(term_rows(found, drop_lowest, spared), path)
        filled = {q.quiz.name: sum(q.share(s) is not None for s in q.scores) for q in found}
    missing = sum(each.missed(student) for each in found for student in each.scores)
    if missing and not missing_as_zero:
        fate = "left as they were" if into else "empty, and count as 0 in the percent"
        notes.append(f"Missing results ({missing:,}) are {fate}. --missing zero writes them as 0.")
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
    if not built:
        raise QuizgenError(f"{course.root}: no quiz has been built here. Run `quizgen build`.")
    gone = [each for each, quiz in built.items() if not quiz and course.records.has_marks(each)]
    built |= {each: _as_recorded(course, each) for each in gone}
    notes = [
        f"No quiz file is called '{each}' any more, so it counts as it was recorded. If you "
        f'renamed its file, put `id = "{each}"` at the top of it.'
        for each in gone
    ]
    if found := sorted(filter(None, built.values()), key=lambda quiz: quiz.path.name):
        return found, notes
    raise QuizgenError(
        f"{course.root}: no quiz that was built still has its file. If you renamed one, set `id` "
        "in it to its former name."
    )


def _as_recorded(course: Course, quiz: str) -> Quiz:
    """All that its scores need of a quiz whose file is gone."""
    edition = course.records.entries(quiz, EDITIONS)[-1].value
    rules = course.records.latest(quiz, RULES)
    file = QuizFile(id=quiz, title=edition.heading.title, weight=rules.weight if rules else 1)
    return Quiz(course.root / edition.file, file, rules.late if rules else LateRule())


def _open_reviews(state: QuizState) -> Iterator[str]:
    if students := [sheet.student.id for sheet in state.sheets() if sheet.status == "review"]:
        yield f"{state.quiz.name}, in review: {listed(students)}"
    if files := [attempt.submission.source for attempt in state.history.unmatched]:
        yield f"{state.quiz.name}, unmatched: {listed(files)}"
