"""Print one student's record."""

from collections.abc import Iterator
from textwrap import indent

import msgspec

from quizgen.cli.summaries import outcome, part_outcome
from quizgen.cli.terminal import clipped, local_time, say
from quizgen.model.decisions import AnyDecision
from quizgen.model.marks import Mark, format_points
from quizgen.model.paper import IssuedPart
from quizgen.workflows.grading.show import StudentRecord

_INTERNAL = "student", "seen", "slot", "part", "key"
_TIMES = "due", "handed_in"


def say_record(record: StudentRecord) -> None:
    sheet = record.sheet
    say(
        f"{sheet.student.name} ({sheet.student.id}), paper {sheet.code or 'none'}: {outcome(sheet)}"
    )
    if sheet.penalty:
        say(f"Late: {format_points(sheet.penalty)} points off.")
    for doubt in sheet.doubts:
        say(f"To review: {doubt.message}", "yellow")
    marks = {mark.label: mark for mark in sheet.marks}
    labels = {}
    for variant in record.paper.variants if record.paper else ():
        say(f"\n{variant.number}. {variant.title} ({variant.problem})", "cyan")
        say(indent(variant.question, "   "))
        for part in variant.items:
            labels[variant.slot, part.name] = part.label
            say(f"\n   {part.label}. {indent(part.prompt, ' ' * 7).lstrip()}")
            say(indent("\n".join(_part_lines(part, marks.get(part.label))), " " * 7))

    events = [(entry.number, entry.at, _decided(entry.value, labels)) for entry in record.decisions]
    for attempt in record.attempts:
        responses = (each for each in attempt.submission.responses if not each.blank)
        answers = "".join(f"\n      {each.label}: {clipped(each.text)}" for each in responses)
        state = " (withdrawn)" if attempt.withdrawn else ""
        text = f"Submission {attempt.id}{state} from {attempt.submission.source}"
        events.append((attempt.number, attempt.at, text + answers * (len(record.attempts) > 1)))
    if events:
        say("\nHistory", "cyan")
    for _, at, text in sorted(events):
        say(f"   {local_time(at)}  {text}")


def _part_lines(part: IssuedPart, mark: Mark | None) -> Iterator[str]:
    yield from (f"({option.letter}) {option.text}" for option in part.options)
    if mark:
        yield f"Answer:  {mark.answer or ('(scanned)' if mark.image else '(blank)')}"
        if mark.read_as:
            yield f"Read as: {mark.read_as}"
    yield f"Key:     {part.key or ' '.join(step.text for step in part.rubric)}"
    if mark:
        yield f"Mark:    {part_outcome(mark)}, {mark.verdict} ({mark.reason}). {mark.message}"
        if mark.comment:
            yield f"Comment: {mark.comment}"


def _decided(decision: AnyDecision, labels: dict[tuple[str, str], str]) -> str:
    fields = msgspec.to_builtins(decision)
    title = fields.pop("type").replace("ManualMark", "Manual mark")
    if "part" in fields:
        title += f" of {labels.get((fields['slot'], fields['part']), fields['part'])}"
    fields |= {name: local_time(fields[name]) for name in _TIMES if fields.get(name)}
    details = (
        f"{name.replace('_', ' ')} {v}" for name, v in fields.items() if name not in _INTERNAL
    )
    return f"{title}: {', '.join(details)}"
