"""The site's side of an LMS, where one is registered: framing, and scores between requests."""

import logging
import threading
from functools import cached_property
from typing import TYPE_CHECKING, cast

from flask import Response, current_app, g
from werkzeug.exceptions import ServiceUnavailable

from quizgen.course.folder import RECORDS_FILE, SETTINGS_FILE
from quizgen.exchange.lti.accounts import Class, match_waiting
from quizgen.exchange.lti.extra import require_extra
from quizgen.exchange.lti.store import FOLDER
from quizgen.model.errors import QuizgenError
from quizgen.shipped import files_stamp
from quizgen.web.serving import with_safe_headers
from quizgen.web.site.open_site import OpenSite

if TYPE_CHECKING:
    from quizgen.exchange.lti.tool import Tool

_LOOK_SECONDS, _ROUND_SECONDS = 5, 30
_log = logging.getLogger(__name__)


class Lms:
    """Its own thread makes the calls, so a slow LMS holds up no sitting."""

    def __init__(self, site: OpenSite) -> None:
        self._site, self.root = site, site.marking.course.root
        self._class = Class({})
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep)

    @cached_property
    def tool(self) -> "Tool":
        require_extra()
        from quizgen.exchange.lti.tool import Tool

        return Tool(self.root)

    @property
    def students(self) -> Class:
        if self._class.students is not self._site.students:
            self._class = Class(self._site.students)
        return self._class

    def open(self) -> None:
        if self._site.settings.lms:
            self.tool  # noqa: B018 (a missing extra or a damaged key is told at once)
        self._keeper.start()

    def close(self) -> None:
        self._closing.set()
        if self._keeper.is_alive():
            self._keeper.join()
        if "tool" in vars(self):
            self.tool.close()

    def keep(self) -> None:
        """One round: match those who now can be, and send the scores that are owed."""
        site, tool = self._site, self.tool
        from quizgen.exchange.lti.passback import cells, send, sending

        site.catch_up()
        waiting = match_waiting(tool.store, self.students)
        with sending(tool):
            found = cells(
                tool, site.settings.lms, self.students, site.store, site.turn, site.clock()
            )
            owed = [cell for cell in found if cell.owed]
            due = [cell for cell in owed if cell.next_try <= site.clock()]
            failed = len(owed) - send(tool, due, site.clock, self._closing.is_set)
        counts = {"accounts that match no student": len(waiting), "scores not taken": failed}
        told = "; ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
        self._note(told and f"In the LMS, {told}. See `quizgen lti status`.")

    def _keep(self) -> None:
        site, seen = self._site, None
        while not self._closing.wait(_LOOK_SECONDS):
            stamp = files_stamp(self.root / RECORDS_FILE, self.root / SETTINGS_FILE)
            latest = stamp, site.clock() // _ROUND_SECONDS
            if site.settings.lms and latest != seen:
                try:
                    self.keep()
                    seen = latest
                except ServiceUnavailable:
                    continue
                except Exception as error:
                    # Whatever went wrong, later scores must still be tried.
                    said = error if isinstance(error, QuizgenError | OSError) else repr(error)
                    self._note(f"Scores are not going to the LMS: {said}")

    def _note(self, trouble: str) -> None:
        if not trouble:
            self._site.troubles.pop(FOLDER, None)
        elif self._site.troubles.get(FOLDER) != trouble:
            self._site.troubles[FOLDER] = trouble
            _log.warning(trouble)


def lms() -> Lms:
    return cast(Lms, current_app.config["LMS"])


def with_frames_allowed(response: Response) -> Response:
    """A registered LMS may frame what students see. Nobody may frame the staff's pages."""
    platforms = cast(OpenSite, current_app.config["SITE"]).settings.lms
    if platforms and ("person" not in g or g.person.role == "student"):
        policy = with_safe_headers(response).content_security_policy
        policy.frame_ancestors = " ".join(sorted({o for each in platforms for o in each.pages}))
        if "posts_to" in g:
            policy.form_action = g.posts_to
    return response
