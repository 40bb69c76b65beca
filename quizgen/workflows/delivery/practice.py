"""A booklet of exercises to practise on, with the solutions at the back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from quizgen.course.folder import Course
from quizgen.course.output_paths import output_file
from quizgen.course.quizzes.plan import Plan, Slot, plan_of
from quizgen.files import file_stem
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading, Paper
from quizgen.model.shown import shown
from quizgen.render.course_look import in_course, look_of
from quizgen.workflows.authoring.samples import plan_for, sample_papers

MOST_EXERCISES = 200
"""Typst's memory grows with the document."""


@dataclass(frozen=True)
class Booklet:
    path: Path
    exercises: int
    notes: tuple[str, ...]


def practice(
    course: Course,
    *targets: str | Path,
    draws: int = 1,
    seed: int = 1,
    out: str | Path | None = None,
) -> Booklet:
    """Write `draws` sets of these exercises, topics or quiz files. Records nothing."""
    from quizgen.render.pdf.documents import booklet_pdf

    if not targets or draws < 1:
        raise QuizgenError("Name an exercise, a topic or a quiz file, and at least one draw.")
    names = [str(target).rstrip("/") for target in targets]
    stem = file_stem(Path(names[0]).stem if len(names) == 1 else "practice")
    path = Path(out or course.root / "build" / "practice" / f"{stem}.pdf")
    target = output_file(course, path, "practice", replaceable=lambda _: not out)
    if path.suffix.lower() != ".pdf":
        raise QuizgenError(f"{path}: end the name in .pdf.")
    slots = {slot.name: slot for name in names for slot in _slots(course, name)}
    if (size := draws * sum(slot.pick for slot in slots.values())) > MOST_EXERCISES:
        raise QuizgenError(
            f"That is {size:,} exercises, and a booklet holds {MOST_EXERCISES}. Ask for fewer, "
            "and use --seed for further booklets."
        )
    look = look_of(course)
    drawn = sample_papers(Plan(tuple(slots.values())), look, range(seed, seed + draws))
    papers, notes = _without_fixed_questions(drawn)
    if not papers:
        raise QuizgenError(" ".join([*notes, "Nothing is left. Name exercises from the bank."]))
    tables = [
        (
            output_file(course, path.with_name(name), "practice", replaceable=lambda _: not out),
            table,
        )
        for number, paper in enumerate(papers, 1)
        for name, table in shown(paper).data_files(f"{path.stem}-set-{number}").items()
    ]
    target.write(booklet_pdf(look, in_course(Heading(title="Practice"), course), papers))
    for file, table in tables:
        file.write(table)
    return Booklet(path, sum(len(paper.variants) for paper in papers), tuple(notes))


def _slots(course: Course, name: str) -> Sequence[Slot]:
    bank = course.bank()
    ids = [each for each in bank.ids if each == name or each.startswith(f"{name}/")]
    if not ids and course.is_quiz(name):
        quiz = course.quiz(name)
        plan = plan_of(quiz, bank, course.edition_if_built(quiz), anew=True)
        return [replace(each, name=f"{quiz.id}:{each.name}") for each in plan.slots]
    return plan_for(bank[each] for each in ids or [name]).slots


def _without_fixed_questions(papers: Sequence[Paper]) -> tuple[list[Paper], list[str]]:
    """A quiz's question that draws no numbers is the graded question itself."""
    kept, notes = [], {}
    for paper in papers:
        fixed = [each for each in paper.variants if ":" in each.slot and not each.parameters]
        for each in fixed:
            notes[each.slot] = (
                f"Exercise {each.number} is left out: it has no numbers to vary, so its solution "
                "would be the quiz's own."
            )
        if rest := tuple(each for each in paper.variants if each not in fixed):
            kept.append(msgspec.structs.replace(paper, variants=rest))
    return kept, list(notes.values())
