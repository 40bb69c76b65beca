"""Reading what students hand in, and matching it to them."""

from quizgen.model.submission import Skipped
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.reading import read_submissions

__all__ = ["IssuedPapers", "Skipped", "read_submissions"]
