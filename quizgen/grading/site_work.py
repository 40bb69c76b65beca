"""Bring what was handed in on the site into the records, before staff look at them."""

from quizgen.course.folder import Course
from quizgen.course.site_store import SITE_FILE


def take_in_site_work(course: Course) -> None:
    """A course that has never had a site pays nothing for this."""
    if (course.root / SITE_FILE).is_file():
        from quizgen.grading.online.collecting import collect_all

        collect_all(course)
