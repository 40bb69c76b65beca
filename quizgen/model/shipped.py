"""Where the folders that ship with quizgen are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
PROBLEM_BANK = _ROOT / "problem_bank"
EXAMPLES = _ROOT / "examples"
