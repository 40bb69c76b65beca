"""What practice must not show, on the site or in a booklet: the keys of a quiz that is open."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as changed
from datetime import UTC, datetime
from string import ascii_uppercase

from msgspec.structs import replace

from quizgen.course.folder import SETTINGS_FILE, Course
from quizgen.course.quizzes.plan import Plan, Seeds, plan_of
from quizgen.course.quizzes.quiz import Quiz
from quizgen.course.students.roster import read_roster
from quizgen.grading.marks.verdicts import key_of
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import IssuedPart, Paper, Series, Variant
from quizgen.submissions.matching.fit import is_key

MOST_TRIES = 40
"""After so many draws that are all in use, an exercise is taken to have no other."""


class InUse:
    """What the papers of one quiz hold."""

    def __init__(self, quiz: str, papers: Iterable[Paper], formulas: bool = True) -> None:
        """Without `formulas`, a key that is the same for everyone may be shown."""
        self.quiz, self._draws = quiz, set[int]()
        self._parts: defaultdict[tuple[str, str, str], dict[str, IssuedPart]] = defaultdict(dict)
        for variant in (variant for paper in papers for variant in paper.variants):
            self._draws.update(_marks_of(variant))
            for part in variant.items if formulas else ():
                by_key = self._parts[variant.problem, variant.case, part.name]
                if len(by_key) < MOST_TRIES:
                    by_key[_plain_key(part)] = part

    def holds(self, variant: Variant) -> bool:
        return not self._draws.isdisjoint(_marks_of(variant))

    def spared(self, variant: Variant) -> Variant:
        """Without its parts that would give a key away: all, if it is one of these draws.

        A part whose key is the same on every paper is given away by any draw.
        """
        if self.holds(variant):
            return replace(variant, items=())
        kept = (part for part in variant.items if not self._fits_all(variant, part))
        return replace(variant, items=tuple(kept))

    def _fits_all(self, variant: Variant, part: IssuedPart) -> bool:
        issued, own = self._parts.get((variant.problem, variant.case, part.name)), _plain_key(part)
        if not issued:
            return False
        # An option spells the key otherwise than the exercise does.
        return all(
            key == own
            or (is_key(part, key) if each.offered else part.offered and is_key(each, own))
            for key, each in issued.items()
        )


def spared(variant: Variant, in_use: Iterable[InUse]) -> Variant:
    for each in in_use:
        variant = each.spared(variant)
    return variant


def open_quizzes(course: Course, now: datetime) -> list[QuizState]:
    """Those that are built, and whose solutions are held back, whether online or not."""
    built = course.records.quizzes()
    in_folder = {quiz.id: quiz for quiz in _readable(course)}
    quizzes = (course.built_from(each) or in_folder.get(each) for each in built)
    states = (quiz_state(course, quiz) for quiz in quizzes if quiz)
    return [state for state in states if changed(state.timing, now=now).holds_solutions]


def in_use_for_booklet(
    course: Course, exercises: Collection[str], named: Sequence[Quiz]
) -> list[InUse]:
    """A booklet is kept, so it also spares the papers that `build` has still to draw.

    Of those, only the quizzes that it is made from withhold a formula. Otherwise a term of quiz
    files would leave little to practise.
    """
    if not (course.root / SETTINGS_FILE).is_file():
        return [InUse(quiz.name, _to_come(course, quiz, exercises, b"", ["any"])) for quiz in named]
    now, built = datetime.now(UTC), course.records.quizzes()
    in_use = [InUse(each.quiz.name, each.papers.values()) for each in open_quizzes(course, now)]
    files = course.roster_files
    holders = [each.id for each in read_roster(*files)] if all(f.is_file() for f in files) else []
    for quiz in {quiz.id: quiz for quiz in (*_readable(course), *named)}.values():
        due = quiz.late_rule.due
        if quiz.id not in built and not (due and due.astimezone() < now):
            with suppress(QuizgenError):  # A quiz that cannot be built yet has no papers to spare.
                papers = _to_come(
                    course, quiz, exercises, course.records.secret, holders or ["any"]
                )
                in_use.append(InUse(quiz.name, papers, formulas=quiz in named))
    return in_use


def _to_come(
    course: Course, quiz: Quiz, exercises: Collection[str], secret: bytes, students: Sequence[str]
) -> Iterator[Paper]:
    """The papers that a first build would draw, with just the problems that set these."""
    slots = plan_of(quiz, course.bank()).slots
    sharing = (s for s in slots if any(each.exercise.id in exercises for each in s.requests))
    plan = Plan(tuple(changed(slot, choices=False) for slot in sharing))
    series: Series = "version" if quiz.file.versions else "own"
    holders = ascii_uppercase[: quiz.file.versions] if quiz.file.versions else students
    for turn, holder in enumerate(holders if plan.slots else ()):
        yield plan.paper(Seeds(secret, quiz.id, series, holder, 0, turn), "")


def _readable(course: Course) -> Iterator[Quiz]:
    for path in course.quiz_files:
        with suppress(QuizgenError):
            yield course.quiz(path)


def _plain_key(part: IssuedPart) -> str:
    """For a part that was made multiple choice, the right option, whatever stands beside it."""
    right = (
        key for key, o in zip(part.offered, part.options, strict=False) if o.letter == part.key
    )
    return next(right, None) or (key_of(part) if part.options else part.key)


def _marks_of(variant: Variant) -> set[int]:
    """Two draws are one if they have the same numbers, or would read the same."""
    numbers = variant.problem, variant.case, repr(variant.parameters)
    readings = ((variant.question, part.prompt, _plain_key(part)) for part in variant.items)
    return {hash(numbers), *map(hash, readings)}
