"""Bring a quiz's rules and verdicts into records that have none, as those of format 1 do.

Format 1 judged every answer anew at each run, so its only trace of a verdict is in the results
that it last wrote. Where today's checker disagrees with those, the old verdict is kept.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import ValidationError, convert
from msgspec.structs import replace

from quizgen.course.folder import Course
from quizgen.course.quizzes.quiz import Quiz
from quizgen.course.quizzes.slots import places_of
from quizgen.course.storage.records import DECISIONS, EDITIONS, KEPT, RULES, SUBMISSIONS
from quizgen.files import file_stem, write_file
from quizgen.grading.marks.last_results import Written, differences, said, written_rows
from quizgen.grading.marks.recorded_verdicts import Verdicts
from quizgen.grading.marks.sheets import sheets_of
from quizgen.grading.work.history import History
from quizgen.grading.work.late_rules import stated_rules
from quizgen.model.errors import QuizgenError
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Judgement, KeptVerdict, Mark, Sheet, format_points
from quizgen.model.student import Student

_log = logging.getLogger(__name__)
_NOT_THE_CHECKERS = "manual", "void", "answer_changed", "accepted"


def carry_over(course: Course, quiz: Quiz) -> None:
    """This quiz and all others at once, while their last results are still there."""
    records = course.records
    with records.transaction():
        quizzes = {quiz.id: quiz}
        for other in records.quizzes():
            if other != quiz.id and not records.entries(other, RULES):
                # A quiz whose file is gone or damaged has its turn when it is next used.
                with suppress(QuizgenError):
                    quizzes[other] = course.built_from(other) or course.quiz(other)
        for name, each in quizzes.items():
            if name == each.id and not records.entries(name, RULES):
                rules = stated_rules(course, each)
                records.add(name, RULES, [rules])
                _complete_places(course, each)
                if records.has_marks(name):
                    _tell(course, each, rules.late, list(_settle(course, each, rules.late)))


def _complete_places(course: Course, quiz: Quiz) -> None:
    """Format 1 did not say which problems set `points` or `title`. An unedited file still does."""
    from quizgen.course.quizzes.plan import QUIZ_FILE, edited_since

    edition = course.records.latest(quiz.id, EDITIONS)
    if edition and QUIZ_FILE not in edited_since(edition, quiz, course.bank()):
        places = places_of(quiz.file.problem, edition.places)
        if places != edition.places:
            course.records.add(quiz.id, EDITIONS, [replace(edition, places=places)])


def _settle(course: Course, quiz: Quiz, rule: LateRule) -> Iterator[str]:
    """Record every verdict, and say how they stand to the last results."""
    records, folder = course.records, course.output(quiz) / "grades"
    papers, submissions = records.papers(quiz.id), records.entries(quiz.id, SUBMISSIONS)
    history = History(papers.issues, submissions, records.entries(quiz.id, DECISIONS), rule)
    students = [Student(each, "") for each in history.by_student]
    if (course.root / "problem_bank" / "_kinds.py").exists():
        course.bank().load_kinds()

    def sheets(verdicts: Verdicts) -> list[Sheet]:
        found = {
            each.student: each for each in sheets_of(students, history, papers, rule, verdicts)
        }
        verdicts.save()
        return [found[each] for each in students]

    today = Verdicts(records, quiz.id)
    today.asked = {}
    answers = {
        (row["student_id"], row.get("part")): row for row in written_rows(folder / "answers.csv")
    }
    kept, lines = [], []
    for sheet in sheets(today):
        for mark in sheet.marks:
            place = sheet.student.id, mark.label
            if place in today.asked and (old := _old_verdict(answers.get(place), mark)):
                kept.append(KeptVerdict(today.asked[place], old))
                was, now = answers[place]["score"], format_points(mark.score)
                lines.append(f"  {' '.join(place)}: stays {said(was)}, not {said(now)}")
    records.add(quiz.id, KEPT, kept)
    if kept:
        yield (
            "Today's checker would mark these differently. They stand as they were, until you "
            f"run `quizgen regrade {quiz.name}`:"
        )
        yield from lines
    if not (grades := written_rows(folder / "grades.csv")):
        yield "No earlier results are left in build/, so today's checker has marked every answer."
    elif moved := list(differences(grades, sheets(Verdicts(records, quiz.id)))):
        yield "These marks differ from the results that were last written:"
        yield from moved
        if rule.due and not course.settings.timezone:
            yield f"If the course's zone is not {rule.zone}, set `timezone` in course.toml."
    else:
        yield "Every mark is as in the results that were last written."


def _old_verdict(row: Written | None, mark: Mark) -> Judgement | None:
    """What the checker said of this very answer, if it now gives another score."""
    if row is None or not mark.points or row["score"] == format_points(mark.score):
        return None
    if row.get("reason") in _NOT_THE_CHECKERS or mark.reason in _NOT_THE_CHECKERS:
        return None
    if row.get("answer", "").split() != mark.answer.split():
        return None
    with suppress(ValueError, ValidationError):
        old = convert({key: row.get(key) for key in ("verdict", "reason")}, Judgement)
        # Full marks on a part worth 2/3 were written as 0.6667.
        full = row["score"] == format_points(mark.points)
        credit = 1.0 if full else float(row["score"] or 0) / mark.points
        message = "An earlier version of quizgen gave this verdict."
        if 0 <= credit <= 1:
            doubtful = not row["score"]
            return replace(old, credit=credit, doubtful=doubtful, message=message, checker="0.1.0")
    return None


def _tell(course: Course, quiz: Quiz, rule: LateRule, lines: Sequence[str]) -> None:
    """Also in a file, since the first to open the records may be a server that nobody watches."""
    path = course.root / "backups" / f"upgrade-{file_stem(quiz.id)}.txt"
    head = f"{quiz.name}: its verdicts, due time and zone ({rule.zone}) are now in the records."
    text = "\n".join([head, *lines])
    write_file(path, text + "\n")
    _log.warning(text if len(lines) == 1 else f"{text}\nThis list is kept in {path}.")
