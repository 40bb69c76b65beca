"""Practice on the site: fresh numbers without end, but never what stands on an open paper."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from quizgen.authoring.bank import Bank
from quizgen.authoring.drawing import Request
from quizgen.authoring.exercise import Exercise
from quizgen.course.folder import Course
from quizgen.course.quizzes.plan import Plan, Seeds, Slot
from quizgen.grading.keys_in_use import MOST_TRIES, InUse, open_quizzes, spared
from quizgen.grading.online.offers import moment
from quizgen.grading.online.sittings import Refused
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Paper
from quizgen.shipped import files_stamp


class Practice:
    """Draws that spare every quiz that someone can still sit, whether online or not."""

    def __init__(self) -> None:
        self._bank: tuple[str, Bank] | None = None
        self._known: dict[str, tuple[int, InUse]] = {}
        self._open: tuple[object, list[InUse]] = None, []
        self._drawn: dict[tuple[str, int], Paper] = {}

    def bank(self, course: Course) -> Bank:
        stamp = files_stamp(course.root / "problem_bank")
        if self._bank is None or self._bank[0] != stamp:
            self._bank, self._drawn = (stamp, course.bank()), {}
        return self._bank[1]

    def paper(self, course: Course, exercise: str, number: int, now: float) -> Paper:
        """The same number gives the same draw, for as long as that is on no open paper."""
        bank = self.bank(course)
        if exercise not in opened_exercises(bank, course.settings.site.practice):
            raise Refused("This exercise is not open for practice.")
        stamp = files_stamp(course.records.path, *course.quiz_files), now // 60
        if stamp != self._open[0]:
            in_use = [self._in_use(state) for state in open_quizzes(course, moment(now))]
            self._open, self._drawn = (stamp, in_use), {}
        if (exercise, number) not in self._drawn:
            drawn = _drawn(course.records.secret, bank[exercise], number, self._open[1])
            self._drawn[exercise, number] = drawn
        return self._drawn[exercise, number]

    def _in_use(self, state: QuizState) -> InUse:
        last = max((issue.number for issue in state.papers.issues.values()), default=0)
        if self._known.get(state.quiz.id, (None,))[0] != last:
            self._known[state.quiz.id] = last, InUse(state.quiz.name, state.papers.values())
        return self._known[state.quiz.id][1]


def opened_exercises(bank: Bank, names: Iterable[str]) -> list[str]:
    """The ids that `practice` in `[site]` names, directly or by their topic."""
    ids = []
    for name in (each.strip("/ ") for each in names):
        found = [each for each in bank.ids if each == name or each.startswith(f"{name}/")]
        if not found:
            raise QuizgenError(
                f"site, practice: there is no exercise or topic '{name}'. See `quizgen list`."
            )
        ids += found
    return list(dict.fromkeys(ids))


def _drawn(secret: bytes, exercise: Exercise, number: int, in_use: Sequence[InUse]) -> Paper:
    plan = Plan((Slot(exercise.id, (Request(exercise, exercise.case_named(None)),), 1, False),))
    for attempt in range(MOST_TRIES):
        seeds = Seeds(secret, "practice", "sample", str(number), attempt)
        paper = plan.paper(seeds, "PRACTICE")
        if (variant := spared(paper.variants[0], in_use)).items:
            return replace(paper, variants=(variant,))
    raise Refused("This exercise is closed for practice for now. Choose another.")
