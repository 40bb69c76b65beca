"""Photos of a proof. Each is stored as an upright JPEG that says nothing of where it was taken."""

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, TYPE_CHECKING

from msgspec.structs import replace

from quizgen.course.storage.scan_store import ScanStore
from quizgen.grading.online.sittings import Refused, Seat

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES = 25 * 2**20
"""In one request."""
MOST_PHOTOS = 6
_MOST_UPLOADS = 60
_MOST_PIXELS = 52_000_000
_SIDE = 2000
_HEIC_BRANDS = b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1"


def add_photo(seat: Seat, scans: ScanStore, label: str, file: IO[bytes], now: float) -> None:
    sitting = seat.running(now)
    if len(sitting.draft(label).photos) >= MOST_PHOTOS:
        raise Refused(f"An answer may have up to {MOST_PHOTOS} photos. Remove one first.")
    if sitting.uploads >= _MOST_UPLOADS:
        raise Refused(f"A sitting takes up to {_MOST_UPLOADS} photos in all.")
    name = scans.put(_jpeg(_opened(file)))
    with seat.changing(now) as sitting:
        draft = sitting.draft(label)
        draft = replace(draft, photos=tuple(dict.fromkeys((*draft.photos, name))))
        seat.store.put(replace(sitting.with_draft(label, draft, now), uploads=sitting.uploads + 1))


def remove_photo(seat: Seat, label: str, name: str, now: float) -> None:
    with seat.changing(now) as sitting:
        draft = sitting.draft(label)
        kept = tuple(each for each in draft.photos if each != name)
        seat.store.put(sitting.with_draft(label, replace(draft, photos=kept), now))


def as_one(scans: ScanStore, names: Sequence[str]) -> str:
    """The photos one below another, since an answer has one picture."""
    if len(names) == 1:
        return names[0]
    from PIL import Image

    photos = [Image.open(io.BytesIO(scans.get(name))) for name in names]
    size = max(each.width for each in photos), sum(each.height for each in photos)
    whole, top = Image.new("RGB", size, "white"), 0
    for photo in photos:
        whole.paste(photo, (0, top))
        top += photo.height
    return scans.put(_jpeg(whole))


def _opened(file: IO[bytes]) -> "Image":
    from PIL import Image, ImageOps

    formats = ["JPEG", "PNG", "WEBP"]
    with suppress(ImportError):
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats.append("HEIF")
    if "HEIF" not in formats and file.read(12)[4:] in _HEIC_BRANDS:
        raise Refused(
            "This site cannot read HEIC photos. Send a screenshot of the photo, or set your "
            "camera's format to JPEG (on an iPhone: Most Compatible)."
        )
    try:
        opened = Image.open(file, formats=formats)
        opened.draft("RGB", (_SIDE, _SIDE))
        if opened.width * opened.height > _MOST_PIXELS:
            raise Image.DecompressionBombError
        opened.thumbnail((_SIDE, _SIDE))
        photo = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refused(f"A photo may have up to {_MOST_PIXELS // 10**6} megapixels.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise Refused("That file is not a photo. Send a JPEG, PNG, WebP or HEIC picture.") from None
    # A tablet's drawing is often black ink on nothing.
    page = Image.new("RGB", photo.size, "white")
    page.paste(photo, mask=photo)
    return page


def _jpeg(picture: "Image") -> bytes:
    written = io.BytesIO()
    picture.save(written, "JPEG", quality=85)
    return written.getvalue()
