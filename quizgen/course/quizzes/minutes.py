"""The minutes that a quiz's exercises should take."""

from statistics import mean

from quizgen.authoring.drawing import Request, minutes_of
from quizgen.course.quizzes.plan import Plan


def minutes_in(plan: Plan) -> tuple[float, tuple[int, ...]]:
    """The total of the problems that state their minutes, and the numbers of those that do not."""
    total, untimed = 0.0, []
    for number, slot in enumerate(plan.slots, 1):
        known = [each for each in map(_minutes, slot.requests) if each is not None]
        if known:
            total += slot.pick * mean(known)
        else:
            untimed.append(number)
    return total, tuple(untimed)


def _minutes(request: Request) -> float | None:
    case = request.exercise.case_named(request.case or None)
    return minutes_of(Request(request.exercise, case, request.parts))
