"""Find exercises by the words that a reader sees, without running them."""

import ast
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from quizgen.authoring.bank import source_of
from quizgen.model.errors import QuizgenError

_UNSEEN = re.compile(
    r"^```python.*?^```|<!--.*?-->|<<.*?>>|<%.*?%>|`[^`]*`|\\(?:frac|text|left|right)\b"
    r"|^ *- (?:points|space|vars|let|where|without|given|minutes|credit)\b[^\n]*"
    r"|^ *- [\w-]+(?: (?:if|for|when))?(?=[:;]| `|$)|(?<=`);[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_ENDING = re.compile(r"(?<=\w{4})(?:ians?|ness|ity|ing|ors?|ions?|c[ey]|ies|es|ed|ly|'?s)$")


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _seen(path: Path) -> str:
    try:
        source = source_of(path)
        if path.suffix == ".py":
            nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
            source = "\n".join(node.value for node in nodes if isinstance(node.value, str))
    except (SyntaxError, ValueError, QuizgenError):
        return ""  # it is still found by its id, and then says why it does not load
    return _UNSEEN.sub(" ", source)


def mentions(exercise_id: str, path: Path, words: Iterable[str]) -> bool:
    """Whether each word starts one of the exercise's, give or take an ending such as -ian."""
    text = _folded(f"{exercise_id} {_seen(path)}")
    stems = (_ENDING.sub("", _folded(word)) for word in words)
    return all(re.search(rf"(?<![^\W_]){re.escape(stem)}", text) for stem in stems)
