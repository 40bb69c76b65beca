"""A quiz file joined to the bank: what to draw for each paper, and from which seeds."""

import hashlib
import hmac
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import msgspec

from quizgen.authoring.bank import Bank
from quizgen.authoring.drawing import Request, draw, restore
from quizgen.authoring.exercise import Exercise
from quizgen.authoring.images import files_named_in
from quizgen.authoring.quiz_question import inline_exercise
from quizgen.authoring.rng import Rng
from quizgen.authoring.variants import freeze
from quizgen.course.quizzes import choices, upgrades
from quizgen.course.quizzes.points import with_round_points
from quizgen.course.quizzes.pools import requests_of
from quizgen.course.quizzes.quiz import Quiz, QuizProblem
from quizgen.course.quizzes.slots import is_issued, places_of, unset_since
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
    turn: int | None = None
    """Its place among the papers as they are drawn, by which cases are dealt."""

    def number(self, *purpose: str) -> int:
        message = msgspec.json.encode([self.quiz, self.series, self.holder, self.attempt, *purpose])
        return int.from_bytes(hmac.digest(self.secret, message, "sha256"))

    def shared(self, *purpose: str) -> int:
        """A number that is the same for every paper of the quiz."""
        return Seeds(self.secret, self.quiz, "own", "").number(*purpose)

    def rng(self, *purpose: str) -> Rng:
        return Rng(self.number(*purpose))

    def variant(self, request: Request, slot: str, number: int) -> Variant:
        return freeze(draw(request, self.rng(slot)), self.rng(slot, "order"), slot, number)


@dataclass(frozen=True)
class Slot:
    name: str
    requests: tuple[Request, ...]
    pick: int
    picked: bool
    """Whether its exercises come from a `from` list. Otherwise they are cases of one."""
    widened: bool = False
    """Whether it was issued with a choice of `parts`, and now has none."""
    choices: bool = False
    """Whether its parts are to be multiple choice."""
    unset: Collection[str] = ()
    """Which of `points` and `title` it was issued with, and now lacks."""

    def converted(
        self, variant: Variant, request: Request, seeds: Seeds, leaving: Collection[str]
    ) -> Variant:
        """With options, but for the parts that it is `leaving`."""
        from quizgen.authoring.choices import conversion

        others = conversion.other_draws(choices.plain(request), seeds.shared("other draws"))
        return conversion.with_choices(variant, seeds.rng(variant.slot, "options"), others, leaving)

    def unfit_parts(self, request: Request) -> set[str]:
        """Those that cannot be multiple choice in one of the exercise's cases, and so in any."""
        from quizgen.authoring.choices import conversion

        cases = [each for each in self.requests if each.exercise.id == request.exercise.id]
        known = (each if each.case else replace(each, case=request.case) for each in cases)
        return {name for each in known for name in conversion.unfit_parts(choices.plain(each))}

    def chosen(self, seeds: Seeds) -> Iterator[tuple[str, Request]]:
        if not self.picked and seeds.turn is not None:
            first = replace(seeds, holder="", attempt=0).number(self.name, "first case")
            chosen: Iterable[Request] = [self.requests[(first + seeds.turn) % len(self.requests)]]
        else:
            chosen = seeds.rng(self.name, "pick").sample(self.requests, self.pick)
        return ((self.name_of(request), request) for request in chosen)

    def name_of(self, request: Request) -> str:
        """The `Variant.slot` of what is drawn for it."""
        if not self.picked:
            return self.name
        earlier = self.requests[: self.requests.index(request)]
        repeats = sum(each.exercise.id == request.exercise.id for each in earlier)
        return f"{self.name}@{request.exercise.id}{f'#{repeats + 1}' if repeats else ''}"

    def holds(self, variant: Variant) -> bool:
        return variant.slot == self.name or variant.slot.startswith(
            f"{self.name}@{variant.problem}"
        )


