"""Find exercises by the words that a reader sees, without running them."""

import ast
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from quizgen.authoring.bank import source_of
from quizgen.model.errors import QuizgenError

_UNSEEN = re.compile(
    r"^```python.*?^```|<!--.*?-->|<<.*?>>|<%.*?%>|`[^`]*`|\\(?:frac|text|left|right)\b"
    r"|^ *- (?:points|space|vars|let|where|without|given|minutes|credit)\b[^\n]*"
    r"|^ *- [\w-]+(?: (?:if|for|when))?(?=[:;]| `|$)|(?<=`);[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_ENDING = re.compile(r"(?<=\w{4})(?:ians?|ness|ity|ing|ors?|ions?|c[ey]|ies|es|ed|ly|'?s)$")


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    if letters.isascii():
        return letters
    return _NOT_ASCII.sub(lambda found: found[0] * (not unicodedata.combining(found[0])), letters)


def _texts(path: Path) -> str:
    try:
        source = source_of(path)
        if path.suffix == ".py":
            nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
            return "\n".join(node.value for node in nodes if isinstance(node.value, str))
    except (SyntaxError, ValueError, QuizgenError):
        return ""  # it is still found by its id, and then says why it does not load
    return source


@lru_cache(maxsize=1024)
def _seen(exercise_id: str, texts: str) -> str:
    return _folded(f"{exercise_id} {_UNSEEN.sub(' ', texts)}")


def mentions(exercise_id: str, path: Path, words: Iterable[str]) -> bool:
    """Whether each word starts one of the exercise's, give or take an ending such as -ian."""
    texts, stems = _texts(path), [_ENDING.sub("", _folded(word)) for word in words]
    # Most exercises lack a word altogether, which is far quicker to tell.
    whole = _folded(f"{exercise_id} {texts}")
    return all(stem in whole for stem in stems) and all(
        re.search(rf"(?<![^\W_]){re.escape(stem)}", _seen(exercise_id, texts)) for stem in stems
    )
