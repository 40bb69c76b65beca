"""Bring what was handed in on the site into the records, before staff look at them."""

from quizgen.course.folder import Course
from quizgen.course.site_backups import SITE_FILE, copy_of


def take_in_site_work(course: Course) -> None:
    """A course that has never had a site pays nothing for this."""
    if (course.root / SITE_FILE).is_file() or copy_of(course.root, SITE_FILE).is_file():
        from quizgen.grading.online.collecting import collect_all

        collect_all(course)
