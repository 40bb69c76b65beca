"""A quiz file joined to the bank: what to draw for each paper, and from which seeds."""

import hashlib
import hmac
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import msgspec

from quizgen.authoring.bank import Bank
from quizgen.authoring.drawing import Request, draw, restore
from quizgen.authoring.exercise import Exercise
from quizgen.authoring.images import files_named_in
from quizgen.authoring.quiz_question import inline_exercise
from quizgen.authoring.rng import Rng
from quizgen.authoring.variants import freeze
from quizgen.course.quiz import Quiz, QuizProblem
from quizgen.course.slots import places_of
from quizgen.model.edition import Edition, Place
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Paper, Series, Variant

QUIZ_FILE = "the quiz file"


@dataclass(frozen=True)
class Seeds:
    """The seeds of one paper. Nobody without the secret can tell them from chance."""

    secret: bytes
    quiz: str
    series: Series
    holder: str
    attempt: int = 0

    def number(self, *purpose: str) -> int:
        message = msgspec.json.encode([self.quiz, self.series, self.holder, self.attempt, *purpose])
        return int.from_bytes(hmac.digest(self.secret, message, "sha256"))

    def rng(self, *purpose: str) -> Rng:
        return Rng(self.number(*purpose))


@dataclass(frozen=True)
class Slot:
    name: str
    requests: tuple[Request, ...]
    pick: int
    picked: bool
    """Whether its exercises come from a `from` list."""

    def chosen(self, seeds: Seeds) -> Iterator[tuple[str, Request]]:
        for request in seeds.rng(self.name, "pick").sample(self.requests, self.pick):
            yield f"{self.name}@{request.exercise.id}" if self.picked else self.name, request

    def holds(self, variant: Variant) -> bool:
        return variant.slot in (self.name, f"{self.name}@{variant.problem}")


@dataclass(frozen=True)
class Plan:
    slots: tuple[Slot, ...]
    places: tuple[Place, ...] = ()

    @property
    def exercises(self) -> dict[str, Exercise]:
        return {each.exercise.id: each.exercise for slot in self.slots for each in slot.requests}

    def paper(self, seeds: Seeds, code: str) -> Paper:
        chosen = (pair for slot in self.slots for pair in slot.chosen(seeds))
        variants = (_drawn(*pair, number, seeds) for number, pair in enumerate(chosen, 1))
        return Paper(
            quiz=seeds.quiz,
            code=code,
            series=seeds.series,
            holder=seeds.holder,
            attempt=seeds.attempt,
            variants=tuple(variants),
        )

    def amended(self, paper: Paper, secret: bytes) -> Paper:
        """The paper with today's wording and keys, and its own numbers and labels."""
        seeds = Seeds(secret, paper.quiz, paper.series, paper.holder, paper.attempt)
        issued = *paper.variants, *paper.retired
        numbers = count(len(issued) + 1)
        variants: list[Variant] = []
        for slot in self.slots:
            kept = [_restored(each, slot.requests, seeds) for each in issued if slot.holds(each)]
            variants += kept or (_drawn(*pair, next(numbers), seeds) for pair in slot.chosen(seeds))
        variants.sort(key=lambda variant: variant.number)
        retired = tuple(each for each in issued if not any(s.holds(each) for s in self.slots))
        return msgspec.structs.replace(paper, variants=tuple(variants), retired=retired)

    def corrected(self, paper: Paper, secret: bytes, exercises: Collection[str]) -> Paper:
        """A paper from before a redraw, with today's wording and keys for just these exercises."""
        seeds = Seeds(secret, paper.quiz, paper.series, paper.holder, paper.attempt)

        def correct(variant: Variant) -> Variant:
            if variant.problem not in exercises:
                return variant
            names = tuple(part.name for part in variant.items)
            exercise = self.exercises[variant.problem]
            request = Request(exercise, variant.case, names, variant.points, variant.title)
            return _restored(variant, [request], seeds)

        return msgspec.structs.replace(paper, variants=tuple(map(correct, paper.variants)))


def _drawn(slot: str, request: Request, number: int, seeds: Seeds) -> Variant:
    return freeze(draw(request, seeds.rng(slot)), seeds.rng(slot, "order"), slot, number)


def _restored(variant: Variant, requests: Iterable[Request], seeds: Seeds) -> Variant:
    for request in requests:
        if (request.exercise.id, request.case) == (variant.problem, variant.case):
            rng = seeds.rng(variant.slot, "order")
            return freeze(restore(request, variant), rng, variant.slot, variant.number, variant)
    raise QuizgenError(
        f"Problem {variant.number} was issued as {variant.problem}"
        f"{f' in the case {variant.case}' if variant.case else ''}, and an amendment keeps its "
        "numbers. Put that back in the quiz file, or draw new papers with `quizgen build --redraw`."
    )


def plan_of(quiz: Quiz, bank: Bank, issued: Sequence[Place] = ()) -> Plan:
    slots, places = [], places_of(quiz.file.problem, issued)
    if any(entry.question is not None for entry in quiz.file.problem):
        bank.load_kinds()
    for number, (place, entry) in enumerate(zip(places, quiz.file.problem, strict=False), 1):
        try:
            slots.append(_slot(place.slot, entry, quiz, bank))
        except QuizgenError as error:
            # A question written in place has this file and a made-up id for its place.
            inline = entry.question is not None
            trouble = error.at(f"problem {number}") if inline else f"problem {number}: {error}"
            raise QuizgenError(str(trouble), quiz.path) from error
    return Plan(tuple(slots), places)


def sources_of(quiz: Quiz, plan: Plan) -> dict[str, str]:
    """Fingerprints of all that papers are made from. Rules for marking may change freely."""
    exercises = {name: each.fingerprint for name, each in plan.exercises.items()}
    return {QUIZ_FILE: _fingerprint(quiz)} | exercises


def edited_since(edition: Edition, quiz: Quiz, bank: Bank) -> list[str]:
    """The sources that differ from the edition's. No exercise is run, so a broken one is no bar."""
    now = {name: bank.fingerprint(name) for name in edition.sources if name in bank.paths}
    now = {QUIZ_FILE: _fingerprint(quiz)} | now
    return [name for name, mark in now.items() if edition.sources.get(name, mark) != mark]


def _fingerprint(quiz: Quiz) -> str:
    printed = quiz.heading, quiz.file.versions, quiz.file.problem
    images = b"".join(path.read_bytes() for path in files_named_in(quiz.path))
    return hashlib.sha256(msgspec.json.encode(printed) + images).hexdigest()[:16]


def _slot(name: str, entry: QuizProblem, quiz: Quiz, bank: Bank) -> Slot:
    if entry.question is None:
        exercises = [bank[each] for each in ([entry.id] if entry.id else sorted(set(entry.among)))]
    else:
        exercises = [inline_exercise(entry, f"{quiz.id}/{name}", quiz.path)]
    parts = tuple(entry.parts) if entry.parts else None
    requests = [
        Request(exercise, exercise.case_named(entry.case), parts, entry.points, entry.title)
        for exercise in exercises
    ]
    # A trial draw shows a wrong part name now, and what the alternatives are worth.
    totals = [sum(part.points for part in draw(request, Rng(0)).parts) for request in requests]
    if entry.points is None and len(requests) > 1:
        requests = [replace(request, points=max(totals)) for request in requests]
    return Slot(name, tuple(requests), entry.pick or 1, bool(entry.among))