@dataclass(frozen=True)
class Plan:
    slots: tuple[Slot, ...]
    places: tuple[Place, ...] = ()
    upgraded: Mapping[str, str] = field(default_factory=dict)
    """The shipped exercises that have changed since the class's papers were drawn."""
    models: Sequence[Variant] = ()
    """What the class has for each slot and case. A further paper gets the same parts and points."""
    untouched: Collection[str] = ()
    """The exercises that nobody has edited. An amendment leaves their variants as recorded."""

    @property
    def exercises(self) -> dict[str, Exercise]:
        return {each.exercise.id: each.exercise for slot in self.slots for each in slot.requests}

    def following(self, papers: Iterable[Paper]) -> "Plan":
        """The plan for further papers beside these."""
        models: dict[tuple[str, str], Variant] = {}
        for paper in papers:
            models = {(each.slot, each.case): each for each in paper.variants} | models
            if len(models) >= sum(len(slot.requests) for slot in self.slots):
                break
        return replace(self, models=tuple(models.values()))

    def paper(self, seeds: Seeds, code: str) -> Paper:
        chosen = ((slot, *pair) for slot in self.slots for pair in slot.chosen(seeds))
        variants = (self._drawn(*each, number, seeds) for number, each in enumerate(chosen, 1))
        return Paper(
            quiz=seeds.quiz,
            code=code,
            series=seeds.series,
            holder=seeds.holder,
            attempt=seeds.attempt,
            variants=tuple(variants),
        )

    def variant_like(self, variant: Variant, seeds: Seeds) -> Variant:
        """The same exercise in the same place, drawn from other seeds."""
        slot, request = next(
            (slot, each)
            for slot in self.slots
            for each in slot.requests
            if slot.name_of(each) == variant.slot and _is_of(variant, each)
        )
        return self._drawn(slot, variant.slot, request, variant.number, seeds)

    def amended(self, paper: Paper, secret: bytes) -> Paper:
        """The paper with today's wording and keys, and its own numbers and labels."""
        seeds = Seeds(secret, paper.quiz, paper.series, paper.holder, paper.attempt)
        issued = *paper.variants, *paper.retired
        numbers = count(len(issued) + 1)
        variants: list[Variant] = []
        for slot in self.slots:
            kept = [self._restored(each, slot, seeds) for each in issued if slot.holds(each)]
            variants += kept or (
                self._drawn(slot, *pair, next(numbers), seeds) for pair in slot.chosen(seeds)
            )
        variants.sort(key=lambda variant: variant.number)
        retired = tuple(each for each in issued if not any(s.holds(each) for s in self.slots))
        return msgspec.structs.replace(paper, variants=tuple(variants), retired=retired)

    def corrected(self, paper: Paper, secret: bytes, exercises: Collection[str]) -> Paper:
        """A paper from before a redraw, with today's wording and keys for just these exercises."""
        seeds = Seeds(secret, paper.quiz, paper.series, paper.holder, paper.attempt)

        def correct(variant: Variant) -> Variant:
            if variant.problem not in exercises or variant.problem in self.upgraded:
                return variant
            names = tuple(part.name for part in variant.items)
            exercise = self.exercises[variant.problem]
            request = Request(exercise, variant.case, names, variant.points, variant.title)
            slot = Slot(variant.slot, (request,), 1, False, choices=variant.choices)
            return self._restored(variant, slot, seeds)

        return msgspec.structs.replace(paper, variants=tuple(map(correct, paper.variants)))

    def _drawn(self, slot: Slot, name: str, request: Request, number: int, seeds: Seeds) -> Variant:
        others = [each for each in self.models if slot.holds(each)]
        model = next((each for each in others if each.slot == name and _is_of(each, request)), None)
        shape = model if request.exercise.id in self.upgraded else None
        if shape:
            request = upgrades.request_like(request, shape)
        else:
            request = replace(request, case=request.exercise.case_named(request.case or None))
            if others and request.points is None and len(slot.requests) > 1:
                request = replace(request, points=others[0].points)
        variant = seeds.variant(request, name, number)
        if slot.choices:
            leaving = choices.left_written(model) if model else slot.unfit_parts(request)
            variant = slot.converted(variant, request, seeds, leaving)
        if shape:
            return upgrades.shaped_like(variant, shape)
        return variant if request.points is None else with_round_points(variant, model)

    def _restored(self, variant: Variant, slot: Slot, seeds: Seeds) -> Variant:
        if variant.choices != slot.choices:
            raise QuizgenError(
                f"Problem {variant.number} was issued {'with' if variant.choices else 'without'} "
                '`answers = "choices"`, and an amendment cannot change that. Put it back, or draw '
                "new papers with `quizgen build --redraw`."
            )
        if variant.problem in self.untouched:
            return variant
        fitting = [each for each in slot.requests if _is_of(variant, each)]
        if not fitting:
            raise QuizgenError(
                f"Problem {variant.number} was issued as {variant.problem}"
                f"{f' in the case {variant.case}' if variant.case else ''}, and an amendment keeps "
                "its numbers. Put that back in the quiz file, or draw new papers with "
                "`quizgen build --redraw`."
            )
        request = next((each for each in fitting if slot.name_of(each) == variant.slot), fitting[0])
        if request.points is None and len(slot.requests) > 1:
            request = replace(request, points=variant.points)
        if variant.problem in self.upgraded:
            if slot.widened and not variant.retired:
                raise upgrades.cannot_add(variant.problem, "its other parts")
            if "title" in slot.unset:
                request = replace(request, title=request.exercise.title)
            if "points" in slot.unset:
                variant, request = upgrades.unscaled(variant, request, slot.requests)
            return upgrades.rearranged(variant, request)
        rng = seeds.rng(variant.slot, "order")
        restored = freeze(restore(request, variant), rng, variant.slot, variant.number, variant)
        if slot.choices:
            from quizgen.authoring.choices.conversion import as_issued

            issued = {part.name for part in (*variant.items, *variant.retired)}
            if {part.name for part in restored.items} - issued:
                restored = slot.converted(
                    restored, request, seeds, issued | slot.unfit_parts(request)
                )
            with request.exercise.blamed():
                restored = as_issued(restored, variant)
        return restored if request.points is None else with_round_points(restored, variant)


