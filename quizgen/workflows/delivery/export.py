"""Write a quiz as questions that an LMS sets and grades by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.course.output_paths import output_file
from quizgen.course.quizzes.plan import Seeds, plan_of
from quizgen.exchange.export.formats import FORMATS
from quizgen.exchange.export.pools import Pool, pools_of
from quizgen.model.errors import QuizgenError
from quizgen.model.progress import Progress, silent
from quizgen.render.course_look import look_of
from quizgen.workflows.authoring.proofread import proofread, proofread_heading

DRAWS = 40
MOST_DRAWS = 500


@dataclass(frozen=True)
class Exported:
    path: Path
    pools: int
    questions: int
    notes: tuple[str, ...]
    """How to import it, and what is lost."""


def export(
    course: Course,
    quiz: QuizName,
    *,
    to: str,
    out: str | Path,
    draws: int = DRAWS,
    progress: Progress = silent,
) -> Exported:
    """Write `draws` draws of each exercise, with their keys. No paper is recorded."""
    if (chosen := FORMATS.get(to.casefold())) is None:
        raise QuizgenError(f"Cannot export to '{to}'. Choose from {', '.join(FORMATS)}.")
    if not 1 <= draws <= MOST_DRAWS:
        raise QuizgenError(f"Ask for 1 to {MOST_DRAWS} draws of each exercise, not {draws:,}.")
    target = output_file(course, out, "export")
    if target.path.suffix.lower() != chosen.suffix:
        raise QuizgenError(f"{out}: end the name in {chosen.suffix}.")
    found = course.quiz(quiz)
    plan = plan_of(found, course.bank(), course.edition_if_built(found), anew=True)
    look = look_of(course, found)
    # No graded paper is of the series `sample`, and without the secret nobody can draw these again.
    seeds = Seeds(course.records.secret, found.id, "sample", "export")
    pools = pools_of(plan, chosen, seeds, draws, progress)
    variants = [draw.variant for pool in pools for draw in pool.draws]
    for variant in variants:
        proofread(variant, plan.exercises[variant.problem], look)
    target.write(chosen.write(proofread_heading(found, look), pools, look))
    notes = (*chosen.notes(pools), *_losses(pools))
    return Exported(target.path, len(pools), len(variants), notes)


def _losses(pools: Sequence[Pool]) -> Iterator[str]:
    draws = [draw for pool in pools for draw in pool.draws]
    graded = [part for draw in draws for part in draw.graded]
    changes = {
        "Now multiple choice": [part for part in graded if part.offered],
        "Now essays, which a person marks": [part for draw in draws for part in draw.essays],
    }
    for change, parts in changes.items():
        if parts:
            yield f"{change}: {', '.join(dict.fromkeys(part.label for part in parts))}."
    yield "An LMS gives no follow-through credit, and sends no near miss to review."
