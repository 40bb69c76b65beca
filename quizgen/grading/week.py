"""How far a built quiz has come."""

from typing import Literal

from quizgen.grading.review.review_queue import tally
from quizgen.grading.state import QuizState
from quizgen.model.student import Student

Step = Literal["build", "hand out", "take in", "mark", "give back"]


def without_papers(state: QuizState) -> list[Student]:
    """Those who joined the class after it was built."""
    holders = state.dealt or state.current("own")
    return [each for each in state.enrolled if each.id not in holders]


def next_step(state: QuizState) -> Step:
    counts, timing = tally(state), state.timing
    if counts.answers or counts.doubts:
        return "mark"
    if not counts.handed_in:
        return "take in" if timing.over else "build" if without_papers(state) else "hand out"
    return "give back" if timing.over or counts.handed_in >= counts.students else "take in"
