"""A quiz that has been built: its class, papers and marks, as the records have them now."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from itertools import cycle
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.course.quizzes.quiz import Quiz
from quizgen.course.storage.records import DECISIONS, ENROLMENTS, LAYOUTS, RULES, Issue
from quizgen.course.students.directory import Directory, respelled
from quizgen.course.students.roster import read_roster
from quizgen.grading.marks.markbook import Markbook, Memory
from quizgen.grading.work.late_rules import stated_rules
from quizgen.grading.work.timing import Timing
from quizgen.model.decisions import AnyDecision
from quizgen.model.edition import Edition, Enrolment
from quizgen.model.errors import QuizgenError
from quizgen.model.layout import Layout
from quizgen.model.marks import Sheet
from quizgen.model.paper import Heading, Paper, Series
from quizgen.model.paper_codes import tidy_code
from quizgen.model.progress import Progress, silent
from quizgen.model.student import Student
from quizgen.render.course_look import in_course, look_of
from quizgen.render.look import Look
from quizgen.shipped import code_stamp, files_stamp

MAKEUP_FOLDER = "makeup"


class NotBuilt(QuizgenError):
    """The quiz has no papers yet."""


class QuizState:
    """A snapshot. After recording anything, ask `quiz_state` for another."""

    def __init__(self, course: Course, quiz: Quiz, memory: Memory) -> None:
        self.course, self.quiz, self.memory = course, quiz, memory
        edition = course.edition(quiz)
        if edition is None:
            raise NotBuilt(
                f"{quiz.path}: no papers have been built for '{quiz.id}'. Run `quizgen build` "
                "first. If you renamed the file, set `id` in it to its former name."
            )
        self.edition: Edition = edition
        self.stated_rules = stated_rules(course, quiz)
        self.rules = course.records.latest(quiz.id, RULES) or self.stated_rules
        """What the marks rest on. An edit counts once `changes.follow_rules` has shown it."""
        self.markbook = Markbook(course.records, quiz.id, self.rules.late, memory)
        self.history = self.markbook.history
        self.papers = self.markbook.papers
        self.folder = course.output(quiz)
        self._sheets: list[Sheet] | None = None
        if (course.root / "problem_bank" / "_kinds.py").exists():
            course.bank().load_kinds()

    @property
    def rules_edited(self) -> bool:
        old, new = self.rules, self.stated_rules
        return (old.late, old.weight) != (new.late, new.weight)

    @property
    def timing(self) -> Timing:
        """As of now, by the quiz file as it stands: an edit opens or ends the quiz at once."""
        rule, enrolled = self.stated_rules.late, [each.id for each in self.enrolled]
        online, extra_time = self.quiz.file.online, {}
        for name, factor in self.course.settings.site.extra_time.items():
            if online and online.minutes and (student := self.directory.find(name)):
                extra_time[student.id] = timedelta(minutes=online.minutes * (factor - 1))
        release = self.quiz.release and rule.local(self.quiz.release)
        return Timing(
            rule,
            self.history,
            enrolled,
            online=bool(online),
            extra_time=extra_time,
            release=release,
        )

    @property
    def look(self) -> Look:
        look = look_of(self.course, self.quiz)
        if not self.edition.versions:
            return look
        # Letters that every id has, as in s001, need no bubbles.
        letters = {re.sub("[0-9]", "", student.id) for student in self.enrolled}
        digits = max(len(student.digits) for student in self.enrolled) if len(letters) == 1 else 0
        return replace(look, id_digits=digits)

    @property
    def heading(self) -> Heading:
        return in_course(self.edition.heading, self.course)

    @cached_property
    def enrolled(self) -> Sequence[Student]:
        """The course's roster as it stands, unless this quiz was built for another."""
        recorded = self.course.records.latest(self.quiz.id, ENROLMENTS)
        files = self.course.roster_files
        if recorded and (recorded.files or not all(file.exists() for file in files)):
            return recorded.students
        return roster_for(self.course, self.quiz, files)

    @cached_property
    def everyone(self) -> dict[str, Student]:
        """Also those who have dropped, by id."""
        past = self.course.records.entries(self.quiz.id, ENROLMENTS)
        rolls = [self.enrolled, *(entry.value.students for entry in reversed(past))]
        known: dict[str, Student] = {}
        for roll in rolls:
            for student in roll:
                known.setdefault(student.id, student)
        return known

    @cached_property
    def directory(self) -> Directory:
        return Directory(list(self.everyone.values()))

    @cached_property
    def students(self) -> list[Student]:
        """Who has a row in the grades: the class, and those who dropped after handing in."""
        enrolled = {student.id for student in self.enrolled}
        by_student = self.history.by_student
        return [
            student
            for student in self.everyone.values()
            if student.id in enrolled
            or by_student[student.id].attempts
            or by_student[student.id].marks
        ]

    def remember_class(self) -> None:
        """Record changes to the roster, so that a student's work outlives their row in it."""
        records = self.course.records
        recorded = records.latest(self.quiz.id, ENROLMENTS)
        if recorded and recorded.students != tuple(self.enrolled):
            records.add(self.quiz.id, ENROLMENTS, [Enrolment(tuple(self.enrolled))])

    def decide(self, decisions: Iterable[AnyDecision]) -> None:
        """Record these decisions together."""
        with self.course.records.transaction():
            self.remember_class()
            self.course.records.add(self.quiz.id, DECISIONS, decisions)

    def remember_layout(self, *layouts: Layout) -> None:
        """A printout can be read from a scan only if its layout is on record."""
        new = {(each.code, each.edition): each for each in layouts}
        if new := {key: each for key, each in new.items() if key not in self._layouts}:
            self.course.records.add(self.quiz.id, LAYOUTS, list(new.values()))
            self._layouts.update(new)

    @cached_property
    def _layouts(self) -> set[tuple[str, str]]:
        return self.course.records.fields(self.quiz.id, LAYOUTS, "code", "edition")

    def sheet(self, student: Student) -> Sheet:
        return self.markbook.sheet(student)

    def sheets(self, progress: Progress = silent) -> list[Sheet]:
        if self._sheets is None:
            self._sheets = self.markbook.sheets(self.students, progress)
        return self._sheets

    def one_of_each_make(self, codes: Iterable[str]) -> list[Paper]:
        """Of these papers, a few that have every part under each label and worth that it has."""
        outline = self.markbook.outline
        makes = {
            tuple((key.slot, key.name, key.label, key.points) for key in outline(code)): code
            for code in codes
        }
        return [self.papers[code] for code in makes.values()]

    def current(self, series: Series) -> dict[str, Issue]:
        """Each holder's latest paper of this series, unless a redraw has replaced it."""
        return {
            issue.holder: issue
            for issue in self.history.standing
            if issue.series == series
            and (series == "makeup" or issue.drawing == self.edition.drawing)
        }

    @cached_property
    def _versions(self) -> dict[str, Issue]:
        return self.current("version")

    @cached_property
    def dealt(self) -> dict[str, Issue]:
        """The shared version that each student gets: in turn, in the order of the print file."""
        in_order = sorted(student.order for student in self.enrolled)
        ids = (student_id for *_, student_id in in_order)
        return dict(zip(ids, cycle(self._versions.values()), strict=False))

    def paper_of(self, student: Student, code: str | None = None) -> Paper:
        """The paper with this code or version letter; by default, the one that counts."""
        return self.papers[self._code_of(student, code)]

    def _code_of(self, student: Student, code: str | None) -> str:
        if code:
            version = self._versions.get(re.sub("^VERSION[- ]", "", code.strip().upper()))
            found = version.code if version else tidy_code(code)
            if found not in self.papers:
                raise QuizgenError(f"{self.quiz.id} has no paper with the code '{code}'.")
            return found
        sheet = self.sheet(student)
        possible = [*self.history.by_student[student.id].papers, *self.history.shared]
        if sheet.code and (sheet.marks or len(possible) == 1):
            return sheet.code
        if len(possible) == 1:
            return possible[0].code
        if not possible:
            raise QuizgenError(f"{student.id} has no paper yet. Run `quizgen build` to draw one.")
        codes = ", ".join(issue.code for issue in possible[:8])
        raise QuizgenError(
            f"{student.id} may have answered any of {codes}. Say which paper (--paper)."
        )

    def printed_paper(self, student: Student) -> Issue | None:
        """The paper that a student wrote on, if it can be only one."""
        sheet, history = self.sheet(student), self.history
        shared = [issue for issue in history.shared if issue.series != "pool"]
        issues = [*history.by_student[student.id].papers, *shared]
        if sheet.marks and sheet.code:
            newer = (i for i in issues if i.series == "makeup" and i.code != sheet.code)
            return None if any(newer) else history.issues[sheet.code]
        return issues[0] if len(issues) == 1 else None

    def issue_to_mark(self, student: Student, code: str | None = None) -> Issue:
        """As `paper_of`, but a classmate's paper only if the student's work is on it."""
        issue = self.history.issues[self._code_of(student, code)]
        if issue.student not in (None, student.id) and issue.code != self.sheet(student).code:
            raise QuizgenError(f"Paper {issue.code} is {issue.student}'s, not {student.id}'s.")
        return issue

    def paper_to_mark(self, student: Student, code: str | None = None) -> Paper:
        return self.papers[self.issue_to_mark(student, code).code]

    @contextmanager
    def writing(self) -> Iterator["QuizState"]:
        """Hold the output folder, and see the latest records, so that the last writer is right."""
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            yield quiz_state(self.course, self.quiz)


