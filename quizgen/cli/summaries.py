"""What the commands print about their results."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from quizgen.cli.terminal import clipped, counted, say, say_table, short, with_short_paths

if TYPE_CHECKING:
    from quizgen.exchange.results.files import Results
    from quizgen.grading.changes import Move
    from quizgen.grading.intake.batches import Intake
    from quizgen.model.marks import Mark, Sheet
    from quizgen.workflows.authoring.check import Checked
    from quizgen.workflows.grading.grade import Graded

_MOST_ROWS = 20
_EASILY_COPIED = 0.3
_BY_HAND = "written", "unmarked", "handwritten"


def outcome(sheet: "Sheet") -> str:
    if sheet.score is None:
        return sheet.status
    return _out_of(sheet.score, sheet.max_score) + (" so far" if sheet.status == "review" else "")


def part_outcome(mark: "Mark | None") -> str:
    return (
        "none"
        if mark is None
        else "open"
        if mark.score is None
        else _out_of(mark.score, mark.points)
    )


def _out_of(score: float, points: float) -> str:
    from quizgen.model.marks import format_points

    return f"{format_points(score)}/{format_points(points)}"


def say_class(sheets: Sequence["Sheet"]) -> None:
    say_table([(each.student.id, each.student.name, outcome(each)) for each in sheets], "  ")


def say_intake(intake: "Intake", recorded: bool) -> None:
    before = f", and {intake.repeated:,} recorded before" if intake.repeated else ""
    say(f"Read {counted(intake.added, 'new submission')}{before}.")
    _say_some("No answers could be read from:", intake.unread)
    # Keys and the course's own files come by the hundred, and must not hide the others.
    reasons = Counter(why for _, why in intake.skipped)
    _say_some("Skipped:", sorted(intake.skipped, key=lambda each: reasons[each[1]]))
    if intake.changed:
        students = counted(len(intake.changed), "student")
        say(f"This {'moves' if recorded else 'would move'} the earlier marks of {students}.")
        say_table([_move_row(move) for move in intake.changed], "  ")


def say_slips(intake: "Intake") -> None:
    _say_some("This looks like a slip:", [(sign,) for sign in intake.slips])


def say_dry_run(graded: "Graded") -> None:
    from quizgen.model.submission import Submission

    intake = graded.intake
    say_intake(intake, recorded=False)
    students = {each.student for each in intake.batch.found if isinstance(each, Submission)}
    students.update(move.after.student.id for move in intake.moves)
    work = [sheet for sheet in intake.sheets if sheet.student.id in students]
    for title, sheets in (("The work would score:", work), ("The keys score:", graded.keys)):
        if sheets:
            say(title)
            say_class(sheets)
    _say_some("Unmatched:", [(each.submission.source,) for each in intake.unmatched])
    say_slips(intake)
    say("This was a dry run. Nothing was recorded.")


def say_results(results: "Results") -> None:
    sheets = results.sheets
    statuses = Counter(sheet.status for sheet in sheets)
    tally = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    say(f"{counted(len(sheets), 'student')}: {tally.replace('review', 'in review')}.")

    open_marks = [(sheet.student.id, mark) for sheet in sheets for mark in sheet.marks if mark.open]
    by_hand = Counter(mark.label for _, mark in open_marks if mark.reason in _BY_HAND)
    _say_some("To mark by hand:", [(k, counted(n, "student")) for k, n in by_hand.items()])
    lacking = {sheet.student.id: sheet.missing_pages for sheet in sheets if sheet.missing_pages}
    doubts = [(s.student.id, "", doubt.message) for s in sheets for doubt in s.doubts]
    doubts += [
        (student, mark.label, _quoted(mark.answer) + mark.message)
        for student, mark in open_marks
        if mark.reason not in _BY_HAND and (mark.reason != "missing_page" or student not in lacking)
    ]
    _say_some("Missing pages:", [(who, ", ".join(map(str, n))) for who, n in lacking.items()], None)
    _say_some("To review:", doubts)
    if open_marks or doubts:
        say("Settle these with `quizgen desk`, `quizgen mark` or `quizgen review export`.")
    unmatched = [
        (each.id, each.submission.source, " ".join(d.message for d in each.submission.doubts))
        for each in results.unmatched
    ]
    _say_some("Unmatched, until you `quizgen assign` or `quizgen withdraw` them:", unmatched, None)
    for note in results.notes:
        say(note, "yellow")
    say(f"Grades, feedback and the class report are in {short(results.folder)}.")


def _quoted(answer: str) -> str:
    return f"'{clipped(answer, 40)}': " if answer else ""


def _say_some(title: str, rows: Sequence[Sequence[str]], most: int | None = _MOST_ROWS) -> None:
    if rows:
        say(title, "yellow")
        say_table(rows[:most], "  ")
        if most and len(rows) > most:
            say(f"  and {len(rows) - most:,} more")


def say_moves(moves: Sequence["Move"]) -> None:
    say(f"This moves the marks of {counted(len(moves), 'student')}." if moves else "No mark moves.")
    say_table([_move_row(move) for move in moves], "  ")


def _move_row(move: "Move") -> tuple[str, ...]:
    parts = [
        f"{part.label}: {part_outcome(old)} -> {part_outcome(new)}"
        for old, new in move.parts
        if (part := old or new) and move.before.marks and move.after.marks
    ]
    student, total = move.after.student, f"{outcome(move.before)} -> {outcome(move.after)}"
    return student.id, student.name, total, clipped(", ".join(parts), 70)


def say_checked(checked: "Checked") -> None:
    from quizgen.authoring.variety import ENOUGH_DRAWS

    name = f"{checked.exercise} [{checked.case}]" if checked.case else checked.exercise
    if checked.failures:
        say(f"FAIL  {name}", "red")
        for failure in checked.failures:
            say(f"      {with_short_paths(failure)}")
        return
    lacking = ", ".join(f"{part} ({kind})" for part, kind in checked.unaudited.items())
    draws = f"{ENOUGH_DRAWS} or more" if checked.draws == ENOUGH_DRAWS else f"only {checked.draws}"
    facts = f"{counted(len(checked.audited), 'part')} audited", f"{draws} different draws"
    remarks = *facts, copying_share([checked]), lacking and f"no audit for {lacking}"
    say(f"ok    {name}: {'; '.join(filter(None, remarks))}")
    for part, (neighbour, stock) in checked.copying.items():
        if stock:
            say(f"      {part}: the stock answer {stock} is right on most draws", "yellow")
        elif neighbour >= _EASILY_COPIED:
            say(f"      {part}: a neighbour's key is right on {neighbour:.0%} of draws", "yellow")


def copying_share(found: Sequence["Checked"]) -> str:
    shares = [part.neighbour for checked in found for part in checked.copying.values()]
    if not shares:
        return ""
    return f"a neighbour's key is right on {sum(shares) / len(shares):.0%} of typed parts"
