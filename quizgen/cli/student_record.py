"""Print one student's record."""

from collections.abc import Iterator
from datetime import datetime
from textwrap import indent

import msgspec

from quizgen.cli.summaries import outcome, part_outcome
from quizgen.cli.terminal import clipped, say
from quizgen.grading.work.late_rules import described
from quizgen.model.decisions import Decision
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Mark, format_points
from quizgen.model.paper import IssuedPart
from quizgen.workflows.grading.show import StudentRecord

_INTERNAL = "files", "at_least", "student", "seen", "slot", "part", "key"
_TIMES = "sent", "due", "handed_in"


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

    rule = record.rules[-1].value.late
    events = [(e.number, e.at, _decided(e.value, labels, rule)) for e in record.decisions]
    events += [(e.number, e.at, _decided(e.value, labels, rule)) for e in record.regradings]
    for number, at, _, rules in record.rules:
        edited = f"Rules edited by {rules.marker}" if rules.marker else "Rules"
        events.append((number, at, f"{edited}: {described(rules)}"))
    for number, at, _, edition in record.editions:
        if edition.marker:
            why = f", reason {edition.reason}" if edition.reason else ""
            events.append((number, at, f"Amendment: marker {edition.marker}{why}"))
    for attempt in record.attempts:
        responses = (each for each in attempt.submission.responses if not each.blank)
        answers = "".join(f"\n      {each.label}: {clipped(each.text)}" for each in responses)
        state = " (withdrawn)" if attempt.withdrawn else ""
        text = f"Submission {attempt.id}{state} from {attempt.submission.source}"
        events.append((attempt.number, attempt.at, text + answers * (len(record.attempts) > 1)))
    if events:
        say("\nHistory", "cyan")
    for _, at, text in sorted(events):
        say(f"   {_local(at, rule)}  {text}")


def _part_lines(part: IssuedPart, mark: Mark | None) -> Iterator[str]:
    yield from (f"({option.letter}) {option.text}" for option in part.options)
    if mark:
        yield f"Answer:  {mark.answer or ('(scanned)' if mark.image else '(blank)')}"
        if mark.read_as:
            yield f"Read as: {mark.read_as}"
    yield f"Key:     {part.key or ' '.join(step.text for step in part.rubric)}"
    if mark:
        yield f"Mark:    {part_outcome(mark)}, {mark.verdict} ({mark.reason}). {mark.message}"
        if mark.checker:
            yield f"Checker: {mark.checker}"
        if mark.comment:
            yield f"Comment: {mark.comment}"


def _local(recorded: str, rule: LateRule) -> str:
    return rule.written(datetime.fromisoformat(recorded))


def _decided(decision: Decision, labels: dict[tuple[str, str], str], rule: LateRule) -> str:
    fields = msgspec.to_builtins(decision)
    title = fields.pop("type").replace("Mark", " mark").replace("Request", " request")
    timed = fields.keys() & {"sent", "unread"}
    title = title.replace("HandInTime", "Time from the LMS" if timed else "On time")
    if "part" in fields:
        title += f" of {labels.get((fields['slot'], fields['part']), fields['part'])}"
    fields |= {name: _local(fields[name], rule) for name in _TIMES if fields.get(name)}
    details = (
        f"{name.replace('_', ' ')} {v}" for name, v in fields.items() if name not in _INTERNAL
    )
    return f"{title}: {', '.join(details)}"
