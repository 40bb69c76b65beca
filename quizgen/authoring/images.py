"""The image files that an exercise's texts name, as in `![A tree of outcomes](tree.png)`."""

import glob
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from quizgen.model.images import remember
from quizgen.model.math_spans import in_math

MOST_BYTES = 500_000
_MOST_PIXELS = 16_000_000
_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
_LINK = re.compile(
    r"(?P<code>(?P<ticks>`+|~~~+).*?(?P=ticks)|\\.)"
    r"|!\[(?P<alt>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<file>(?:[^()\n]|\([^()\n]*\))*)\)",
    re.DOTALL,
)
_TARGET = re.compile(r"\]\(((?:[^()\n]|\([^()\n]*\))*)\)")
_TITLE = re.compile(r"""\s+("[^"]*"|'[^']*')$""")
_FILLED_IN = re.compile(r"<<.*?>>|\{.*?\}")


def with_images(text: str, source: Path) -> str:
    """The text with each image named by its content. Files are found from the source's folder."""
    if "![" not in text:
        return text

    def recorded(link: re.Match[str]) -> str:
        if link["code"] or in_math(text, [link.start()])[0]:
            return link[0]
        file = _file_name(link["file"])
        if not link["alt"].strip():
            raise ValueError(
                f"the image {file} has no alternative text. Say what it shows: ![...]({file})"
            )
        path = source.parent / file
        if "://" in file or not path.is_file():
            raise ValueError(f"there is no image file {file}. Put it beside {source.name}")
        status = path.stat()
        name = _read(path, status.st_size, status.st_mtime_ns)
        return f"![{' '.join(link['alt'].split())}](image:{name})"

    return _LINK.sub(recorded, text)


def files_named_in(source: Path) -> list[Path]:
    """Each image that this file may show. A name that the draw fills in may be any."""
    text = source.read_text("utf-8", "replace")
    found = set()
    for target in _TARGET.findall(text) if "![" in text else ():
        pattern = "*".join(map(glob.escape, _FILLED_IN.split(_file_name(target))))
        # Path.glob refuses an absolute pattern.
        names = glob.glob(pattern, root_dir=source.parent)  # noqa: PTH207
        found |= {source.parent / name for name in names}
    return sorted(path for path in found if path.suffix.lower() in _SUFFIXES and path.is_file())


def _file_name(target: str) -> str:
    return unquote(re.sub(r"^<([^<>]*)>$", r"\1", _TITLE.sub("", target.strip())))


@lru_cache(maxsize=256)
def _read(path: Path, size: int, modified: int) -> str:
    if size > MOST_BYTES:
        raise ValueError(
            f"the image {path.name} has {size / 1000:,.0f} kB, and every paper would carry it. "
            f"Make it smaller than {MOST_BYTES // 1000} kB"
        )
    content = path.read_bytes()
    if path.suffix.lower() in _SUFFIXES:
        if content.startswith(b"\x89PNG"):
            if int.from_bytes(content[16:20]) * int.from_bytes(content[20:24]) > _MOST_PIXELS:
                raise ValueError(f"the image {path.name} has over 16 million pixels. Scale it down")
            return remember(content, "png")
        if content.startswith(b"\xff\xd8\xff"):
            return remember(content, "jpg")
        if b"<svg" in content:
            return remember(content, "svg")
    raise ValueError(f"{path.name} is not a PNG, JPEG or SVG image. Save it as one of those")
