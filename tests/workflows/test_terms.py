"""Random terms, played against a simple model. No mark changes without a line in its history."""

import random
import shutil
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date, timedelta

import pytest
from msgspec.structs import replace

import quizgen
from quizgen.exchange.results.files import update_results
from quizgen.grading import state
from quizgen.grading.decisions import actions
from quizgen.grading.decisions.conflicts import Conflict
from quizgen.grading.marks import judging
from quizgen.workflows.building.build import Drawing, draw
from quizgen.workflows.corrections.absences import draw_makeups
from quizgen.workflows.corrections.amend import amendment
from quizgen.workflows.corrections.regrade import record_regrading
from tests.courses import rows

QUIZ = """due = {due}
late_penalty = 0.5
[[problem]]
question = "Let $a = <<a>>$."
parameters = {{ a = {{ from = 1000, to = 900000 }} }}
[[problem.part]]
name = "first"
prompt = "Add something."
key = "a + {added}"
[[problem.part]]
name = "second"
prompt = "Double it."
key = "2*a"
"""
LABELS = "1a", "1b"
ADDED = 1, 7_000_000
students, labels = range(4), LABELS
answers = ["{key}", "{key}", "{other}", "7", "((", ""]
PLAYS = []


def rule(weight=1, **choices):
    """Something that may happen in a term, with the values that each argument may take."""

    def listed(method):
        PLAYS.extend([(method, choices)] * weight)
        return method

    return listed


def day(number):
    return date(2020, 1, 1) + timedelta(days=number)


@dataclass
class Work:
    student: str
    day: int
    answers: dict
    withdrawn: bool = False


@dataclass
class Model:
    """What the manual says of marks, in as few rules as will do."""

    numbers: dict = field(default_factory=dict)
    work: list = field(default_factory=list)
    verdicts: dict = field(default_factory=dict)
    by_hand: dict = field(default_factory=dict)
    extensions: dict = field(default_factory=dict)
    excused: set = field(default_factory=set)
    voided: set = field(default_factory=set)
    added: int = ADDED[0]
    due: int = 3
    undoable: dict = field(default_factory=dict)
    """By an action's number, the field that it changed, and what that held before."""

    def key(self, student, label):
        return self.numbers[student] + (self.added if label == "1a" else self.numbers[student])

    def counted(self, student):
        return [each for each in self.work if each.student == student and not each.withdrawn]

    def answer(self, student, label):
        given = (each.answers[label] for each in reversed(self.counted(student)))
        return next(filter(None, given), "")

    def score(self, student, label, strict):
        text, key = self.answer(student, label), self.key(student, label)
        right = text == str(key) and not strict
        score = self.verdicts.setdefault((key, text), None if text == "((" else int(right))
        if not self.counted(student):
            score = None
        if (student, label) in self.by_hand:
            seen, given = self.by_hand[student, label]
            score = given if seen == text else None
        return 0 if label in self.voided else score

    def result(self, student, strict):
        counted = self.counted(student)
        if student in self.excused:
            return "excused", None
        if not counted and not any(who == student for who, _ in self.by_hand):
            return "missing", None
        scores = [self.score(student, label, strict) for label in LABELS]
        first_given = [
            min(each.day for each in counted if each.answers[label] == text)
            for label in LABELS
            if (text := self.answer(student, label))
        ]
        own, at_least = self.extensions.get(student, (self.due, False))
        late = max(first_given, default=-1) > (max(own, self.due) if at_least else own)
        return "review" if None in scores else "graded", sum(filter(None, scores)) / (1 + late)


