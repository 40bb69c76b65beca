"""Judge cases, one JSON object a line."""

import json
from collections.abc import Iterator

from quizgen.checker import judge_case
from quizgen.course.folder import Course
from quizgen.files import decode
from quizgen.model.errors import QuizgenError


def judge_lines(course: Course, data: bytes, source: str) -> Iterator[dict[str, object]]:
    """A verdict for each case. Lines that are not cases are reported after the others."""
    if (course.root / "problem_bank").is_dir():
        course.bank().load_kinds()
    broken = []
    for number, line in enumerate(decode(data, source).text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            case = json.loads(line)
        except (ValueError, RecursionError):
            case = None
        if not isinstance(case, dict) or "kind" not in case:
            broken.append(str(number))
            continue
        result = judge_case(case)
        yield {
            "id": case.get("id", number),
            "verdict": result.verdict,
            "reason": result.reason,
            "read_as": result.read_as,
            "message": result.message,
        }
    if broken:
        raise QuizgenError(
            f"{source}: line {', '.join(broken[:10])}: not a case. Each line must be one JSON "
            'object, such as {"kind": "number", "key": "1/3", "answer": "0.333"}.'
        )
