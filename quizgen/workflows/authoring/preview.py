"""Preview an exercise or a quiz while drafting it."""

import time
from collections.abc import Iterator
from pathlib import Path

from quizgen.course.folder import SETTINGS_FILE, Course
from quizgen.course.quizzes.plan import plan_of
from quizgen.files import file_stem, write_file
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading
from quizgen.model.progress import Progress, silent
from quizgen.model.shown import shown
from quizgen.render.course_look import in_course, look_of
from quizgen.shipped import files_stamp
from quizgen.workflows.authoring.proofread import proofread_heading
from quizgen.workflows.authoring.samples import plan_for, sample_papers

_POLL_SECONDS = 0.05


def preview(
    course: Course,
    target: str | Path,
    *,
    draws: int = 1,
    case: str | None = None,
    seed: int = 1,
    progress: Progress = silent,
) -> list[Path]:
    """Write sample papers and their keys for an exercise's id or a quiz file. Records nothing."""
    from quizgen.render.notebook.documents import key_notebook_text, notebook_text
    from quizgen.render.pdf.documents import key_pdf, paper_pdf

    name = str(target)
    if course.is_quiz(name):
        if case:
            raise QuizgenError("A quiz file sets its own cases, so leave out --case.")
        quiz = course.quiz(target)
        plan = plan_of(quiz, course.bank(), course.edition_if_built(quiz), anew=True)
        look = look_of(course, quiz)
        heading, name = proofread_heading(quiz, look), quiz.name
    else:
        exercise = course.bank()[name]
        plan, heading = plan_for([exercise], case), Heading(title=f"Preview of {exercise.id}")
        look = look_of(course)
    heading = in_course(heading, course)
    folder = course.root / "build" / "preview" / file_stem(name.replace("/", "-"))
    written: dict[Path, bytes | str] = {}
    for paper in progress(sample_papers(plan, look, range(seed, seed + draws)), "Rendering"):
        number, seen = paper.holder, shown(paper)
        written[folder / f"paper-{number}.pdf"] = paper_pdf(look, heading, seen, None)
        written[folder / f"paper-{number}.ipynb"] = notebook_text(look, heading, seen, None)
        written[folder / f"key-{number}.pdf"] = key_pdf(look, heading, paper, None)
        written[folder / f"key-{number}.ipynb"] = key_notebook_text(look, heading, paper, None)
        written |= {folder / n: csv for n, csv in seen.data_files(f"paper-{number}").items()}
    for path, content in written.items():
        write_file(path, content)
    return list(written)


def saves(course: Course, target: str | Path) -> Iterator[Course]:
    """Yield the course at once, and afresh each time a file that a preview reads is saved."""
    watched = ("problem_bank", "quizzes", "templates", SETTINGS_FILE, target)
    last = None
    while True:
        state = files_stamp(*(course.root / name for name in watched))
        if state == last:
            time.sleep(_POLL_SECONDS)
        else:
            last = state
            yield Course(course.root)
