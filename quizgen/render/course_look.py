"""How a course's pages look."""

from typing import Literal

from msgspec.structs import replace

from quizgen.course.folder import Course
from quizgen.course.quizzes.quiz import Quiz
from quizgen.course.settings import PaperSize
from quizgen.model.paper import Heading
from quizgen.render.look import Look


def look_of(course: Course, quiz: Quiz | None = None) -> Look:
    size = (quiz and quiz.file.paper) or course.settings.paper
    paper: Literal["letter", "a4"] = "a4" if size is PaperSize.A4 else "letter"
    macros = tuple((name.lstrip("\\"), body) for name, body in course.settings.macros.items())
    templates, fonts = course.root / "templates", course.root / "fonts"
    return Look(
        paper, macros, templates if templates.is_dir() else None, fonts if fonts.is_dir() else None
    )


def in_course(heading: Heading, course: Course) -> Heading:
    return replace(heading, course=course.settings.title)
