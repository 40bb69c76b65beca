"""Draw an exercise until the draw is fit to issue, or rebuild a recorded draw."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from quizgen.authoring.exercise import Exercise
from quizgen.authoring.parameters import recall
from quizgen.authoring.problem import Part, Problem
from quizgen.authoring.rng import Rejected, Rng
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Variant
from quizgen.model.quiz_question import MOST_POINTS

_MOST_DRAWS = 20_000
_MOST_CLASHES = 200


@dataclass(frozen=True)
class Request:
    """What a quiz asks of an exercise."""

    exercise: Exercise
    case: str = ""
    parts: tuple[str, ...] | None = None
    """The names of the parts to set; all of them by default."""
    points: float | None = None
    """The total to scale those parts to."""
    title: str | None = None


@dataclass(frozen=True)
class Draw:
    request: Request
    problem: Problem
    parts: tuple[Part, ...]


def draw(request: Request, rng: Rng) -> Draw:
    """A draw that meets its own requirements, and in which each named mistake can be told apart."""
    exercise = request.exercise
    clashes: Counter[tuple[str, str]] = Counter()
    with exercise.blamed():
        for _ in range(_MOST_DRAWS):
            try:
                result = _with_parts(request, unchecked_draw(request, rng))
            except Rejected:
                continue
            clash = next(filter(None, map(_clash, result.parts)), None)
            if clash is None:
                return result
            clashes[clash] += 1
            if clashes.total() == _MOST_CLASHES:
                break
    if clashes:
        part, trouble = clashes.most_common(1)[0][0]
        raise exercise.error(
            f"in draw after draw {trouble}. Check the key, the mistakes and the tolerance.", part
        )
    raise exercise.error(f"no draw in {_MOST_DRAWS:,} met the `require` conditions. Loosen them.")


def unchecked_draw(request: Request, rng: Rng) -> Problem:
    """One try at the parameters, with no part made yet. It may raise `Rejected`."""
    make: Callable[..., Problem] = request.exercise.problem.draw
    return make(rng, **{"case": request.case} if request.case else {})


def minutes_of(request: Request) -> float | None:
    """The exercise's minutes. If only some parts are set, their share by points."""
    minutes = request.exercise.minutes
    if minutes is None or request.parts is None:
        return minutes
    parts = draw(replace(request, parts=None), Rng(0)).parts
    chosen = sum(part.points for part in parts if part.name in request.parts)
    return minutes * chosen / sum(part.points for part in parts)


def restore(request: Request, variant: Variant) -> Draw:
    """Today's exercise with the parameters of a recorded variant."""
    exercise = request.exercise
    parameters = recall(variant)
    try:
        problem = exercise.problem._restored(parameters, variant.case)
    except TypeError as error:
        raise exercise.error(
            f"the issued papers have the parameters {', '.join(parameters) or '(none)'}, and the "
            "exercise now has others. Put its fields back, give a new field a default, or draw "
            "new papers with `quizgen build --redraw`."
        ) from error
    try:
        with exercise.blamed():
            return _with_parts(request, problem)
    except Rejected:
        raise exercise.error(
            f"a `require` outside the draw refuses the issued parameters "
            f"{variant.parameters!s:.200}. Move it into the draw, where it affects new papers only."
        ) from None


def _with_parts(request: Request, problem: Problem) -> Draw:
    if not isinstance(problem, Problem):
        raise request.exercise.error("`draw` must end with `return cls(...)`.")
    offered = problem._offered()
    names = [name for name, _ in offered]
    if not offered:
        raise request.exercise.error("it has no part in this draw.")
    parts = []
    for index, (name, make) in enumerate(offered):
        if name in names[:index]:
            raise request.exercise.error("two parts have this name. Rename one.", name)
        if request.parts is not None and name not in request.parts:
            continue
        with request.exercise.blamed(name):
            part = make()
        if not 0 < part.points <= MOST_POINTS:
            raise request.exercise.error(
                f"its points must be positive, and at most {MOST_POINTS:,}.", part.name
            )
        if part.follow and (later := set(part.follow.parts) - set(names[:index])):
            raise request.exercise.error(
                f"it follows through from '{min(later)}', which is not an earlier part.", part.name
            )
        with request.exercise.blamed(name):
            parts.append(_following_what_is_set(part, request, dict(offered)))
    if unknown := set(request.parts or ()) - set(names):
        raise QuizgenError(
            f"{request.exercise.id} has no part '{min(unknown)}'"
            f"{f' in the case {request.case}' if request.case else ''}. "
            f"Its parts are {', '.join(names)}."
        )
    return Draw(request, problem, tuple(parts))


def _following_what_is_set(
    part: Part, request: Request, offered: Mapping[str, Callable[[], Part]]
) -> Part:
    """The part, whose follow-through takes the true keys of earlier parts that are left out."""
    if part.follow is None or request.parts is None:
        return part
    left_out = [name for name in part.follow.parts if name not in request.parts]
    if len(left_out) == len(part.follow.parts):
        return replace(part, follow=None)
    keys = {name: offered[name]().answer for name in left_out}
    return replace(part, follow=part.follow.assuming(keys)) if keys else part


def _clash(part: Part) -> tuple[str, str] | None:
    """The part's name and the trouble, if a named mistake passes for the key or for another."""
    clash = part.answer.clash(part.mistakes)
    if clash is None:
        return None
    first, second = clash
    if second is None:
        return part.name, f"the checker would accept its mistake number {first + 1}"
    return part.name, f"its mistakes number {first + 1} and {second + 1} are the same answer"
