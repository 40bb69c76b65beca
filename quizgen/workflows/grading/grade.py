"""Grade a quiz: record what was handed in, then write the results from the records."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.course.records import ENROLMENTS, SUBMISSIONS
from quizgen.exchange.results.files import Results, write_results
from quizgen.grading.resubmissions import arrivals
from quizgen.grading.state import QuizState, enrol, quiz_state
from quizgen.model.progress import Progress, silent
from quizgen.model.submission import Submission

_EXCUSED = "kept, but its student is excused; `quizgen excuse --undo` makes it count"
_OUTDATED = "graded before; a later attempt counts, unless you `quizgen withdraw` that"


def grade(
    course: Course,
    quiz: QuizName,
    *paths: str | Path,
    roster: Sequence[str | Path] = (),
    progress: Progress = silent,
) -> Results:
    """Add these files, folders and zips to what was graded before.

    `roster` names further files that give the students other identities, such as a Moodle
    worksheet.
    """
    from quizgen.grading.reading import issued_papers
    from quizgen.submissions import read_submissions

    state, records = quiz_state(course, quiz), course.records
    quiz_id = state.quiz.id
    if roster:
        recorded = records.latest(quiz_id, ENROLMENTS)
        own = recorded.files if recorded and recorded.files else course.roster_files
        enrol(course, state.quiz, list(dict.fromkeys(Path(f).resolve() for f in (*own, *roster))))
        state = quiz_state(course, state.quiz)

    found = list(read_submissions([Path(path) for path in paths], issued_papers(state), progress))
    read = [each for each in found if isinstance(each, Submission)]
    with records.transaction():
        history = quiz_state(course, state.quiz).history
        new, repeated, outdated = arrivals(read, records.entries(quiz_id, SUBMISSIONS), history)
        state.remember_class()
        records.add(quiz_id, SUBMISSIONS, new)
    skipped = [(each.source, each.why) for each in found if not isinstance(each, Submission)]
    skipped += ((each.source, _OUTDATED) for each in outdated)
    results = write_results(state, progress)
    excused = {sheet.student.id for sheet in results.sheets if sheet.status == "excused"}
    skipped += ((each.source, _EXCUSED) for each in new if each.student in excused)
    notes = tuple(_notes(state, [Path(path) for path in paths]))
    return replace(results, added=len(new), repeated=repeated, skipped=tuple(skipped), notes=notes)


def _notes(state: QuizState, paths: Sequence[Path]) -> Iterator[str]:
    """Ways in which these marks may not be the ones that the instructor has in mind."""
    from quizgen.course.plan import edited_since

    name = state.quiz.name
    if edited := edited_since(state.edition, state.quiz, state.course.bank()):
        yield (
            f"Graded by the keys as issued, though {' and '.join(edited)} changed since. "
            f"`quizgen amend {name}` applies the change."
        )
    if any(path.resolve().is_relative_to((state.folder / "keys").resolve()) for path in paths):
        yield "These keys now count as the students' own work, until you `quizgen withdraw` them."