class Term:
    def __init__(self, folder, monkeypatch):
        self.folder, self.root = folder, folder / "course"
        self.course = quizgen.init(self.root)
        self.model, self.saved, self.seen = Model(), None, {}
        self.today, self.strict = 0, False
        lenient = judging.against_key

        def against_key(part, text):
            judgement = lenient(part, text)
            if self.strict and judgement.verdict == "correct":
                return replace(judgement, verdict="incorrect", reason="different", credit=0.0)
            return judgement

        monkeypatch.setattr(judging, "against_key", against_key)
        monkeypatch.setattr(state, "code_stamp", lambda: str(self.strict))

    def write_files(self, size=None):
        names = "".join(f"s{n},Student {n}\n" for n in range(size or len(self.model.numbers)))
        (self.root / "roster.csv").write_text(f"id,name\n{names}")
        text = QUIZ.format(due=day(self.model.due), added=self.model.added)
        (self.root / "quizzes/q.toml").write_text(text)

    def who(self, number):
        return f"s{number % len(self.model.numbers)}"

    def build(self, size):
        self.write_files(size)
        quizgen.build(self.course, "q", only=[])
        for student in (f"s{n}" for n in range(size)):
            drawn = quizgen.show(self.course, "q", student).paper.variants[0].parameters["a"]
            assert self.model.numbers.setdefault(student, drawn) == drawn

    def start(self):
        self.build(2)
        self.hand_in(0, "{key}", "{other}", dry_run=False)
        (self.root / "quizzes/other.toml").write_text(QUIZ.format(due=day(9), added=5))
        quizgen.build(self.course, "other", only=["notebook"])
        shutil.copy(self.root / "build/other/students/s0.ipynb", self.folder)

    @rule(more=[False, True])
    def build_again(self, more):
        self.build(min(len(self.model.numbers) + more, 4))

    @rule(4, student=students, first=answers, second=answers, dry_run=[0, 0, 0, 1])
    def hand_in(self, student, first, second, dry_run):
        student, self.today = self.who(student), self.today + 1
        other = self.model.numbers[student] + sum(ADDED) - self.model.added
        given = {
            label: form.format(key=self.model.key(student, label), other=other)
            for label, form in zip(LABELS, (first, second or "7"), strict=True)
        }
        file = self.folder / f"day{self.today}.csv"
        row = f"{day(self.today)} 12:00:00,{student},{','.join(given.values())}"
        file.write_text(f"Timestamp,student_id,1a,1b\n{row}\n")
        quizgen.grade(self.course, "q", file, yes=True, dry_run=bool(dry_run))
        if not dry_run:
            self.model.work.append(Work(student, self.today, given))

    @rule(which=range(100))
    def grade_a_file_again(self, which):
        work = self.model.work[which % len(self.model.work)]
        assert quizgen.grade(self.course, "q", self.folder / f"day{work.day}.csv").added == 0

    @rule(name=["s0.ipynb", "s1.txt", "answers.csv", "grades.csv", "pen.csv"])
    def grade_a_wrong_file(self, name):
        file = self.folder / name
        if name == "s1.txt":
            file.write_text("")
        elif name == "pen.csv":
            file.unlink(missing_ok=True)
            quizgen.review_export(self.course, "q", pen=True, out=file)
        elif name.endswith(".csv"):
            file = quizgen.grade(self.course, "q").folder / name
        with suppress(quizgen.QuizgenError):
            quizgen.grade(self.course, "q", file)

    @rule(which=range(100))
    def withdraw_or_bring_back(self, which):
        work = self.model.work[which % len(self.model.work)]
        quizgen.withdraw(self.course, "q", f"day{work.day}.csv", undo=work.withdrawn)
        work.withdrawn = not work.withdrawn

    @rule(2, student=students, label=labels, score=[0, 0.5, 1, None])
    def mark(self, student, label, score):
        student, model = self.who(student), self.model
        if student in model.excused or label in model.voided:
            return
        quizgen.mark(self.course, "q", student, label, score)
        model.by_hand[student, label] = model.answer(student, label), score
        if score is None:
            del model.by_hand[student, label]

    @rule(dry_run=[False, True])
    def amend(self, dry_run):
        before, self.model.added = self.model.added, sum(ADDED) - self.model.added
        self.write_files()
        quizgen.amend(self.course, "q", dry_run=dry_run)
        self.model.added = before if dry_run else self.model.added
        self.write_files()

    @rule(label=labels)
    def void_or_bring_back(self, label):
        quizgen.void(self.course, "q", label, undo=label in self.model.voided)
        self.model.voided ^= {label}

    @rule(student=students)
    def excuse_or_take_that_back(self, student):
        student = self.who(student)
        quizgen.excuse(self.course, "q", student, undo=student in self.model.excused)
        self.model.excused ^= {student}

    @rule(student=students, due=range(9))
    def extend(self, student, due):
        quizgen.extend(self.course, "q", self.who(student), day(due))
        self.model.extensions[self.who(student)] = due, due >= self.model.due

    @rule(due=range(9))
    def edit_the_due_date(self, due):
        self.model.due = due
        self.write_files()
        quizgen.grade(self.course, "q")

    @rule(2, delete_build=[False, True], upgrade=[False, True])
    def come_back_later(self, delete_build, upgrade):
        self.course.close()
        self.course, self.strict = quizgen.Course(self.root), self.strict != upgrade
        if delete_build:
            shutil.rmtree(self.root / "build", ignore_errors=True)

    @rule(dry_run=[False, True])
    def regrade(self, dry_run):
        quizgen.regrade(self.course, "q", dry_run=dry_run)
        if not dry_run:
            self.model.verdicts = {}

    def act(self, record):
        request = actions.Request(f"{self.course.records.last_entry()}")
        now = state.quiz_state(self.course, "q")
        done = actions.act(now, request, lambda now: (record(now), "Done.")[1])
        update_results(now)
        return done.number

    def undo(self, number):
        now = state.quiz_state(self.course, "q")
        done = actions.undo(now, number, f"{self.course.records.last_entry()}")
        update_results(now)
        return done.number

    def set(self, name, value):
        before = getattr(self.model, name)
        setattr(self.model, name, value)
        self.write_files()
        return name, before

    @rule(2, regrade=[False, True])
    def amend_or_regrade_at_the_desk(self, regrade):
        other = sum(ADDED) - self.model.added
        before = self.set("verdicts", {}) if regrade else self.set("added", other)
        number = self.act(record_regrading if regrade else lambda now: amendment(now)(now))
        self.model.undoable[number] = before

    @rule(4, which=[0, 0, 1, 2])
    def undo_one_of_those(self, which):
        undoable = self.model.undoable
        if not undoable:
            return
        number = sorted(undoable, reverse=True)[which % len(undoable)]
        last = self.course.records.last_entry()
        try:
            undone = self.undo(number)
        except Conflict:
            assert number < last == self.course.records.last_entry()
        else:
            undoable[undone] = self.set(*undoable.pop(number))

    @rule(2, student=[None, *students], undos=[1, 3])
    def draw_papers_by_a_slip(self, student, undos):
        if student is None:
            number = self.act(lambda now: draw(self.course, now.quiz, Drawing(redraw=True)))
        else:
            number = self.act(lambda now: draw_makeups(now, [self.who(student)]))
        for _ in range(undos):
            number = self.undo(number)

    @rule()
    def back_up_or_restore(self):
        copy = self.folder / "copy.sqlite"
        if self.saved is None:
            shutil.copy(self.root / "records.sqlite", copy)
            self.saved = deepcopy(self.model)
        else:
            self.model, self.saved, self.seen = self.saved, None, {}
            self.write_files()
            quizgen.restore(self.course, copy)

    def marks_are_as_the_model_says_and_each_change_is_explained(self):
        table = self.root / "build/q/grades/grades.csv"
        written = {row["student_id"]: row for row in rows(table)} if table.exists() else {}
        for student in self.model.numbers:
            record = quizgen.show(self.course, "q", student)
            sheet = record.sheet
            assert (sheet.status, sheet.score) == self.model.result(student, self.strict)
            if row := written.get(student):
                score = float(row["score"]) if row["score"] else None
                assert (row["status"], score) == (sheet.status, sheet.score)
            marks = sheet.status, sheet.score, [mark.score for mark in sheet.marks]
            kinds = "attempts", "decisions", "rules", "regradings", "editions"
            lines = sum(len(getattr(record, kind)) for kind in kinds)
            marks_before, lines_before = self.seen.get(student, (marks, lines))
            assert marks == marks_before or lines > lines_before
            self.seen[student] = marks, lines


@pytest.mark.parametrize("seed", range(8))
def test_a_random_term(tmp_path, monkeypatch, seed):
    rng, term = random.Random(seed), Term(tmp_path, monkeypatch)
    term.start()
    for _ in range(50):
        term.marks_are_as_the_model_says_and_each_change_is_explained()
        play, choices = rng.choice(PLAYS)
        chosen = {name: rng.choice(values) for name, values in choices.items()}
        print(play.__name__, chosen)  # Shown if the test fails.
        play(term, **chosen)
    term.marks_are_as_the_model_says_and_each_change_is_explained()
    term.course.close()
