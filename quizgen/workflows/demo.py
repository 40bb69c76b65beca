"""A sample course that is built, answered by made-up students, and graded, with a site."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from quizgen.checker import from_data
from quizgen.course.folder import SETTINGS_FILE, Course
from quizgen.exchange.results.files import Results, write_results
from quizgen.files import write_file
from quizgen.grading.state import quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import IssuedPart, Paper
from quizgen.model.progress import Progress, silent
from quizgen.workflows.authoring.new_course import init
from quizgen.workflows.building.build import build
from quizgen.workflows.grading.grade import grade
from quizgen.workflows.grading.mark import mark

_QUIZ = "week01"
_HANDED_IN = "demo-submissions"
_PROOF = "The ratio of successive likelihoods falls through 1 once, so L rises and then falls."
_SITE = """
[site]
tas = ["Sample TA"]
practice = ["moments", "evaluation"]
"""
_ONLINE = {
    "homework": ("Homework 1", "tries = 3", "intro/exponential-sample", "likelihood/binomial-k"),
    "timed": ("Timed quiz", "minutes = 20", "bayes/beta-binomial", "sufficiency/uniform-mss"),
}


def _right(part: IssuedPart, place: int) -> str:
    return _PROOF if part.by_hand else part.key


def _equivalent(part: IssuedPart, place: int) -> str:
    if part.key.replace(" ", "") == "(min(X),max(X))":
        return "(max(X) - min(X), (max(X) + min(X))/2)"
    if part.options or part.by_hand:
        return _right(part, place).lower()
    return f"${from_data(part.answer).check(part.key).read_latex}$"


def _mistaken(part: IssuedPart, place: int) -> str:
    if not part.mistakes:
        return "" if part.by_hand else part.key
    return from_data(part.answer).typed(part.mistakes[0]["key"])


def _hurried(part: IssuedPart, place: int) -> str:
    return "" if place % 2 or part.by_hand else part.key


def _careless(part: IssuedPart, place: int) -> str:
    return f"({part.key}" if part.kind == "expression" else _right(part, place)


def _mixed(part: IssuedPart, place: int) -> str:
    return (_equivalent, _right, _mistaken)[place % 3](part, place)


# The students past these hand in nothing.
_HABITS = _right, _equivalent, _mistaken, _hurried, _careless, _mixed, _right


def demo(folder: str | Path = "build/demo", *, progress: Progress = silent) -> Results:
    """Run a whole week in a new course. Running it again in the same folder changes nothing."""
    root = Path(folder)
    handed_in = root / _HANDED_IN
    if not handed_in.is_dir() and root.exists() and any(root.iterdir()):
        raise QuizgenError(f"{root} holds other files. Name a new folder for the demo.")
    handed_in.mkdir(parents=True, exist_ok=True)
    if not (root / SETTINGS_FILE).exists():
        init(root).close()
        _add_site(root)
        _add_proof(root / f"quizzes/{_QUIZ}.toml")
    with Course(root) as course:
        for name in (name for name in _ONLINE if course.is_quiz(name)):
            build(course, name, only=["notebook"], as_recorded=True)
        built = build(course, _QUIZ, as_recorded=True, progress=progress)
        state = quiz_state(course, _QUIZ)
        for student, habit in zip(state.enrolled, _HABITS, strict=False):
            name = f"{student.id}.ipynb"
            blank = (built.folder / "students" / name).read_text(encoding="utf-8")
            write_file(handed_in / name, _answered(blank, state.paper_of(student), habit))
        results = grade(course, _QUIZ, handed_in, progress=progress)
        for sheet in results.sheets[:2]:
            for proof in (each for each in sheet.marks if each.open and each.reason == "written"):
                mark(course, _QUIZ, sheet.student.id, proof.label, proof.points, marker="demo")
        return write_results(quiz_state(course, _QUIZ))


def _add_proof(quiz: Path) -> None:
    """The starter quiz leaves nothing to mark by hand."""
    write_file(quiz, quiz.read_text("utf-8").replace('"complete"]', '"complete", "proof"]'))


def _add_site(root: Path) -> None:
    settings = root / SETTINGS_FILE
    write_file(settings, settings.read_text(encoding="utf-8") + _SITE)
    due = date.today() + timedelta(days=30)
    for name, (title, terms, *exercises) in _ONLINE.items():
        problems = "".join(f'\n[[problem]]\nid = "{each}"\n' for each in exercises)
        text = f'title = "{title}"\ndue = {due}\n\n[online]\n{terms}\n{problems}'
        write_file(root / "quizzes" / f"{name}.toml", text)


def _answered(blank: str, paper: Paper, habit: Callable[[IssuedPart, int], str]) -> str:
    import nbformat

    answers = {part.label: habit(part, place) for place, (_, part) in enumerate(paper.parts())}
    notebook = nbformat.reads(blank, as_version=4)  # type: ignore[no-untyped-call]
    for cell in notebook.cells:
        if label := re.match(r"Answer (\w+):", cell.source):
            cell.source = f"{label[0]} {answers[label[1]]}"
    return str(nbformat.writes(notebook))  # type: ignore[no-untyped-call]
