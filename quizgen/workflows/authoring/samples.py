"""Sample papers. They are never recorded, and their seeds owe nothing to the course's secret."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from quizgen.authoring.drawing import Request
from quizgen.authoring.exercise import Exercise
from quizgen.course.quizzes.plan import Plan, Seeds, Slot
from quizgen.model.paper import Paper
from quizgen.render.look import Look
from quizgen.workflows.authoring.proofread import proofread_paper


def plan_for(exercises: Iterable[Exercise], case: str | None = None) -> Plan:
    """A quiz of these exercises, whole."""
    requests = (Request(each, each.case_named(case)) for each in exercises)
    return Plan(tuple(Slot(each.exercise.id, (each,), 1, picked=False) for each in requests))


def sample_papers(plan: Plan, look: Look, seeds: Sequence[int]) -> list[Paper]:
    papers = (plan.paper(sample_seeds(seed), f"SAMPLE-{seed}") for seed in seeds)
    return [proofread_paper(paper, plan, look) for paper in papers]


def sample_seeds(seed: int) -> Seeds:
    return Seeds(b"", "sample", "sample", str(seed))


@lru_cache(maxsize=32)
def sample(exercise: Exercise, case: str | None, seed: int, look: Look) -> Paper:
    """The paper that `preview` gives for this seed."""
    return sample_papers(plan_for([exercise], case), look, [seed])[0]
