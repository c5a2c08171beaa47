"""What each page of a PDF draws, through pdfminer: characters, rules and dots, with their places."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer, LTCurve, LTImage
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value

from . import limits
from .marked import BOLD, PICTURE

_MOST_PAGE_BYTES = 3 * limits.MEGABYTE
_MOST_SHAPES_ON_A_PAGE = 30_000
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
# In points.
_THICKEST_RULE = 1.6
_LARGEST_DOT = 4.5
_LETTER_SIZES = (5, 24)


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    # Like every height here, it is measured from the foot of the page.
    baseline: float
    size: float
    # When it was drawn, which in most files is the order of reading.
    order: int
    mark: int = 0


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


@dataclass
class Drawing:
    height: float
    glyphs: list[Glyph] = field(default_factory=list)
    across: list[Box] = field(default_factory=list)
    upright: list[Box] = field(default_factory=list)
    dots: list[Box] = field(default_factory=list)
    has_picture: bool = False


def drawings(data: bytes) -> Iterator[Drawing]:
    _check_streams(data)
    pages = list(islice(PDFPage.get_pages(BytesIO(data), caching=False), limits.MAX_PAGES + 1))
    limits.check_page_count(len(pages))
    resources = PDFResourceManager()
    while pages:
        page = pages.pop(0)
        size = sum(len(stream_value(stream).get_data()) for stream in page.contents)
        limits.check_bulk(size, _MOST_PAGE_BYTES)
        device = _Device(resources)
        PDFPageInterpreter(resources, device).process_page(page)
        layout = device.get_result()
        drawing = Drawing(layout.height)
        _collect(layout, drawing)
        yield drawing


def _check_streams(data: bytes) -> None:
    """pdfminer unpacks each stream whole, however large it turns out to be. It leaves pictures packed."""
    starts = [match.end() for match in _STREAM.finditer(data)]
    total = 0
    for start, end in zip(starts, [*starts[1:], len(data)], strict=False):
        if re.search(rb"/Subtype\s*/Image", data[max(0, start - 1000) : start].rpartition(b" obj")[2]):
            continue
        try:
            total += len(zlib.decompressobj().decompress(data[start:end], limits.MAX_XML_BYTES + 1))
        except zlib.error:
            continue
        limits.check_bulk(total, limits.MAX_XML_BYTES)


class _Device(PDFPageAggregator):
    shapes = 0

    def render_char(self, *args: Any, **kwargs: Any) -> float:
        self._count()
        return super().render_char(*args, **kwargs)

    def paint_path(self, gstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Any) -> None:
        self._count()
        super().paint_path(gstate, stroke, fill, evenodd, path)

    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return PICTURE

    def _count(self) -> None:
        self.shapes += 1
        limits.check_bulk(self.shapes, _MOST_SHAPES_ON_A_PAGE)


def _collect(container: LTContainer, drawing: Drawing) -> None:
    for item in container:
        order = len(drawing.glyphs)
        if isinstance(item, LTChar):
            across, slope, *_rest, baseline = item.matrix
            # Turned text is a watermark, or the line along which an exam paper is sealed.
            if abs(slope) < across / 10 and item.size > 2 and item.get_text():
                mark = BOLD if "bold" in str(item.fontname).lower() else 0
                drawing.glyphs.append(
                    Glyph(item.get_text(), item.x0, item.x1, baseline, item.size, order, mark)
                )
        elif isinstance(item, LTImage):
            drawing.has_picture = True
            if all(_LETTER_SIZES[0] < side < _LETTER_SIZES[1] for side in (item.width, item.height)):
                drawing.glyphs.append(Glyph(PICTURE, item.x0, item.x1, item.y0 + 1, item.height, order))
        elif isinstance(item, LTCurve):
            if min(item.width, item.height) > 0.5 and max(item.width, item.height) < _LARGEST_DOT:
                drawing.dots.append(Box(*item.bbox))
            elif item.height < _THICKEST_RULE:
                drawing.across.append(Box(*item.bbox))
            elif item.width < _THICKEST_RULE:
                drawing.upright.append(Box(*item.bbox))
        elif isinstance(item, LTContainer):
            _collect(item, drawing)
