"""How long a quiz's printed papers are."""

from quizgen.files import file_stem
from quizgen.grading.page_fits import Fits
from quizgen.grading.state import QuizState
from quizgen.render.class_files import page_counts


def sides_of(state: QuizState) -> tuple[int, ...]:
    """The different lengths of the papers that have been written, apart from large print."""
    if state.edition.versions:
        stems = [f"version-{letter}" for letter in state.current("version")]
    else:
        large = Fits(state).sizes
        stems = [file_stem(each.id) for each in state.enrolled if each.id not in large]
    return tuple(sorted(set(page_counts(state.folder, stems))))
