"""Give a variant's parts their options, and keep issued options through an amendment."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from string import ascii_uppercase

from msgspec.structs import replace

from quizgen.authoring.choices.guessing import NUMERAL, Surroundings
from quizgen.authoring.choices.options import UNUSABLE, Question, options_for
from quizgen.authoring.choices.styles import Offer, tree_of
from quizgen.authoring.drawing import Request, draw
from quizgen.authoring.rng import Rng
from quizgen.authoring.variants import freeze
from quizgen.checker import Choice, FollowThrough, Mistake, Written, from_data
from quizgen.checker.notation.tree import Node
from quizgen.model.paper import IssuedPart, Option, Variant

FEWEST = 4
"""A part that cannot always have so many options stays written."""
_TRIALS = 5
_OTHER_DRAWS = 24

Others = Mapping[str, Sequence[Sequence[Node]]]
"""For each part, the key and the named mistakes of some other draws."""


@lru_cache(maxsize=64)
def other_draws(request: Request, seed: int, count: int = _OTHER_DRAWS) -> Others:
    found: dict[str, list[list[Node]]] = {}
    rng = Rng(seed)
    for _ in range(count):
        for part in draw(request, rng).parts:
            if not isinstance(part.answer, Choice | Written):
                found.setdefault(part.name, []).append(Question(part.answer, part.mistakes).trees)
    return found


@lru_cache(maxsize=64)
def unfit_parts(request: Request) -> frozenset[str]:
    """The parts with too few wrong answers to offer. Trial draws decide, so it holds for all."""
    others, rng = other_draws(request, 0, 2 * _TRIALS), Rng(1)
    trials = (freeze(draw(request, rng), rng, "", 1) for _ in range(_TRIALS))
    offered = (pair for trial in trials for pair in _offers(trial, rng, others, ()))
    return frozenset(name for name, offers in offered if len(offers) < FEWEST)


def with_choices(variant: Variant, rng: Rng, others: Others, leaving: Collection[str]) -> Variant:
    """With options for each part that a machine grades, but for those that it is `leaving`."""
    offered = dict(_offers(variant, rng, others, leaving))

    def converted(part: IssuedPart) -> IssuedPart:
        offers = rng.shuffled(offered.get(part.name, ()))
        return _as_choice(part, [(x.key, x.shown) for x in offers]) if offers[1:] else part

    return replace(variant, items=tuple(map(converted, variant.items)), choices=True)


def as_issued(variant: Variant, issued: Variant) -> Variant:
    """The amended variant with the options that were issued, each judged afresh."""
    before = {part.name: part for part in (*issued.items, *issued.retired)}

    def kept(part: IssuedPart) -> IssuedPart:
        if not (old := before.get(part.name)) or not old.offered:
            return part
        if part.options or part.by_hand:
            raise ValueError(
                f"part {part.label} was issued with options made from its key, so it cannot "
                "become a choice or a written answer. Give the new part another name"
            )
        texts = (option.text for option in old.options)
        return _as_choice(part, list(zip(old.offered, texts, strict=True)))

    return replace(variant, items=tuple(map(kept, variant.items)), choices=True)


def _question(part: IssuedPart) -> Question:
    return Question(from_data(part.answer), [Mistake.from_data(each) for each in part.mistakes])


def _offers(
    variant: Variant, rng: Rng, others: Others, leaving: Collection[str]
) -> Iterator[tuple[str, list[Offer]]]:
    """Each part's options, key first, chosen in the light of the other parts'."""
    parts = [x for x in variant.items if not (x.options or x.by_hand or x.name in leaving)]
    questions = {part.name: _question(part) for part in parts}
    done: dict[str, list[Offer]] = {}
    for at, part in enumerate(parts):
        later = (questions[each.name].printed for each in parts[at + 1 :])
        around = Surroundings(
            frozenset(map(float, NUMERAL.findall(f"{variant.question} {part.prompt}"))),
            earlier=[offers for offers in done.values() if offers],
            later=[offer for printed in later if printed for offer in printed[1]],
        )
        done[part.name] = options_for(
            questions[part.name],
            rng,
            around,
            others=others.get(part.name, ()),
            following=list(_following(part, questions, done)),
        )
        yield part.name, done[part.name]


def _following(
    part: IssuedPart, questions: Mapping[str, Question], done: Mapping[str, Sequence[Offer]]
) -> Iterator[Node]:
    """Where each wrong option of an earlier part leads, so that not only the keys fit together."""
    rule = FollowThrough.from_data(part.follow) if part.follow else None
    if rule is None or not all(done.get(name) for name in rule.parts):
        return
    for at in range(1, min(len(done[name]) for name in rule.parts)):
        earlier = {name: (questions[name].answer, done[name][at].key) for name in rule.parts}
        with suppress(*UNUSABLE):
            yield tree_of(rule.implied(questions[part.name].answer, earlier))


def _as_choice(part: IssuedPart, offers: Sequence[tuple[str, str]]) -> IssuedPart:
    """The part with these options in this order, each given as a key and as Markdown."""
    question = _question(part)
    texts = {key.replace(" ", "").replace(",", "|").replace(";", "|"): text for key, text in offers}
    keys = dict(zip(texts, (key for key, _ in offers), strict=True))
    right = [id for id, key in keys.items() if question.verdict(key).verdict == "correct"]
    advice = "This is right too."
    if not right:
        right = list(texts)
        advice = f"The right answer, {part.key_shown}, was not offered, so every option counts."
    answer = Choice(texts, right[0], shuffle=False)
    mistakes = [Mistake(id, advice, 1.0) for id in right[1:]]
    mistakes += [
        Mistake(id, made.feedback, made.credit, made.name)
        for id, key in keys.items()
        if id not in right and (made := question.mistake_in(key))
    ]
    prompt = part.prompt
    if unit := part.answer["options"].get("unit"):
        prompt += ("\n\n" if "\n" in prompt else " ") + f"The unit is {unit}."
    return replace(
        part,
        prompt=prompt,
        instructions=answer.instructions,
        space=0,
        options=tuple(map(Option, texts, ascii_uppercase, texts.values())),
        offered=tuple(key for key, _ in offers),
        answer=answer.to_data(),
        key=answer.typed_key,
        key_shown=answer.shown_key,
        mistakes=tuple(x.to_data() | {"shown": answer.letters[x.key]} for x in mistakes),
        follow=None,
    )
