"""How long a quiz is: its sheets of paper, and the minutes that its exercises should take."""

from statistics import mean

from quizgen.authoring.drawing import Request, minutes_of
from quizgen.course.plan import Plan
from quizgen.files import file_stem
from quizgen.grading.fits import Fits
from quizgen.grading.state import QuizState
from quizgen.render.class_files import page_counts


def sides_of(state: QuizState) -> tuple[int, ...]:
    """The different lengths of the papers that have been written, apart from large print."""
    if state.edition.versions:
        stems = [f"version-{letter}" for letter in state.current("version")]
    else:
        large = Fits(state).sizes
        stems = [file_stem(each.id) for each in state.enrolled if each.id not in large]
    return tuple(sorted(set(page_counts(state.folder, stems))))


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
