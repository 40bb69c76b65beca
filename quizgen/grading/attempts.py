"""Which of a student's attempts count: the latest, part by part, where that can be known."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from quizgen.course.records import Issue
from quizgen.grading.history import Attempt, Dossier
from quizgen.model.submission import Doubt, Response


@dataclass(frozen=True)
class Work:
    """What a student's score rests on."""

    code: str | None
    responses: Mapping[str, Response]
    doubts: tuple[Doubt, ...]
    attempts: tuple[Attempt, ...]
    """The attempts on that paper."""
    decisive: tuple[Attempt, ...]
    """The attempts that first gave the answers that count, which settle lateness."""


def precedes(one: Attempt, other: Attempt) -> bool:
    """Whether it is known that `one` came first."""
    first, second = one.submission, other.submission
    if first.sent and second.sent and first.sent != second.sent:
        return first.sent.astimezone() < second.sent.astimezone()
    if first.late != second.late and not (first.sent or second.sent) and one.batch == other.batch:
        return second.late
    if first.serial is not None and second.serial is not None and first.serial != second.serial:
        return first.serial < second.serial
    return one.batch < other.batch


def latest(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Those that no other is known to follow."""
    last = [one for one in attempts if not any(precedes(one, other) for other in attempts)]
    # Times, serial numbers and batches can contradict each other in a circle.
    return last or list(attempts)


def work_of(dossier: Dossier, shared: Sequence[Issue]) -> Work:
    attempts = [attempt for attempt in dossier.attempts if not attempt.withdrawn]
    marked = dossier.marks[-1].value.code if dossier.marks else None
    possible = [issue.code for issue in (*dossier.papers, *shared)]
    only = possible[0] if len(possible) == 1 else None
    codes = {attempt.id: attempt.submission.code or only for attempt in attempts}

    answered = [each for each in attempts if each.submission.responses and codes[each.id]]
    written_in = [each for each in answered if not all(r.blank for r in each.submission.responses)]
    last = latest(written_in or answered)
    code = codes[last[-1].id] if last else marked or only
    doubts = list(_doubts(attempts, codes, written_in))
    if len({codes[each.id] for each in last}) > 1:
        doubts.append(Doubt("several_papers", f"{_listed(last)} answer different papers."))
    if marked and _marked_later_elsewhere(dossier, code):
        code = marked

    counted = [each for each in answered if codes[each.id] == code]
    responses, decisive = _merged(counted)
    return Work(code, responses, tuple(dict.fromkeys(doubts)), tuple(counted), decisive)


def _marked_later_elsewhere(dossier: Dossier, code: str | None) -> bool:
    """Whether another paper, such as a make-up marked by pen, was marked after the last upload."""
    live = {
        (entry.value.code, entry.value.slot, entry.value.part): entry for entry in dossier.marks
    }
    last = dossier.marks[-1]
    handed_in = {each.submission.code for each in dossier.attempts}
    return (
        last.value.code != code
        and last.value.code not in handed_in
        and any(key[0] == last.value.code and e.value.score is not None for key, e in live.items())
        and all(each.number < last.number for each in dossier.attempts)
    )


def _doubts(
    attempts: Sequence[Attempt], codes: Mapping[str, str | None], answered: Sequence[Attempt]
) -> Iterable[Doubt]:
    """The doubts about whole attempts, except those that a later, sound attempt replaces."""
    sound = [each for each in answered if not each.submission.doubts]
    for attempt in attempts:
        submission = attempt.submission
        if not submission.responses and any(precedes(attempt, later) for later in sound):
            continue
        for doubt in submission.doubts:
            yield Doubt(doubt.reason, f"{_listed([attempt])}: {doubt.message}")
        if submission.responses and not codes[attempt.id]:
            if any(_repeats(later, attempt) for later in sound):
                continue
            yield Doubt(
                "no_paper_code",
                f"{_listed([attempt])}: it has no paper code, so it is not known which paper it "
                "answers. Say which with `quizgen assign`.",
            )


def _repeats(coded: Attempt, uncoded: Attempt) -> bool:
    """Whether all its answers were also handed in with a paper code."""
    answers = {response for response in uncoded.submission.responses if not response.blank}
    return answers <= set(coded.submission.responses)


def _merged(attempts: Sequence[Attempt]) -> tuple[dict[str, Response], tuple[Attempt, ...]]:
    """The latest answer to each part. A blank never erases one."""
    given: dict[str, dict[Attempt, Response]] = {}
    responses: dict[str, Response] = {}
    for attempt in attempts:
        for response in attempt.submission.responses:
            responses[response.label] = response
            if not response.blank:
                given.setdefault(response.label, {})[attempt] = response
    decisive: dict[Attempt, None] = {}
    for label, by_attempt in given.items():
        last = latest(list(by_attempt))
        response = by_attempt[last[-1]]
        if any(_differ(response, by_attempt[other]) for other in last):
            texts = " and ".join(f"'{by_attempt[each].text[:80]}'" for each in last)
            message = f"{_listed(last)} differ ({texts}), and their order is unknown."
            response = replace(response, doubt=Doubt("unknown_order", message))
        responses[label] = response
        same = [each for each, theirs in by_attempt.items() if not _differ(response, theirs)]
        first = (one for one in same if not any(precedes(other, one) for other in same))
        decisive[next(first, same[0])] = None
    return responses, tuple(decisive)


def _differ(one: Response, other: Response) -> bool:
    return (one.text.split(), one.image) != (other.text.split(), other.image)


def _listed(attempts: Iterable[Attempt]) -> str:
    return " and ".join(f"{each.submission.source} ({each.id})" for each in attempts)