_rosters: dict[Path, tuple[object, Sequence[Student]]] = {}


def quiz_state(course: Course, quiz: QuizName | Quiz) -> QuizState:
    """The quiz as it stands. What has not changed since the last call is not worked out again."""
    quiz = quiz if isinstance(quiz, Quiz) else course.quiz(quiz)
    if not course.records.entries(quiz.id, RULES) and course.edition(quiz):
        from quizgen.grading.marks.carrying_over import carry_over

        carry_over(course, quiz)
    state = quiz, course.records, course.records.state(quiz.id), files_stamp(*course.roster_files)
    known: dict[Path, tuple[object, Memory, QuizState]] = course.snapshots
    before, memory, snapshot = known.get(quiz.path, (None, None, None))
    if snapshot is None or before != state:
        kinds = files_stamp(course.root / "problem_bank" / "_kinds.py")
        if memory is None or memory.records is not course.records:
            memory = Memory(course.records, course.output(quiz), code_stamp() + kinds)
        snapshot = QuizState(course, quiz, memory)
        known[quiz.path] = state, memory, snapshot
    return snapshot


def roster_for(course: Course, quiz: Quiz, files: Sequence[Path]) -> Sequence[Student]:
    """A spreadsheet may respell an id, but the student's papers and marks must stay theirs."""
    past = course.records.entries(quiz.id, ENROLMENTS)
    known = {student.id for entry in past for student in entry.value.students}
    content = [file.read_bytes() for file in files], known
    if course.root not in _rosters or _rosters[course.root][0] != content:
        _rosters[course.root] = content, read_roster(*files, known=known)
    return respelled(_rosters[course.root][1], known)
