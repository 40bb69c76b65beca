"""The gradebook files of learning management systems. Each has a module, and a line here."""

from quizgen.course.students.roster_columns import student_header
from quizgen.exchange.gradebooks.lms.base import Gradebook
from quizgen.exchange.gradebooks.lms.blackboard import Blackboard
from quizgen.exchange.gradebooks.lms.brightspace import Brightspace
from quizgen.exchange.gradebooks.lms.canvas import Canvas
from quizgen.exchange.gradebooks.lms.moodle import MoodleGrades, MoodleWorksheet
from quizgen.model.errors import QuizgenError
from quizgen.tables.table import read_tables

FORMATS: tuple[type[Gradebook], ...] = (
    Canvas,
    MoodleWorksheet,
    MoodleGrades,
    Blackboard,
    Brightspace,
    Gradebook,
)


def read_gradebook(data: bytes, source: str) -> Gradebook:
    for table in read_tables(data, source):
        if header := student_header(table) or table.header_where(Brightspace.recognises):
            return next(each for each in FORMATS if each.recognises(header))(table, header)
    raise QuizgenError(
        f"{source}: no column says who the students are. Give the gradebook as Canvas, Moodle, "
        "Blackboard or Brightspace exports it, or a table with the columns id and name."
    )
