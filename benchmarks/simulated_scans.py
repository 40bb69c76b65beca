"""Made-up handwriting on printed papers, and made-up scans and photos of them."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
import pypdfium2
from PIL import Image

SCALE = 3
"""Pixels to a point, on the paper itself."""


@dataclass(frozen=True)
class Pen:
    darkness: float
    width: float
    """In points."""
    grain: float = 0.0


BALLPOINT = Pen(0.75, 0.9, 0.1)
FAINT = Pen(0.16, 0.8, 0.3)
PENS = BALLPOINT, Pen(0.92, 1.5), Pen(0.85, 0.6), Pen(0.6, 1.1, 0.3), Pen(0.48, 0.9, 0.35)


def printed_pages(pdf, start=0):
    with pypdfium2.PdfDocument(pdf) as document:
        for index in range(start, len(document)):
            yield np.array(document[index].render(scale=SCALE, grayscale=True).to_numpy())


class Writer:
    """Writes on one page. Places are in points."""

    def __init__(self, page, rng, pen=BALLPOINT):
        self.page, self.rng, self.pen = page.copy(), rng, pen

    def lines(self, strokes, pen=None, smudge=0.0):
        pen = pen or self.pen
        strokes = [np.asarray(each, float) * SCALE for each in strokes]
        everything = np.concatenate(strokes)
        x, y = np.maximum(everything.min(axis=0).astype(int) - 20, 0)
        right, bottom = everything.max(axis=0).astype(int) + 20
        paper = self.page[y:bottom, x:right]
        ink = np.zeros(paper.shape, np.uint8)
        points = [np.round((each - (x, y)) * 8).astype(np.int32) for each in strokes]
        cv2.polylines(ink, points, False, 255, max(1, round(pen.width * SCALE) - 1), cv2.LINE_AA, 3)
        ink = cv2.GaussianBlur(ink / 255, (0, 0), 0.4 + smudge * SCALE)
        ink *= np.clip(1 + pen.grain * self.rng.standard_normal(ink.shape), 0, 1 / pen.darkness)
        paper[:] = paper * (1 - pen.darkness * ink)

    def words(self, x, y, letters, pen=None):
        """Loops about as tall as handwriting."""
        turns = np.linspace(0, 1, 12 * letters)
        across = x + 8 * letters * turns + 3 * np.sin(turns * letters * 2 * np.pi)
        down = y + 5 * np.cos(turns * letters * self.rng.uniform(5, 8))
        self.lines([np.column_stack([across, down])], pen)

    def bubble(self, region, how):
        """`how` is fill, cross, tick, erased, dot, or cancelled: filled, then crossed out."""
        rng, radius = self.rng, region.w / 2
        centre = np.array([region.x, region.y]) + radius + rng.normal(0, 0.4, 2)
        if how in ("fill", "erased", "cancelled"):
            heights = np.linspace(-0.95, 0.95, int(2.4 * radius / self.pen.width))
            sides = np.sqrt(1 - heights**2) * (-1) ** np.arange(len(heights))
            zigzag = np.column_stack([sides, heights]) * radius * rng.uniform(0.85, 1.1)
            strokes = [centre + zigzag, centre + zigzag[:, ::-1]]
            if how == "erased":
                left = Pen(self.pen.darkness * rng.uniform(0.08, 0.4), self.pen.width, 0.3)
                self.lines(strokes, left, smudge=0.6)
            else:
                self.lines(strokes)
        if how in ("cross", "cancelled"):
            reach = radius * (rng.uniform(0.65, 1.3) if how == "cross" else rng.uniform(1.3, 1.8))
            ends = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]) + rng.normal(
                0, 0.1, (2, 2, 2)
            )
            self.lines(centre + reach * ends)
        if how == "tick":
            corners = np.array([(-0.7, -0.1), (-0.15, 0.55), (1, -1.1)]) + rng.normal(
                0, 0.1, (3, 2)
            )
            self.lines([centre + radius * rng.uniform(0.8, 1.3) * corners])
        if how == "dot":
            self.lines([[centre, centre + rng.uniform(0.2, 1, 2)]])

    def id_grid(self, layout, digits):
        for region in layout.regions:
            if region.kind == "digit" and digits[region.column :][:1] == str(region.digit):
                self.bubble(region, "fill")


def scan(page, rng, dpi=150, photo=False, turns=0):
    """The page as a JPEG. A photo has perspective, curl, a table around it and a shadow."""
    height, width = page.shape
    zoom = dpi / 72 / SCALE
    if zoom < 1:
        page = cv2.GaussianBlur(page, (0, 0), 0.35 / zoom)
    border = rng.uniform(0.06, 0.12) if photo else 0.008
    size = np.round(np.array([width, height]) * zoom * (1 + 2 * border)).astype(int)
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    angle = np.radians(rng.uniform(-3, 3) if photo else rng.uniform(-1.5, 1.5))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    seen = (corners - corners[2] / 2) @ turn * zoom + size / 2
    seen += rng.uniform(-1, 1, (4, 2)) * size * (0.045 if photo else 0.002)
    if photo:
        page = _curled(page, rng)
    view = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    table = int(rng.integers(30, 200) if photo else rng.choice([20, 250]))
    picture = cv2.warpPerspective(page, view, size, borderValue=table)
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 0.9 if photo else 0.6))
    black = rng.uniform(5, 45)
    picture = (black + picture.astype(np.float32) * (1 - black / 255)) * _light(size, rng, photo)
    picture += rng.standard_normal(picture.shape, np.float32) * rng.uniform(1, 6)
    for _ in range(rng.integers(8)):
        picture[rng.integers(size[1]), rng.integers(size[0])] = 80  # Dust.
    picture = np.rot90(np.clip(picture, 0, 255).astype(np.uint8), turns)
    return encoded(picture, "JPEG", quality=int(rng.integers(50, 92)))


def _curled(page, rng):
    height, width = page.shape
    across, down = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    bulge = [np.float32(rng.uniform(-2.5, 2.5) * SCALE) for _ in range(2)]
    x = across + bulge[0] * np.sin(np.pi * down / height)
    y = down + bulge[1] * np.sin(np.pi * across / width)
    return cv2.remap(page, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _light(size, rng, photo):
    across, down = np.meshgrid(np.linspace(-1, 1, 200), np.linspace(-1, 1, 200))
    slope = rng.uniform(-1, 1, 2) * (0.12 if photo else 0.02)
    light = rng.uniform(0.72, 0.85) if photo else rng.uniform(0.88, 1.02)
    light = light + slope[0] * across + slope[1] * down
    if photo:
        angle, offset = rng.uniform(0, 2 * np.pi), rng.uniform(0, 0.8)
        beyond = (across * np.cos(angle) + down * np.sin(angle) - offset) / rng.uniform(0.02, 0.2)
        light *= 1 - rng.uniform(0.1, 0.45) * (1 + np.tanh(beyond)) / 2
    return cv2.resize(light.astype(np.float32), size)


def encoded(picture, kind, **options):
    Image.fromarray(picture).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def as_pdf(jpegs, path):
    """As a scanner writes one: a JPEG to a page."""
    with pypdfium2.PdfDocument.new() as document:
        for jpeg in jpegs:
            image = pypdfium2.PdfImage.new(document)
            image.load_jpeg(io.BytesIO(jpeg), inline=True)
            width, height = (792 * side / max(image.get_px_size()) for side in image.get_px_size())
            image.set_matrix(pypdfium2.PdfMatrix().scale(width, height))
            page = document.new_page(width, height)
            page.insert_obj(image)
            page.gen_content()
        document.save(path)
    return path
