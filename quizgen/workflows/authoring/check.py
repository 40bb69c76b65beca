"""Check exercises over many draws: keys against audits, mistakes, variety and typesetting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from quizgen.authoring.audits import faults
from quizgen.authoring.drawing import Request, draw
from quizgen.authoring.exercise import Exercise
from quizgen.authoring.variants import freeze
from quizgen.authoring.variety import Copying, copying, different_draws
from quizgen.course.folder import Course
from quizgen.course.quizzes.plan import plan_of
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading, Paper, Variant
from quizgen.model.progress import Progress, silent
from quizgen.model.shown import shown
from quizgen.render.course_look import look_of
from quizgen.render.look import Look
from quizgen.workflows.authoring.proofread import proofread
from quizgen.workflows.authoring.samples import sample_seeds

CLASS_SIZE = 20
"""Variety is measured on this many draws."""
_MOST_FAILURES = 3


@dataclass
class Checked:
    """The findings for one case of one exercise."""

    exercise: str
    case: str = ""
    failures: list[str] = field(default_factory=list)
    audited: set[str] = field(default_factory=set)
    unaudited: dict[str, str] = field(default_factory=dict)
    """The kind of each part that the audit did not reach in some draw, by the part's name."""
    distinct: int = 0
    """How many of `CLASS_SIZE` draws have different keys."""
    draws: int = 0
    """How many different draws there are, counted up to 500."""
    copying: dict[str, Copying] = field(default_factory=dict)
    """For each typed part, by name."""


def check(
    course: Course,
    targets: Sequence[str] = (),
    *,
    draws: int = 10,
    seed: int = 1,
    progress: Progress = silent,
) -> list[Checked]:
    """Check these exercises, topics or quiz files; by default, the whole bank."""
    bank, look = course.bank(), look_of(course)
    requests: list[Request] = []
    found: list[Checked] = []
    for target in [targets] if isinstance(targets, str) else targets or bank.ids:
        topic = [each for each in bank.ids if each.startswith(f"{target.rstrip('/')}/")]
        if not topic and course.is_quiz(target):
            quiz = course.quiz(target)
            slots = plan_of(quiz, bank, course.edition_if_built(quiz), anew=True).slots
            requests += (request for slot in slots for request in slot.requests)
            continue
        for name in topic or [target]:
            try:
                requests += (Request(bank[name], case) for case in bank[name].cases or [""])
            except QuizgenError as error:
                if name not in bank.paths:
                    raise
                found.append(Checked(name, failures=[str(error)]))
    seeds = range(seed, seed + draws)
    return found + [_check(request, look, seeds) for request in progress(requests, "Checking")]


def _check(request: Request, look: Look, seeds: range) -> Checked:
    exercise = request.exercise
    checked = Checked(exercise.id, request.case)
    variants: list[Variant] = []
    for seed in range(seeds.start, max(seeds.stop, seeds.start + CLASS_SIZE)):
        where = f"(seed {seed}{f', case {request.case}' if request.case else ''})"
        try:
            variant, failures = _one_draw(request, look, seed, checked if seed in seeds else None)
            if not variants:
                _typeset(variant, exercise, look)
            variants.append(variant)
        except QuizgenError as error:
            failures = [str(error)]
        checked.failures += (f"{failure} {where}" for failure in failures)
        if len(checked.failures) >= _MOST_FAILURES:
            return checked
    sample = variants[:CLASS_SIZE]
    checked.distinct = len({repr([part.answer["key"] for part in each.items]) for each in sample})
    checked.copying = copying(sample)
    checked.draws = different_draws(request) if sample and sample[0].parameters else 1
    if (
        sample
        and sample[0].parameters
        and all(v.parameters == sample[0].parameters for v in sample)
    ):
        message = f"all {len(sample)} draws have the same parameters. Draw them from `rng`."
        checked.failures.append(str(exercise.error(message)))
    return checked


def _one_draw(
    request: Request, look: Look, seed: int, checked: Checked | None
) -> tuple[Variant, list[str]]:
    """The variant that `preview --seed` shows, and its faults. It is audited if `checked` is."""
    exercise, seeds = request.exercise, sample_seeds(seed)
    drawn = draw(request, seeds.rng(exercise.id))
    variant = freeze(drawn, seeds.rng(exercise.id, "order"), exercise.id, 1)
    proofread(variant, exercise, look)
    if checked is None:
        return variant, []
    with exercise.blamed():
        audit = drawn.problem.audit(seeds.rng(exercise.id, "audit"))
        if not isinstance(audit, Mapping):
            raise TypeError("`audit` must return a dict from the parts' names to their keys")
    checked.audited.update(item.name for item in variant.items if item.name in audit)
    checked.unaudited.update({i.name: i.kind for i in variant.items if i.name not in audit})
    return variant, [str(exercise.error(fault, part)) for part, fault in faults(drawn, audit)]


def _typeset(variant: Variant, exercise: Exercise, look: Look) -> None:
    from quizgen.render.notebook.documents import (
        key_notebook_text,
        notebook_text,
        validate_notebook,
    )
    from quizgen.render.pdf.documents import key_pdf, paper_pdf

    paper = Paper(quiz="check", code="SAMPLE", series="sample", holder="1", variants=(variant,))
    heading = Heading(title=exercise.title)
    paper_pdf(look, heading, shown(paper), None)
    validate_notebook(notebook_text(look, heading, shown(paper), None))
    key_pdf(look, heading, paper, None)
    validate_notebook(key_notebook_text(look, heading, paper, None))
