"""Run ruff on the Python blocks of the shipped exercises: `python .ci/lint_pages.py [FILE...]`.

A page's blocks are linted as one module, since names flow between them. Lines keep their numbers.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from quizgen.authoring.markdown.code import repetition
from quizgen.authoring.markdown.page import sections_of
from quizgen.authoring.markdown.provided import provided

ROOT = Path(__file__).parents[1]
# An audit sets the parts' names, often to lambdas, and imports what it needs where it stands.
RULES = ["--select", "B,C4,E4,E7,E9,F,PIE,UP,W", "--ignore", "E402,E731,E741,F811,B905,W391"]


def module_of(page: str) -> str:
    sections = list(sections_of(page))
    lines = [""] * (page.count("\n") + 1)
    for block in (block for section in sections for block in section.blocks):
        code = block.code.split("\n")
        lines[block.line : block.line + len(code)] = code
    looped = (name for section in sections for name in repetition(section.clauses)[1])
    lines[0] = " = ".join([*provided(), *looped, "rng", "case", "keys", "None"])
    # An import may serve a key or a text alone.
    outside = re.sub(r"(?ms)^```python.*?^```", "", page)
    used = sorted(set(re.findall(r"\w+", outside)))
    return "\n".join([*lines, f"__all__ = {used}  # noqa: F822\n"])


def main(pages: list[Path]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        for page in pages:
            module = Path(folder, page.parent.name, f"{page.name}.py")
            module.parent.mkdir(exist_ok=True)
            try:
                module.write_text(module_of(page.read_text(encoding="utf-8")), encoding="utf-8")
            except (ValueError, SyntaxError) as error:
                print(f"{page}:{getattr(error, 'line', 1)}: {error}")
                return 1
        ruff = [sys.executable, "-m", "ruff", "check", "-q", "--isolated", "--no-cache", *RULES]
        options = ["--target-version", "py311", "--output-format", "concise"]
        result = subprocess.run([*ruff, *options], cwd=folder, capture_output=True, text=True)
    print((result.stdout + result.stderr).replace(".md.py:", ".md:"), end="")
    return result.returncode


if __name__ == "__main__":
    shipped = [*ROOT.glob("problem_bank/*/*.md"), ROOT / "examples/exercise.md"]
    sys.exit(main(list(map(Path, sys.argv[1:])) or shipped))
