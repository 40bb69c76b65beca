"""What one `[[problem]]` asks of the bank, and whether its alternatives are equal."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from quizgen.authoring.bank import Bank
from quizgen.authoring.drawing import Draw, Request, draw
from quizgen.authoring.exercise import Exercise
from quizgen.authoring.rng import Rng
from quizgen.course.quizzes.quiz import PoolEntry, QuizProblem
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points


def requests_of(
    problem: QuizProblem,
    source: Bank | Exercise,
    upgraded: Collection[str],
    *,
    issued: bool,
) -> tuple[Request, ...]:
    """One for each alternative. Those that are `issued` as they stand need not be equal.

    What the file leaves open about an `upgraded` exercise is left open, for the records to say.
    """

    def request(entry: PoolEntry) -> Request:
        exercise = source[entry.id] if isinstance(source, Bank) else source
        case = (entry.case or "") if entry.id in upgraded else exercise.case_named(entry.case)
        parts = tuple(entry.parts) if entry.parts else None
        return Request(exercise, case, parts, problem.points, problem.title)

    requests = tuple(map(request, problem.entries))
    needs_worth = problem.points is None and len(requests) > 1
    if issued and not needs_worth:
        return requests  # A draw may import SciPy, which a command on issued papers seldom needs.
    current = [each for each in requests if each.exercise.id not in upgraded]
    # A trial draw shows a wrong part name now, and what the alternatives are worth.
    trials = [draw(each, Rng(0)) for each in current]
    if not needs_worth:
        return requests
    if not issued:
        _require_equal(trials, bool(problem.among))
    if len(current) < len(requests):
        return requests
    return tuple(replace(each, points=max(map(_worth, trials))) for each in requests)


def _worth(trial: Draw) -> float:
    return sum(part.points for part in trial.parts)


def _require_equal(trials: Sequence[Draw], is_pool: bool) -> None:
    if len({(len(trial.parts), round(_worth(trial), 6)) for trial in trials}) <= 1:
        return
    lines = (
        f"  {trial.request.exercise.id}{f' ({trial.request.case})' if trial.request.case else ''}: "
        f"{format_points(_worth(trial))} points in {', '.join(p.name for p in trial.parts)}"
        for trial in trials
    )
    longest = max(trials, key=lambda trial: len(trial.parts))
    names = ", ".join(f'"{p.name}"' for p in longest.parts[: min(len(t.parts) for t in trials)])
    choice = f"parts = [{names}]"
    example = f'{{ id = "{longest.request.exercise.id}", {choice} }}' if is_pool else choice
    mend = (
        f"Give each as many parts and points, as in `{example}`. If they are as much work as they "
        f"stand, say what each is worth: `points = {format_points(max(map(_worth, trials)))}`."
    )
    raise QuizgenError("\n".join(["students would get unequal work.", *lines, mend]))
