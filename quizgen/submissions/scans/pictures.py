"""The pages of a PDF or an image file as grey pictures, one at a time."""

import io
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

import cv2
import numpy as np
import pillow_heif
import pypdfium2
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageSequence
from PIL.TiffImagePlugin import TiffImageFile

from quizgen.model.errors import QuizgenError
from quizgen.render.pdf.layout import PDFIUM

Picture = NDArray[Any]

MAX_PAGES = 20_000
_LONGEST = 2600
"""Pixels along a page. More would cost time and tell nothing."""
_RENDERED = 2200
_PAGES_AT_ONCE = 8
"""PDFium keeps all that it has read until the document is closed."""
_FORMATS = "JPEG", "PNG", "TIFF", "WEBP", "BMP", "HEIF"

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def pictures(stream: IO[bytes]) -> Iterator[Picture]:
    try:
        yield from _pdf_pages(stream) if _is_pdf(stream) else _frames(stream)
    except QuizgenError:
        raise
    except Image.DecompressionBombError:
        raise QuizgenError("The picture is too large. Scan at 200 or 300 dpi.") from None
    except Exception as error:  # Each decoder has its own errors.
        raise QuizgenError(
            "It is damaged, locked with a password, or not a PDF, JPEG, PNG, HEIC or TIFF. "
            "Save or scan it again as one of those."
        ) from error


def length(stream: IO[bytes]) -> int:
    if _is_pdf(stream):
        with PDFIUM, pypdfium2.PdfDocument(stream) as document:
            return len(document)
    with Image.open(stream, formats=_FORMATS) as image:
        return image.n_frames if isinstance(image, TiffImageFile) else 1


def _is_pdf(stream: IO[bytes]) -> bool:
    start = stream.read(1024)
    stream.seek(0)
    return b"%PDF" in start


def jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()


def fitted(picture: Picture, longest: int) -> Picture:
    factor = longest / max(picture.shape)
    if factor >= 1:
        return picture
    size = [max(1, round(length * factor)) for length in picture.shape[::-1]]
    # Averaging is slow, and needed only where pixels would otherwise be passed over.
    way = cv2.INTER_LINEAR if factor >= 0.5 else cv2.INTER_AREA
    return cv2.resize(picture, size, interpolation=way)


def rendered(page: pypdfium2.PdfPage, scale: float) -> Picture:
    return np.array(page.render(scale=scale, grayscale=True).to_numpy())


def _frames(stream: IO[bytes]) -> Iterator[Picture]:
    with Image.open(stream, formats=_FORMATS) as image:
        # A phone's JPEG may hold further frames, which are previews and depth maps.
        for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            frame.draft("L", (_RENDERED // 2, _RENDERED // 2) if max(frame.size) > 3900 else None)
            ImageOps.exif_transpose(frame, in_place=True)
            yield fitted(_grey(frame), _LONGEST)


def _grey(image: Image.Image) -> Picture:
    if image.mode.startswith("I;16"):
        return np.asarray(np.asarray(image) >> 8, np.uint8)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "L" else image.convert("L"))


def _pdf_pages(stream: IO[bytes]) -> Iterator[Picture]:
    for start in count(0, _PAGES_AT_ONCE):
        with PDFIUM, pypdfium2.PdfDocument(stream) as document:
            if len(document) > MAX_PAGES:
                raise QuizgenError(f"A scan may have at most {MAX_PAGES:,} pages. Split it.")
            for index in range(start, min(start + _PAGES_AT_ONCE, len(document))):
                page = document[index]
                if photograph := _lone_jpeg(page):
                    yield from _frames(io.BytesIO(photograph))
                else:
                    yield rendered(page, _RENDERED / max(page.get_size()))
                page.close()
            if start + _PAGES_AT_ONCE >= len(document):
                return


def _lone_jpeg(page: pypdfium2.PdfPage) -> bytes | None:
    """The JPEG that is the whole page, which is much quicker to decode than to render."""
    if pypdfium2.raw.FPDFPage_CountObjects(page) != 1 or pypdfium2.raw.FPDFPage_GetAnnotCount(page):
        return None
    image = next(page.get_objects(max_depth=1))
    if not isinstance(image, pypdfium2.PdfImage) or image.get_filters() != ["DCTDecode"]:
        return None
    a, b, c, d, _, _ = image.get_matrix().get()
    return bytes(image.get_data()) if a * d > b * c else None
