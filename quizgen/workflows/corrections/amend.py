"""Correct the wording and keys of issued papers, keeping their numbers and codes."""

import logging
import re
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from msgspec import json
from msgspec.structs import replace

from quizgen.course.folder import Course, QuizName
from quizgen.course.quizzes.choices import unanswerable
from quizgen.course.quizzes.plan import plan_of, sources_of
from quizgen.course.storage.records import EDITIONS, Issue
from quizgen.grading.changes import Move, marker_name
from quizgen.grading.marks.markbook import Memory
from quizgen.grading.marks.outlines import alike_but_for_solutions
from quizgen.grading.state import MAKEUP_FOLDER, QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import IssuedPart, Paper
from quizgen.model.progress import Progress, silent
from quizgen.model.runs import in_runs
from quizgen.render.class_files import OUTPUTS
from quizgen.workflows.authoring.proofread import proofread_heading, proofread_paper
from quizgen.workflows.building.paper_files import keep_files, print_makeups, print_papers
from quizgen.workflows.grading.deciding import apply

_FILES = {"pdf": "students/*.pdf", "notebook": "students/*.ipynb", "key": "keys/*"}
_rehearsed: WeakKeyDictionary[Memory, tuple[object, dict[Issue, bytes]]] = WeakKeyDictionary()
"""What the last dry run made its papers from, and those papers, packed."""
_ANY_WORK = 2**53
"""Work from before an amendment may be graded at any time after it."""


def amend(
    course: Course,
    quiz: QuizName,
    *,
    reason: str = "",
    marker: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> list[Move]:
    """Bring the issued papers into line with the quiz file and its exercises, and regrade."""
    state = quiz_state(course, quiz)
    record = amendment(state, reason=reason, marker=marker, progress=progress, dry_run=dry_run)
    moves = apply(state, record, dry_run=dry_run, backup="amend", progress=progress)
    built = [output for output in OUTPUTS if any(state.folder.glob(_FILES[output]))]
    makeups = (state.folder / MAKEUP_FOLDER).exists()
    if (built or makeups) and not dry_run and not keep_files(state):
        print_papers(state, built, progress)
        if makeups:  # They have every kind of file, whatever the class has.
            print_makeups(state, progress)
    return moves


def amendment(
    state: QuizState,
    *,
    reason: str = "",
    marker: str | None = None,
    progress: Progress = silent,
    dry_run: bool = False,
) -> Callable[[QuizState], None]:
    """What records the amended papers. After a `dry_run`, they need not be made again."""
    records, bank = state.course.records, state.course.bank()
    plan = plan_of(state.quiz, bank, state.edition)
    if (state.quiz.file.versions or 0) != state.edition.versions:
        raise QuizgenError(
            f"{state.quiz.path}: an amendment cannot change `versions`. Put it back, or draw new "
            "papers with `quizgen build --redraw`."
        )

    def record(state: QuizState) -> None:
        look, shared = state.look, _unchanged_by_redraws(state)
        spoilt: Counter[str] = Counter()
        sources = sources_of(state.quiz, plan, bank)
        basis = sources, state.edition, state.quiz.file
        earlier_basis, made = _rehearsed.pop(state.memory, (None, {}))
        made = made if earlier_basis == basis else {}
        if dry_run:
            _rehearsed[state.memory] = basis, made

        def remade(issue: Issue, paper: Paper) -> Paper:
            if issue in made:
                return json.decode(zlib.decompress(made[issue]), type=Paper)
            if issue.drawing == state.edition.drawing:
                return plan.amended(paper, records.secret)
            return plan.corrected(paper, records.secret, shared[issue.drawing] & {*plan.exercises})

        issues = progress(list(state.history.issues.values()), "Amending")
        issued = in_runs((issue, state.papers[issue.code]) for issue in issues)
        for issue, paper, amended in in_runs((*pair, remade(*pair)) for pair in issued):
            if dry_run:
                made[issue] = zlib.compress(_content(amended), 1)
            _refuse_shifted_parts(paper, amended, state.quiz.path)
            spoilt.update(unanswerable(amended) - unanswerable(paper))
            if new := sorted(amended.labels - paper.labels):
                amended = replace(amended, added=paper.added | dict.fromkeys(new, _ANY_WORK))
            if _content(amended) != _content(paper):
                proofread_paper(_new_in(amended, paper), plan, look)
                digest = records.add_paper(amended, issue.drawing)
                if alike_but_for_solutions(paper, amended):
                    state.memory.reworded[digest] = issue
        for label, papers in spoilt.items():
            logging.getLogger(__name__).warning(
                f"On {papers:,} of the papers no option of part {label} is right any more, so "
                "there every letter earns full credit. `quizgen void` drops the part. If the "
                "papers are not yet handed out, `quizgen build --redraw` makes new ones."
            )
        edition = replace(
            state.edition,
            heading=proofread_heading(state.quiz, look),
            sources=sources,
            places=plan.places,
        )
        if edition != state.edition:
            signed = replace(edition, marker=marker_name(marker), reason=reason)
            records.add(state.quiz.id, EDITIONS, [signed])

    return record


def _new_in(amended: Paper, paper: Paper) -> Paper:
    """Without the exercises and parts that are as they were proofread before."""
    parts = {(variant.slot, part.name): part for variant, part in paper.parts()}
    variants = (
        replace(
            v,
            items=tuple(p for p in v.items if _content(p) != _content(parts.get((v.slot, p.name)))),
        )
        for v in amended.variants
        if v not in paper.variants
    )
    return replace(amended, variants=tuple(variants))


def _refuse_shifted_parts(paper: Paper, amended: Paper, file: Path) -> None:
    """Parts with no name are known by their order, so a shift would give them another's key."""
    prompts = {(variant.slot, part.name): part.prompt for variant, part in amended.parts()}
    for variant, part in paper.parts():
        if not re.fullmatch(r"part\d+", part.name):
            continue
        now = [
            name for (slot, name), p in prompts.items() if (slot, p) == (variant.slot, part.prompt)
        ]
        if now and part.name not in now:
            names = ", ".join(f'`name = "{each.name}"` for {each.label}' for each in variant.items)
            raise QuizgenError(
                f"{file}: part {part.label} has moved, so it would lose its answers. Give each "
                f"part that stays the name that it was issued with ({names}), and a new part "
                "any other name."
            )


def _unchanged_by_redraws(state: QuizState) -> dict[int, set[str]]:
    """For each drawing, the exercises that were still the same when today's took its place.

    Only for those does a correction of today's exercise also fit the older papers.
    """
    editions = [entry.value for entry in state.course.records.entries(state.quiz.id, EDITIONS)]
    unchanged = {}
    for place, each in enumerate(editions):
        # An undo brings an earlier drawing back, so today's may also have stood before this one.
        successor = next(e for e in editions[place:] if e.drawing == state.edition.drawing)
        unchanged[each.drawing] = {
            name for name, _ in each.sources.items() & successor.sources.items()
        }
    return unchanged


def _content(value: Paper | IssuedPart | None) -> bytes:
    """As stored, where a tuple and a list are alike."""
    return json.encode(value)
