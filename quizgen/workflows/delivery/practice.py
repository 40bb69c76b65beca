"""A booklet of exercises to practise on, with the solutions at the back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import msgspec

from quizgen.course.folder import Course
from quizgen.course.output_paths import output_file
from quizgen.course.quizzes.plan import Plan, Seeds, Slot, plan_of
from quizgen.course.quizzes.quiz import Quiz
from quizgen.files import file_stem
from quizgen.grading.keys_in_use import MOST_TRIES, InUse, in_use_for_booklet, spared
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading, Paper
from quizgen.model.shown import shown
from quizgen.render.course_look import in_course, look_of
from quizgen.workflows.authoring.proofread import proofread_paper
from quizgen.workflows.authoring.samples import plan_for, sample_seeds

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
    quizzes = {name: _quiz_named(course, name) for name in names}
    slots = {slot.name: slot for name in names for slot in _slots(course, name, quizzes[name])}
    if (size := draws * sum(slot.pick for slot in slots.values())) > MOST_EXERCISES:
        raise QuizgenError(
            f"That is {size:,} exercises, and a booklet holds {MOST_EXERCISES}. Ask for fewer, "
            "and use --seed for further booklets."
        )
    look, plan = look_of(course), Plan(tuple(slots.values()))
    in_use = in_use_for_booklet(course, plan.exercises, list(filter(None, quizzes.values())))
    papers, notes = [], dict[str, None]()
    for number in range(seed, seed + draws):
        paper, left_out = _sparing(plan, sample_seeds(number), in_use)
        papers += [proofread_paper(paper, plan, look)] if paper.variants else []
        notes |= dict.fromkeys(left_out)
    if not papers:
        raise QuizgenError(" ".join([*notes, "Nothing is left. Name other exercises."]))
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


def _quiz_named(course: Course, name: str) -> Quiz | None:
    return course.quiz(name) if course.is_quiz(name) and not _ids(course, name) else None


def _ids(course: Course, name: str) -> list[str]:
    return [each for each in course.bank().ids if each == name or each.startswith(f"{name}/")]


def _slots(course: Course, name: str, quiz: Quiz | None) -> Sequence[Slot]:
    bank = course.bank()
    if quiz:
        plan = plan_of(quiz, bank, course.edition_if_built(quiz), anew=True)
        return [replace(each, name=f"{quiz.id}:{each.name}") for each in plan.slots]
    return plan_for(bank[each] for each in _ids(course, name) or [name]).slots


def _sparing(plan: Plan, seeds: Seeds, in_use: Sequence[InUse]) -> tuple[Paper, list[str]]:
    """One set that shows no key in use, and a note on each thing that had to be left out."""
    paper, kept, notes = plan.paper(seeds, f"SAMPLE-{seeds.holder}"), [], []
    for first in paper.variants:
        others = (plan.variant_like(first, replace(seeds, attempt=n)) for n in range(1, MOST_TRIES))
        whole = next((each for each in chain([first], others) if spared(each, in_use).items), first)
        if (variant := spared(whole, in_use)).items:
            kept.append(variant)
        if gone := [part.name for part in whole.items if part not in variant.items]:
            what = f"{whole.title} ({', '.join(gone)})" if variant.items else whole.title
            quizzes = ", ".join(each.quiz for each in in_use if each.spared(whole) != whole)
            notes.append(
                f"Left out, as it would show a key of {quizzes}, which is not over: {what}."
            )
    return msgspec.structs.replace(paper, variants=tuple(kept)), notes
