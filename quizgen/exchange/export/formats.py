"""The formats that a quiz can be exported in."""

from quizgen.exchange.export.canvas import Canvas
from quizgen.exchange.export.moodle import Moodle
from quizgen.exchange.export.pools import Format

FORMATS: dict[str, Format] = {
    "moodle": Moodle(),
    "canvas": Canvas(),
}
