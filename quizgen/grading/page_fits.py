"""How each paper of a quiz is fitted to the page: its room to work, and who gets large print."""

from quizgen.course.quizzes.slots import places_of
from quizgen.grading.state import QuizState
from quizgen.model.layout import DESIGN, Fit
from quizgen.model.paper import Paper
from quizgen.model.student import Student

_USUAL_SIZE, _LARGE_SIZE = 10.5, 18


class Fits:
    """It follows `course.toml` and the quiz file as they stand, since no answer depends on it."""

    def __init__(self, state: QuizState) -> None:
        file, named = state.quiz.file, state.course.settings.large_print
        places = places_of(file.problem, state.edition.places)
        self._usual = file.space
        self._spaces = {
            place.slot: entry.space
            for place, entry in zip(places, file.problem, strict=False)
            if entry.space is not None
        }
        sizes = named if isinstance(named, dict) else dict.fromkeys(named, _LARGE_SIZE)
        found = {name: state.directory.find(name) for name in sizes}
        self.sizes = {student.id: sizes[name] for name, student in found.items() if student}
        """In points, by the id of each student who gets large print."""
        self.unknown = [name for name, student in found.items() if not student]

    def of(self, paper: Paper, student: Student | None) -> Fit:
        spaces = (
            (each.number, self._spaces.get(each.slot.partition("@")[0], self._usual))
            for each in paper.variants
        )
        size = self.sizes.get(student.id if student else "", _USUAL_SIZE)
        return Fit(
            design=DESIGN,
            zoom=round(size / _USUAL_SIZE, 3),
            space=tuple((number, lines) for number, lines in spaces if lines is not None),
        )
