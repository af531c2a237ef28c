"""What PDFium does not tell: damage that it passes over, portfolios, attachments and XFA data."""

import zlib
from collections.abc import Iterator, Sequence
from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError

import numpy as np
import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Stream

from everypage.model import limits
from everypage.model.pixels import Floats
from everypage.sources.sheet import PageError

INFLATE_STEP = 1 << 22


def entry(holder: Object | None, *keys: str) -> Object | None:
    """Follow dictionary keys, giving None where a file has something else in the way."""
    for key in keys:
        holder = holder.get(key) if isinstance(holder, Dictionary | Stream) else None
    return holder


def listed(thing: Object | None) -> list[Object]:
    return list(thing) if isinstance(thing, Array) else [] if thing is None else [thing]


def user_unit(page: Object) -> float:
    """Return the points in one of the page's units. PDFium takes it to be 1."""
    unit = page.get("/UserUnit")
    return float(unit) if isinstance(unit, int | Decimal) and 0 < unit <= 75_000 else 1.0


def view_of(visible: Sequence[float], rotation: int, unit: float) -> Floats:
    """Return the matrix from a page's own coordinates to points on it as shown."""
    left, bottom, right, top = visible
    by_rotation = {
        0: [[1, 0, -left], [0, -1, top]],
        90: [[0, 1, -bottom], [1, 0, -left]],
        180: [[-1, 0, right], [0, 1, -bottom]],
        270: [[0, -1, top], [-1, 0, right]],
    }
    return np.asarray(np.multiply(by_rotation[rotation // 90 % 4 * 90], unit), float)


def view_matrix(page: pikepdf.Page) -> Floats:
    media, crop = (
        np.sort(np.array([float(edge) for edge in box]).reshape(2, 2), axis=0)
        for box in (page.mediabox, page.cropbox)
    )
    visible = [*np.maximum(media[0], crop[0]), *np.minimum(media[1], crop[1])]
    return view_of(visible, int(page.obj.get("/Rotate", 0)), user_unit(page.obj))


def is_signed(pdf: pikepdf.Pdf) -> bool:
    return "/Perms" in pdf.Root or any(
        entry(thing, "/ByteRange") or entry(thing, "/V", "/ByteRange") for thing in pdf.objects
    )


def embedded_files(pdf: pikepdf.Pdf) -> list[tuple[str, Stream]]:
    """Return the name and data of each attachment, of the document or of a page."""
    specifications: list[Object | None] = [attached.obj for attached in pdf.attachments.values()]
    for page in pdf.pages:
        specifications += [entry(note, "/FS") for note in listed(page.obj.get("/Annots"))]
    found = {}
    for each in specifications:
        if isinstance(data := entry(each, "/EF", "/F") or entry(each, "/EF", "/UF"), Stream):
            found[data.objgen] = (str(entry(each, "/UF") or entry(each, "/F") or "unnamed"), data)
    return list(found.values())


def unpacked_size(stream: Object, most: int) -> int | None:
    """Return a stream's size, counted no further than `most`, or None if it is cut or corrupt."""
    filters, packed = listed(stream.get("/Filter")), stream.read_raw_bytes()
    if filters[:1] == [Name.DCTDecode]:
        return len(packed) if packed.rfind(b"\xff\xd9") > packed.rfind(b"\xff\xda") else None
    if filters[:1] != [Name.FlateDecode] or not packed.strip():
        return len(packed)
    inflater, size = zlib.decompressobj(), 0
    try:
        while size <= most and (part := inflater.decompress(packed, INFLATE_STEP)):
            size, packed = size + len(part), inflater.unconsumed_tail
    except zlib.error:
        return None
    # Some writers flush their last block without closing the stream.
    whole = inflater.eof or size > most or stream.read_raw_bytes().rstrip().endswith(b"\xff\xff")
    return size if whole else None


def is_intact(page: Object) -> bool:
    """Say whether all that a page draws is there. Viewers show what they can, and say nothing."""
    contents = listed(page.get("/Contents"))
    if "/Contents" in page and not all(isinstance(part, Stream) for part in contents):
        return False
    try:
        drawing = 0
        for stream in (*contents, *_drawn_streams(page, set())):
            is_image = stream.get("/Subtype") == Name.Image
            size = unpacked_size(
                stream, 4 * limits.IMAGE_PIXELS if is_image else limits.PAGE_CONTENT_BYTES
            )
            if size is None:
                return False
            if (drawing := drawing + size * (not is_image)) > limits.PAGE_CONTENT_BYTES:
                megabytes = limits.PAGE_CONTENT_BYTES >> 20
                raise PageError(
                    "too-large", f"This page's drawing is over the limit of {megabytes} MB."
                )
    except pikepdf.PdfError:
        return False
    return True


def _drawn_streams(holder: Object, seen: set[tuple[int, int]]) -> Iterator[Object]:
    objects = entry(holder, "/Resources", "/XObject")
    if not isinstance(objects, Dictionary):
        return
    names = sorted(objects.keys())
    if len(names) > 1:  # pages may share one list of all the document's pictures
        parts = [holder] if isinstance(holder, Stream) else listed(holder.get("/Contents"))
        if any(
            (unpacked_size(part, limits.PAGE_CONTENT_BYTES) or 0) > limits.PAGE_CONTENT_BYTES
            for part in parts
        ):
            return
        used = {
            str(step.operands[0])
            for step in pikepdf.parse_content_stream(holder, "Do")
            if step.operands
        }
        names = [name for name in names if name in used]
    for drawn in (objects.get(name) for name in names):
        if isinstance(drawn, Stream) and drawn.objgen not in seen:
            seen.add(drawn.objgen)
            yield drawn
            if len(seen) < 500:  # which also bounds the depth
                yield from _drawn_streams(drawn, seen)


def xfa_values(pdf: pikepdf.Pdf) -> list[str] | None:
    """Return an XFA form's stored values as `name: value` lines, or None if it is no such form."""
    packets = listed(entry(pdf.Root, "/AcroForm", "/XFA"))
    if not packets:
        return [] if pdf.Root.get("/NeedsRendering") else None
    from defusedxml import DefusedXmlException, ElementTree

    named = {str(name): data for name, data in zip(packets[::2], packets[1::2], strict=False)}
    stream = named.get("datasets", packets[0])
    if (
        not isinstance(stream, Stream)
        or (unpacked_size(stream, limits.PAGE_CONTENT_BYTES) or 0) > limits.PAGE_CONTENT_BYTES
    ):
        return []
    try:
        root = ElementTree.fromstring(stream.read_bytes().strip())
    except (ParseError, DefusedXmlException, pikepdf.PdfError):
        return []
    data = next((part for part in root.iter() if _local_name(part) == "data"), root)
    return list(_values(data))


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _values(data: Element) -> Iterator[str]:
    waiting = [data]
    while waiting:
        element = waiting.pop()
        if len(element) and "xhtml" not in element[0].tag:
            waiting += reversed(element)
        elif value := " ".join(" ".join(element.itertext()).split()):
            is_picture = len(value) > 500 and len(value) / (1 + value.count(" ")) > 50
            yield f"{_local_name(element)}: {'(embedded data)' if is_picture else value}"
