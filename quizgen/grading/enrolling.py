"""Who is in a quiz's class. Only taking a student off the course's own roster drops them."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from quizgen.course.folder import Course
from quizgen.course.quizzes.quiz import Quiz
from quizgen.course.storage.records import ENROLMENTS
from quizgen.grading.state import quiz_state, roster_for
from quizgen.model.edition import Enrolment
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student


def enrol(course: Course, quiz: Quiz, files: Sequence[Path]) -> None:
    """Record the class: the course's roster or these files, and whoever an earlier file added."""
    past = [entry.value for entry in course.records.entries(quiz.id, ENROLMENTS)]
    last = past[-1] if past else Enrolment(())
    # A file that was named once need not be kept.
    files = [file for file in files if file.is_file() or str(file) not in last.files]
    for file in files or course.roster_files:
        if not file.is_file():
            raise QuizgenError(
                f"{file}: there is no such roster. Save a table with the columns id and name "
                "there, or name your roster with --roster."
            )
    named, own = (tuple(str(f.resolve()) for f in each) for each in (files, course.roster_files))
    listed = {each.id: each for each in roster_for(course, quiz, files or course.roster_files)}
    if named in ((), own):
        ever_own = {each.id for roll in past if not roll.files for each in roll.students}
        ever_own |= listed.keys()
        added = [each for each in last.students if each.id not in ever_own]
        enrolment = Enrolment((*listed.values(), *added), last.files if added else ())
    elif past:
        before = tuple(quiz_state(course, quiz).enrolled)
        students = (*(_updated(s, listed.pop(s.id, s)) for s in before), *listed.values())
        if students == before:
            return
        enrolment = Enrolment(students, tuple(dict.fromkeys((*(last.files or own), *named))))
    else:
        enrolment = Enrolment(tuple(listed.values()), named)
    if enrolment != last:
        course.records.add(quiz.id, ENROLMENTS, [enrolment])


def _updated(known: Student, listed: Student) -> Student:
    """A file that lacks a column takes nothing away."""
    return replace(known, **{name: value for name, value in asdict(listed).items() if value})