def _is_of(variant: Variant, request: Request) -> bool:
    """A request that leaves the case open is of whichever was recorded."""
    return request.exercise.id == variant.problem and request.case in ("", variant.case)


def plan_of(quiz: Quiz, bank: Bank, edition: Edition | None = None, *, anew: bool = False) -> Plan:
    """Give the `edition` of a quiz that is built, and `anew` for papers that need not match it."""
    issued = edition.places if edition else ()
    upgraded = upgrades.upgraded_since(edition, bank) if edition and not anew else {}
    slots, places = [], places_of(quiz.file.problem, issued)
    if any(entry.question is not None for entry in quiz.file.problem):
        bank.load_kinds()
    for number, (place, entry) in enumerate(zip(places, quiz.file.problem, strict=False), 1):
        inline = entry.question is not None
        try:
            source = (
                inline_exercise(entry, f"{quiz.id}/{place.slot}", quiz.path) if inline else bank
            )
            requests = requests_of(entry, source, upgraded, issued=is_issued(place, issued))
        except QuizgenError as error:
            # A question written in place has this file and a made-up id for its place.
            trouble = error.at(f"problem {number}") if inline else f"problem {number}: {error}"
            raise QuizgenError(str(trouble), quiz.path) from error
        widened = _is_widened(entry, requests[0].exercise, place, issued)
        slot = Slot(place.slot, requests, entry.pick or 1, bool(entry.among), widened)
        slots.append(
            replace(slot, choices=quiz.has_choices(entry), unset=unset_since(place, issued))
        )
    plan = Plan(tuple(slots), places, upgraded)
    return replace(plan, untouched=_untouched(quiz, plan, bank, edition)) if edition else plan


def _untouched(quiz: Quiz, plan: Plan, bank: Bank, edition: Edition) -> set[str]:
    same = {name for name, _ in sources_of(quiz, plan, bank).items() & edition.sources.items()}
    if QUIZ_FILE in same:
        return same
    # A question written in place has a fingerprint of its whole `[[problem]]`, but for images.
    return set() if files_named_in(quiz.path) else same - bank.paths.keys()


def _is_widened(entry: QuizProblem, exercise: Exercise, new: Place, old: Sequence[Place]) -> bool:
    chosen = {word for each in old if each.slot == new.slot for word in each.words}
    return bool(entry.id and not entry.parts and chosen - set(exercise.cases))


def sources_of(quiz: Quiz, plan: Plan, bank: Bank) -> dict[str, str]:
    """Fingerprints of all that papers are made from. Rules for marking may change freely."""
    sources = {QUIZ_FILE: _fingerprint(quiz)}
    for name, exercise in plan.exercises.items():
        if upgrades.is_shipped(bank, name):
            sources[name] = plan.upgraded.get(name) or upgrades.shipped_fingerprint(bank, name)
        else:
            sources[name] = exercise.fingerprint
    return sources


def edited_since(edition: Edition, quiz: Quiz, bank: Bank) -> list[str]:
    """What the instructor has changed. No exercise is run, so a broken one is no bar."""
    own = (name for name in edition.sources if not upgrades.is_shipped(bank, name))
    now = {name: bank.fingerprint(name) for name in own if name in bank.paths}
    now = {QUIZ_FILE: _fingerprint(quiz)} | now
    return [name for name, mark in now.items() if edition.sources.get(name, mark) != mark]


def _fingerprint(quiz: Quiz) -> str:
    problems = [
        msgspec.structs.replace(x, space=None, answers="choices" if quiz.has_choices(x) else None)
        for x in quiz.file.problem
    ]
    printed = quiz.heading, quiz.file.versions, problems
    images = b"".join(path.read_bytes() for path in files_named_in(quiz.path))
    return hashlib.sha256(msgspec.json.encode(printed) + images).hexdigest()[:16]
