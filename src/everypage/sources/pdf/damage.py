"""Says whether all that a page draws is there. Viewers show what they can, and say nothing."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Stream

from everypage.model import limits
from everypage.sources.damage import CODED_ZEROS, SECTOR, has_zeros
from everypage.sources.pdf.filters import unpacked_size
from everypage.sources.pdf.structure import entry, listed
from everypage.sources.sheet import PageError

SEARCH_BYTES = 1 << 24
UNPARSED = re.compile("expected|unknown token|EOF|recover|invalid|empty object")  # qpdf's words
DRAWN = re.compile(rb"/([^\s/\[\]<>(){}%]+)\s+Do\b")
# What leads from a page's resources to data that shapes its look or its text.
PARTS = {
    *("/SMask", "/Mask", "/DecodeParms", "/JBIG2Globals", "/ToUnicode", "/DescendantFonts"),
    *("/FontDescriptor", "/FontFile", "/FontFile2", "/FontFile3", "/CIDToGIDMap", "/AP", "/N"),
}


def has_lost_objects(pdf: pikepdf.Pdf, file: BinaryIO) -> bool:
    """Where a file has a sector of zeros, say whether any object fails to parse."""
    tail = b""
    while part := file.read(SEARCH_BYTES):
        if bytes(SECTOR) in tail + part:
            try:
                len(pdf.objects)  # which parses them all
            except pikepdf.PdfError, RuntimeError:
                return True
            return any(map(UNPARSED.search, pdf.get_warnings()))
        tail = part[-SECTOR:]
    return False


class Inspector:
    """Checks each stream of a file once, however many pages use it."""

    def __init__(self) -> None:
        self._sizes: dict[tuple[int, int], int | None] = {}

    def is_intact(self, page: Object) -> bool:
        contents = listed(page.get("/Contents"))
        if not all(isinstance(part, Stream) for part in contents):
            return False
        waiting, seen, drawing = [page, *listed(page.get("/Annots"))], set(), 0
        try:
            while waiting:
                thing = waiting.pop()
                if not isinstance(thing, Dictionary | Stream | Array) or thing.objgen in seen:
                    continue
                seen |= {thing.objgen} - {(0, 0)}
                if isinstance(thing, Array):
                    waiting += listed(thing)
                    continue
                waiting += [thing[key] for key in sorted(PARTS.intersection(thing.keys()))]
                own: list[Object] = [thing] if isinstance(thing, Stream) else []
                streams = contents if thing is page else own
                if None in (sizes := [self._size(stream) for stream in streams]):
                    return False
                if thing is page or entry(thing, "/BBox") is not None:
                    _check_size(drawing := drawing + sum(filter(None, sizes)))
                    if None in (used := list(_used(thing, streams, page))):
                        return False
                    waiting += [each for each in used if each is not None]
        except pikepdf.PdfError, RuntimeError:
            return False
        return True

    def _size(self, stream: Object) -> int | None:
        if stream.objgen not in self._sizes:
            is_image = stream.get("/Subtype") == Name.Image
            most = 4 * limits.IMAGE_PIXELS if is_image else limits.PAGE_CONTENT_BYTES
            self._sizes[stream.objgen] = unpacked_size(stream, most)
        return self._sizes[stream.objgen]


def _check_size(drawing: int) -> None:
    if drawing > limits.PAGE_CONTENT_BYTES:
        megabytes = limits.PAGE_CONTENT_BYTES >> 20
        raise PageError("too-large", f"This page's drawing is over the limit of {megabytes} MB.")


def _used(holder: Object, streams: list[Object], page: Object) -> Iterator[Object | None]:
    """Yield the resources that a drawing names, and None if it or one of them is lost.

    Pages may share one list of all the document's pictures and fonts.
    """
    code = b"\n".join(each.read_bytes(pikepdf.StreamDecodeLevel.specialized) for each in streams)
    if has_zeros(code, CODED_ZEROS) and not re.search(rb"\bID\s", code):  # no picture is inlined
        yield None
    owner = holder if "/Resources" in holder else page
    for kind in ("/XObject", "/Font", "/Pattern"):
        if isinstance(resources := entry(owner, "/Resources", kind), Dictionary):
            names = sorted(resources.keys())
            yield from (resources[n] for n in names if Name(n).unparse() in code and n in resources)
    pictures = entry(owner, "/Resources", "/XObject")
    if b"Do" in code and any(entry(pictures, _name(n)) is None for n in set(DRAWN.findall(code))):
        steps = pikepdf.parse_content_stream(holder, "Do")  # the pattern also matches within text
        yield from (entry(pictures, str(step.operands[0])) for step in steps if step.operands)


def _name(written: bytes) -> str:
    return "/" + written.decode("ascii", "replace")
