"""The site as a piece of the desk's long work."""

import multiprocessing

from quizgen.course.folder import Course
from quizgen.model.progress import Progress
from quizgen.web.desk.jobs import Outcome
from quizgen.web.desk.work import SITE_IS_OPEN


def run_site(course: Course, bar: Progress) -> Outcome:
    """Run the students' site until it is stopped, or the desk's process is gone."""
    from quizgen.web.serving import until_stopped
    from quizgen.web.site.server import favour_short_requests, serving

    with until_stopped(), serving(course.root):
        favour_short_requests()
        for desk in bar([multiprocessing.parent_process()], SITE_IS_OPEN):
            assert desk
            desk.join()
    return Outcome("The site is stopped.")
