"""Running Typst, with fonts that really have the characters."""

import difflib
import hashlib
import re
import threading
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import typst

from quizgen.model.errors import QuizgenError
from quizgen.render.look import Look
from quizgen.render.typst_files import module_path, root
from quizgen.render.typst_values import quote
from quizgen.shipped import TEMPLATES

_TEXT_FONTS = ("New Computer Modern", "Libertinus Serif", "New Computer Modern Math")
TYPST_VERSION = version("typst")
_BEGIN_SHARED, _END_SHARED = "// begin shared\n", "// end shared\n"
_ASCII = re.compile(r"[\x00-\x7f]+")


class Typesetter:
    """One set of fonts, and a compiler for each thread that uses it."""

    def __init__(self, folder: Path | None, system: bool) -> None:
        course = [str(folder)] if folder else []
        self._fonts = typst.Fonts(system, True, course)
        added = sorted(typst.Fonts(False, False, course).families())
        self.families = (*_TEXT_FONTS, *added)
        self._threads = threading.local()
        self._has: dict[str, bool] = {}

    def compile(self, source: str, strict: bool = False) -> bytes:
        if not hasattr(self._threads, "compiler"):
            self._threads.compiler = typst.Compiler(root=str(root()), font_paths=self._fonts)
        pdf = self._threads.compiler.compile(source.encode(), pdf_standards=["ua-1"] * strict)
        assert isinstance(pdf, bytes)
        return pdf

    def forget(self) -> None:
        """Free the memory of a large document, which Typst keeps for ten more compiles."""
        for _ in range(11):
            self.compile("")

    def lacks(self, text: str) -> set[str]:
        """The characters that would print as boxes."""
        characters = set(_ASCII.sub("", text))
        self._probe(sorted(characters - self._has.keys()))
        return {character for character in characters if not self._has[character]}

    def _probe(self, characters: list[str]) -> None:
        """Typst is silent about a missing glyph except under PDF/UA, where it is an error."""
        if not characters:
            return
        words = quote(" ".join("a" + character for character in characters))
        try:
            pdf = self.compile(f'#set document(title: "-", date: none)\n#{words}', strict=True)
            complete = b"LastResort" not in pdf  # The font of boxes that macOS has.
        except typst.TypstError:
            complete = False
        if complete or len(characters) == 1:
            self._has.update(dict.fromkeys(characters, complete))
        else:
            self._probe(characters[::2])
            self._probe(characters[1::2])


def typesetter(look: Look, system: bool = False) -> Typesetter:
    return _typesetter(look.fonts, font_stamp(look), system)


@lru_cache(maxsize=8)
def _typesetter(folder: Path | None, stamp: str, system: bool) -> Typesetter:
    return Typesetter(folder if stamp else None, system)


def font_stamp(look: Look) -> str:
    """Changes when the course's fonts do; empty if it has none."""
    paths = sorted(look.fonts.rglob("*")) if look.fonts else []
    return "".join(f"{path.name}:{path.stat().st_size};" for path in paths if path.is_file())


def unprintable(look: Look, text: str) -> set[str]:
    """The characters that no font has. The system's fonts are read only if ours fall short."""
    lacking = set() if text.isascii() else typesetter(look).lacks(text)
    return lacking and typesetter(look, system=True).lacks("".join(lacking))


def spell_out(look: Look, text: str) -> str:
    """The text with `[U+1F600]` for each character that would print as a box."""
    lacking = unprintable(look, text)
    return text.translate({ord(c): f"[U+{ord(c):04X}]" for c in lacking}) if lacking else text


def edition(look: Look, source: str) -> str:
    """A short hash of everything that decides where things fall on the pages."""
    inputs = f"{TYPST_VERSION}{font_stamp(look)}{source}"
    return hashlib.sha256(inputs.encode()).hexdigest()[:6].upper()


def compile_pdf(look: Look, source: str) -> bytes:
    """Most documents never see the system's fonts, and so are the same on every machine."""
    engine = typesetter(look)
    if engine.lacks(source):
        engine, source = typesetter(look, system=True), spell_out(look, source)
    # Typst reuses the layout of a paragraph that it has seen before, but only from the same place
    # in the source. Under `eval` everything has one place, so students share what they can.
    with suppress(typst.TypstError):
        return engine.compile(f'#eval(mode: "markup", {quote(_importing(look, source))})')
    try:
        return engine.compile(source)  # For the place of the error.
    except typst.TypstError as error:
        raise QuizgenError(_explain(look, source, error)) from error


def _importing(look: Look, source: str) -> str:
    """The source with its shared definitions in a file, which Typst then reads only once."""
    first, *rest = source.split(_BEGIN_SHARED)
    # A course's own templates may redefine what those definitions use.
    if not rest or (look.templates and any(look.templates.glob("*.typ"))):
        return source
    shared, _, own = zip(*(piece.partition(_END_SHARED) for piece in rest), strict=True)
    return f'{first}#import "{module_path("".join(shared))}": *\n{"".join(own)}'


def _explain(look: Look, source: str, error: typst.TypstError) -> str:
    """Typst knows only the filled-in source, so find the template's line that is most like it."""
    place = re.search(r"┌─ .*:(\d+):\d+", error.diagnostic)
    line = source.split("\n")[int(place[1]) - 1].strip() if place else ""
    candidates = {
        text.strip(): f"{path}, line {number}"
        for folder in (look.templates, TEMPLATES)
        if folder
        for path in sorted(folder.glob("*.typ"))
        for number, text in enumerate(path.read_text("utf-8", "replace").split("\n"), 1)
        if folder != TEMPLATES or text.strip() == line
    }
    closest = difflib.get_close_matches(line, candidates, n=1, cutoff=0.2) if line else []
    where = candidates[closest[0]] if closest else str(look.templates or TEMPLATES)
    return f"{where}: Typst says: {error.message}. Mend the template, at `{line[:120]}`."
