"""Papers in memory, in the form that a student may see."""

import threading
from collections.abc import Iterable
from pathlib import Path

from quizgen.course.storage.records import Papers, Records
from quizgen.grading.online.offers import Offer
from quizgen.model.paper import Paper
from quizgen.model.shown import ShownPaper, shown
from quizgen.model.sitting import Sitting
from quizgen.web.site.limits import Waiting

_MOST_PAPERS = 4000
_AHEAD_SECONDS = 900


class Shelf:
    """It has a connection of its own, which never writes and so seldom waits."""

    def __init__(self, records: Path, waiting: Waiting) -> None:
        self._records, self._turn, self._waiting = Records(records), threading.Lock(), waiting
        self._shown: dict[int, ShownPaper] = {}

    def close(self) -> None:
        self._records.close()

    def shown(self, offer: Offer, code: str) -> ShownPaper:
        number = offer.history.issues[code].number
        if not (paper := self._shown.get(number)):
            if len(self._shown) >= _MOST_PAPERS:
                self._shown = {}
            paper = self._shown[number] = shown(self.with_keys(offer, code))
        return paper

    def with_keys(self, offer: Offer, code: str) -> Paper:
        with self._waiting.turn_at(self._turn):
            return Papers(self._records, offer.history.issues)[code]

    def prepare(self, offer: Offer, sittings: Iterable[Sitting], now: float) -> None:
        """Fetch the papers that are being sat, and those of a timed quiz that all start at once."""
        codes = [each.code for each in sittings if each.code in offer.history.issues]
        if offer.timed and abs(now - (offer.opens or 0)) < _AHEAD_SECONDS:
            codes += filter(None, (offer.code_for(who, ()) for who in offer.students))
        for code in codes:
            if len(self._shown) < _MOST_PAPERS:
                self.shown(offer, code)
