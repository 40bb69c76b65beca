"""Which of a student's attempts count: the latest, part by part, where that can be known."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from quizgen.course.storage.records import Issue
from quizgen.grading.work.history import StudentHistory
from quizgen.model.submission import NOT_ASKED, Attempt, Doubt, Response, Submission

SITE_SOURCE = "the site"


@dataclass(frozen=True)
class CountedWork:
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


def work_of(own_history: StudentHistory, shared: Sequence[Issue]) -> CountedWork:
    attempts = [attempt for attempt in own_history.attempts if not attempt.withdrawn]
    issues = [*own_history.papers, *shared]
    codes = {
        attempt.id: attempt.submission.code or _only(i for i in issues if i.after < attempt.number)
        for attempt in attempts
    }

    answered = [each for each in attempts if _counts(each.submission) and codes[each.id]]
    written_in = [each for each in answered if not all(r.blank for r in each.submission.responses)]
    sat = {codes[each.id] for each in written_in}
    makeups = [e.code for e in own_history.papers if e.series == "makeup" and e.code in sat]
    # A make-up replaces the earlier sittings, whichever of them is graded first.
    made_up = [each for each in written_in if codes[each.id] in makeups[-1:]]
    last = latest(made_up or written_in or answered)
    by_pen = _marked_by_pen(own_history, {codes[each.id] for each in answered})
    code = by_pen or (codes[last[-1].id] if last else _only(issues))
    doubts = list(_doubts(attempts, codes, written_in))
    if len({codes[each.id] for each in last}) > 1:
        doubts.append(Doubt("several_papers", f"{_listed(last)} answer different papers."))

    counted = [each for each in answered if codes[each.id] == code]
    responses, decisive = _merged(counted)
    return CountedWork(code, responses, tuple(dict.fromkeys(doubts)), tuple(counted), decisive)


def _counts(work: Submission) -> bool:
    """A scanned page may have no part on it, and still belong to the paper."""
    return bool(work.responses or (work.scan_info and (work.scan_info.number or not work.doubts)))


def _only(issues: Iterable[Issue]) -> str | None:
    codes = [issue.code for issue in issues]
    return codes[0] if len(codes) == 1 else None


def _marked_by_pen(own_history: StudentHistory, codes: Collection[str | None]) -> str | None:
    """The paper that a person last scored, if no file answers it and none has come since."""
    last_marks = {(e.value.code, e.value.slot, e.value.part): e for e in own_history.marks}.values()
    scored = (e for e in last_marks if e.value.settles)
    last = max(scored, key=lambda entry: entry.number, default=None)
    if last is None or last.value.code in codes:
        return None
    newer = (
        each for each in own_history.attempts if each.number > last.number and not each.withdrawn
    )
    return None if codes and any(newer) else last.value.code


def _doubts(
    attempts: Sequence[Attempt], codes: Mapping[str, str | None], answered: Sequence[Attempt]
) -> Iterable[Doubt]:
    """The doubts about whole attempts, except those that a later, sound attempt replaces."""
    sound = [each for each in answered if not each.submission.doubts]
    for attempt in attempts:
        submission = attempt.submission
        unread = not (submission.responses or submission.scan_info)
        if unread and any(precedes(attempt, later) for later in sound):
            continue
        for doubt in submission.doubts:
            yield Doubt(doubt.reason, f"{_listed([attempt])}: {doubt.message}")
        if submission.responses and not codes[attempt.id]:
            if any(_replaces(later, attempt) for later in sound):
                continue
            yield Doubt(
                "no_paper_code",
                f"{_listed([attempt])}: it has no paper code, so it is not known which paper it "
                "answers. Say which with `quizgen assign`, or in a table's column `paper`.",
            )


def _replaces(coded: Attempt, uncoded: Attempt) -> bool:
    """Whether each of its answers was given again, or changed later, on a known paper."""
    known = {each.label: each for each in coded.submission.responses if not each.blank}
    return all(
        each.blank
        or (each.label in known and (known[each.label] == each or precedes(uncoded, coded)))
        for each in uncoded.submission.responses
    )


def _merged(attempts: Sequence[Attempt]) -> tuple[dict[str, Response], tuple[Attempt, ...]]:
    """The latest answer to each part. A blank erases none, unless it was cleared on the site."""
    given: dict[str, dict[Attempt, Response]] = {}
    responses: dict[str, Response] = {}
    # The site shows a student their earlier answers, so there an empty box was emptied on purpose.
    sat = [each for each in attempts if _is_from_site(each.submission)]
    cleared = {each.label for each in sat[-1].submission.responses if each.blank} if sat else set()
    for attempt in attempts:
        for response in attempt.submission.responses:
            if response.label in cleared and attempt in sat[:-1]:
                continue
            unasked = not response.text and response.doubt and response.doubt.reason == NOT_ASKED
            if unasked:
                responses.setdefault(response.label, response)
                continue
            responses[response.label] = response
            if not response.blank:
                given.setdefault(response.label, {})[attempt] = response
    decisive: dict[Attempt, None] = {}
    for label, by_attempt in given.items():
        if len(by_attempt) == 1:
            ((attempt, responses[label]),) = by_attempt.items()
            decisive[attempt] = None
            continue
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


def _is_from_site(work: Submission) -> bool:
    return work.source == SITE_SOURCE and work.origin is None


def _differ(one: Response, other: Response) -> bool:
    return (one.text.split(), one.image) != (other.text.split(), other.image)


def _listed(attempts: Iterable[Attempt]) -> str:
    return " and ".join(f"{each.submission.source} ({each.id})" for each in attempts)
