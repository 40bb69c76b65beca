"""Reading what students hand in, and matching it to them."""

from quizgen.submissions.reading import Skipped, read_submissions
from quizgen.submissions.roll import Roll

__all__ = ["Roll", "Skipped", "read_submissions"]
