"""The site as an LTI tool: its key, its store, and a connection to each registration."""

import threading
from collections.abc import Iterable
from pathlib import Path

from quizgen.course.platforms import Platform
from quizgen.exchange.lti.connection import Connection
from quizgen.exchange.lti.keys import ToolKey
from quizgen.exchange.lti.store import LtiStore, Place


class Tool:
    def __init__(self, root: Path) -> None:
        self.key, self.store = ToolKey(root), LtiStore(root)
        self._connections: dict[Platform, Connection] = {}
        self._turn = threading.Lock()

    def connection(self, platform: Platform) -> Connection:
        with self._turn:
            if platform not in self._connections:
                self._connections[platform] = Connection(platform, self.key)
            return self._connections[platform]

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()
        self.store.close()


def platform_of(place: Place, platforms: Iterable[Platform]) -> Platform | None:
    """The registration that admits this course, if one still does."""
    for each in platforms:
        own = Place(each.name, each.client_id, str(each.deployment_id), place.course)
        if own == place and each.admits(place.course):
            return each
    return None
