"""Build a quiz: draw papers for those who have none, and render all of them from the records."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from msgspec.structs import replace

from quizgen.course.folder import Course, QuizName
from quizgen.course.quizzes.choices import notes_on_choices
from quizgen.course.quizzes.minutes import minutes_in
from quizgen.course.quizzes.plan import Plan, plan_of, sources_of
from quizgen.course.quizzes.quiz import Quiz
from quizgen.course.storage.records import EDITIONS
from quizgen.exchange.results.files import write_results
from quizgen.grading.enrolling import enrol
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.edition import Edition
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Series
from quizgen.model.progress import Progress, silent
from quizgen.render.class_files import OUTPUTS
from quizgen.render.course_look import look_of
from quizgen.workflows.authoring.proofread import proofread_heading
from quizgen.workflows.building.length import sides_of
from quizgen.workflows.building.new_papers import deal
from quizgen.workflows.building.paper_files import print_papers, print_student

POOL_SIZE = 40


@dataclass(frozen=True)
class Built:
    folder: Path
    students: int
    drawn: int
    """How many papers are new."""
    notes: tuple[str, ...]
    sides: tuple[int, ...] = ()
    """How many pages a paper has. There are several numbers if the papers differ."""
    minutes: float = 0
    untimed: tuple[int, ...] = ()
    """The problems that `minutes` leaves out, as they state none."""

    @property
    def length(self) -> str:
        """The same in a sentence, or nothing if neither is known."""
        said = []
        if self.sides:
            sheets = [(sides + 1) // 2 for sides in self.sides]
            said.append(f"{_span(sheets, 'sheet')} ({_span(self.sides, 'side')})")
        if self.minutes:
            said.append(f"about {_span([max(1, round(self.minutes))], 'minute')}")
        if self.minutes and self.untimed:
            numbers = ", ".join(map(str, self.untimed))
            said[-1] += f", not counting problem{'s' * (len(self.untimed) > 1)} {numbers}"
        return f"A paper takes {' and '.join(said)}." if said else ""


def _span(counts: Sequence[int], noun: str) -> str:
    least, most = min(counts), max(counts)
    return f"{f'{least} to ' * (least < most)}{most} {noun}{'s' * (most > 1)}"


@dataclass(frozen=True)
class Drawing:
    """Which papers to draw, as `build` takes it."""

    redraw: bool = False
    as_recorded: bool = False
    class_notebook: bool = False
    rosters: Sequence[Path] = ()
    student: str | None = None


def build(
    course: Course,
    quiz: QuizName,
    *,
    roster: Sequence[str | Path] | str | Path = (),
    only: Collection[str] = OUTPUTS,
    redraw: bool = False,
    as_recorded: bool = False,
    class_notebook: bool = False,
    student: str | None = None,
    progress: Progress = silent,
) -> Built:
    """Write each student's paper and key. A paper, once drawn, never changes by itself.

    With `student`, only their files are written.
    """
    if unknown := set(only) - set(OUTPUTS):
        raise QuizgenError(f"Cannot build '{min(unknown)}'. Choose from {', '.join(OUTPUTS)}.")
    if redraw and as_recorded:
        raise QuizgenError("Choose one of --redraw and --as-recorded.")
    if student is not None and (redraw or class_notebook):
        raise QuizgenError(
            "--redraw and --class-notebook are for the whole class, so leave out --student. "
            "`quizgen makeup` gives one student new numbers."
        )
    found = course.quiz(quiz)
    files = [Path(file) for file in ([roster] if isinstance(roster, str | Path) else roster)]
    how = Drawing(redraw, as_recorded, class_notebook, files, student)
    plan, lacking = draw(course, found, how, progress)
    state, drawn = quiz_state(course, found), sum(map(len, lacking.values())) if plan else 0
    notes = [
        f"No paper could be drawn as recorded for {', '.join(holders)}. "
        "Run `quizgen amend`, then build again."
        for holders in lacking.values()
        if holders and not plan
    ]
    if student is not None:
        notes += print_student(state, state.directory.require(student), only, progress)
        if drawn:
            notes.append("print.pdf and the tables of keys get the new paper at the next build.")
        return Built(state.folder, 1, drawn, tuple(notes))
    notes += print_papers(state, only, progress)
    if any(map(found.has_choices, found.file.problem)):
        issues = (issue for series in lacking for issue in state.current(series).values())
        notes += notes_on_choices(state.papers[issue.code] for issue in issues)
    if (state.folder / "grades").exists():
        write_results(state, progress)
    # A shipped exercise that has changed may no longer have the parts that were set.
    timing = minutes_in(plan) if plan and not plan.upgraded else (0, ())
    return Built(state.folder, len(state.enrolled), drawn, tuple(notes), sides_of(state), *timing)


def draw(
    course: Course, quiz: Quiz, how: Drawing, progress: Progress = silent
) -> tuple[Plan | None, dict[Series, list[str]]]:
    """Record a paper for each holder who lacks one. Returns the plan, if any, and those holders."""
    with course.records.transaction():
        enrol(course, quiz, how.rosters)
        plan = _settle_edition(course, quiz, how.redraw, how.as_recorded)
        state = quiz_state(course, quiz)
        lacking = _without_papers(state, how.class_notebook)
        one = None if how.student is None else state.directory.require(how.student)
        if one and "own" in lacking:
            lacking["own"] = [each for each in lacking["own"] if each == one.id]
        for series, holders in lacking.items():
            if plan:
                deal(course, quiz, plan, series, holders, state.edition.drawing, progress)
    return plan, lacking


def unchanged_plan(course: Course, quiz: Quiz, edition: Edition) -> Plan:
    """The plan that this edition was drawn from, or an error that says how to go on."""
    bank = course.bank()
    plan = plan_of(quiz, bank, edition)
    sources = sources_of(quiz, plan, bank)
    if sources == edition.sources:
        return plan
    changed = [name for name, mark in sources.items() if edition.sources.get(name, mark) != mark]
    name = f"quizzes/{quiz.path.name}" if quiz.path.parent.name == "quizzes" else quiz.path
    raise QuizgenError(
        f"{quiz.path}: {' and '.join(changed)} changed after the papers were drawn. Choose:\n"
        f"  quizgen amend {name}                same numbers and codes, new wording and keys\n"
        f"  quizgen build {name} --redraw       new papers and codes; the old ones stay gradable\n"
        f"  quizgen build {name} --as-recorded  the papers as they were issued"
    )


def _settle_edition(course: Course, quiz: Quiz, redraw: bool, as_recorded: bool) -> Plan | None:
    """The plan to draw further papers from, if there is one."""
    edition, file = course.edition(quiz), course.file_name(quiz)
    if edition and not redraw and quiz_state(course, quiz).history.standing:
        if edition.file != file and not course.built_from(quiz.id):
            course.records.add(quiz.id, EDITIONS, [replace(edition, file=file)])
        try:
            return unchanged_plan(course, quiz, edition)
        except QuizgenError:
            if as_recorded:
                return None
            raise
    _require_own_folder(course, quiz)
    bank = course.bank()
    plan = plan_of(quiz, bank, edition, anew=True)
    drawings = [each.value.drawing for each in course.records.entries(quiz.id, EDITIONS)]
    fresh = Edition(
        heading=proofread_heading(quiz, look_of(course, quiz)),
        sources=sources_of(quiz, plan, bank),
        places=plan.places,
        file=file,
        versions=quiz.file.versions or 0,
        drawing=max(drawings, default=-1) + 1,
    )
    course.records.add(quiz.id, EDITIONS, [fresh])
    return plan


def _require_own_folder(course: Course, quiz: Quiz) -> None:
    for other_id in set(course.records.quizzes()) - {quiz.id}:
        other = course.records.latest(other_id, EDITIONS)
        same = other and Path(other.file).stem.casefold() == quiz.name.casefold()
        if other and same and course.built_from(other_id):
            raise QuizgenError(
                f"{quiz.path}: rename it, as build/{quiz.name} holds the papers of {other.file}."
            )


def _without_papers(state: QuizState, class_notebook: bool) -> dict[Series, list[str]]:
    wanted: dict[Series, list[str]] = {}
    if state.edition.versions:
        wanted["version"] = list(ascii_uppercase[: state.edition.versions])
    else:
        wanted["own"] = [student.id for student in state.enrolled]
    if class_notebook or any(issue.series == "pool" for issue in state.history.shared):
        wanted["pool"] = [str(number) for number in range(POOL_SIZE)]
    current = {series: state.current(series) for series in wanted}
    return {
        series: [holder for holder in holders if holder not in current[series]]
        for series, holders in wanted.items()
    }
