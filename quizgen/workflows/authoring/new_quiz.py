"""Try a draft of a quiz, and save it."""

from dataclasses import dataclass

from quizgen.course.folder import Course
from quizgen.course.quiz_drafts import Draft, as_quiz, discard, free_name, saved_text
from quizgen.course.quizzes.minutes import minutes_in
from quizgen.course.quizzes.plan import plan_of
from quizgen.course.quizzes.quiz import Quiz
from quizgen.files import write_file
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading, Paper
from quizgen.model.shown import shown
from quizgen.render.course_look import in_course, look_of
from quizgen.render.look import Look
from quizgen.workflows.authoring.proofread import proofread_heading
from quizgen.workflows.authoring.samples import sample_papers


@dataclass(frozen=True)
class Trial:
    """One paper as a student might get it."""

    look: Look
    heading: Heading
    paper: Paper
    minutes: float
    untimed: tuple[int, ...]

    def pdf(self) -> bytes:
        from quizgen.render.pdf.documents import paper_pdf

        return paper_pdf(self.look, self.heading, shown(self.paper), None)


def try_quiz(course: Course, quiz: Quiz, seed: int = 1) -> Trial:
    plan = plan_of(quiz, course.bank(), course.edition_if_built(quiz), anew=True)
    look = look_of(course, quiz)
    heading = in_course(proofread_heading(quiz, look), course)
    return Trial(look, heading, sample_papers(plan, look, [seed])[0], *minutes_in(plan))


def save_draft(course: Course, draft: Draft) -> Quiz:
    """Write its file, if it would build."""
    if saved_text(course, draft.name) != draft.original:
        raise QuizgenError(
            "Not saved: the quiz file was changed elsewhere after you began. Note your changes, "
            "discard them to see the file as it is now, and make them again."
        )
    quiz = as_quiz(course, draft.name or free_name(course, draft.new_name), draft.text)
    try_quiz(course, quiz)
    if draft.text != draft.original:
        write_file(quiz.path, draft.text)
    discard(course, draft)
    return quiz
