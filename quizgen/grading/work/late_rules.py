"""A quiz's due time, penalties and zone: as its files state them, and as they are recorded."""

from msgspec.structs import replace

from quizgen.course.folder import Course
from quizgen.course.quizzes.quiz import Quiz
from quizgen.course.storage.records import RULES, Records
from quizgen.course.zones import computer_zone
from quizgen.model.decisions import QuizRules
from quizgen.model.late_rule import LateRule


def stated_rules(course: Course, quiz: Quiz) -> QuizRules:
    """A course that names no zone keeps the one that it was first used in."""
    zone = course.settings.timezone or _recorded_zone(course.records, quiz.id) or computer_zone()
    rule = replace(quiz.late_rule, zone=zone)
    return QuizRules(
        late=replace(rule, due=rule.due and rule.local(rule.due)), weight=quiz.file.weight
    )


def _recorded_zone(records: Records, quiz: str) -> str | None:
    recorded = records.latest(quiz, RULES)
    others = (records.latest(each, RULES) for each in ([] if recorded else records.quizzes()))
    recorded = recorded or next(filter(None, others), None)
    return recorded.late.zone if recorded else None


def described(rules: QuizRules) -> str:
    late: LateRule = rules.late
    due = f"due {late.written(late.due)}" if late.due else "no due time"
    facts = [
        f"{due} ({late.zone})",
        f"late_penalty {late.once:g}" if late.once else "",
        f"late_penalty_per_day {late.per_day:g}" if late.per_day else "",
        f"weight {rules.weight:g}" if rules.weight != 1 else "",
    ]
    return ", ".join(filter(None, facts))
