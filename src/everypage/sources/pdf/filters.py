"""Follows a stream through its chain of filters, and notes each decoder's errors."""

import io
import zlib

import pikepdf
from pikepdf import Name, Object

from everypage.sources import damage
from everypage.sources.pdf.structure import entry, listed

INFLATE_STEP = 1 << 22
AS_TEXT = ("/ASCII85Decode", "/A85", "/ASCIIHexDecode", "/AHx")
PICTURE_CODES = {
    "/DCTDecode": damage.is_sound_jpeg,
    "/DCT": damage.is_sound_jpeg,
    "/JPXDecode": damage.is_sound_jpeg_2000,
    "/JBIG2Decode": damage.is_sound_jbig2,
}


def unpacked_size(stream: Object, most: int) -> int | None:
    """Return a stream's size, counted no further than `most`, or None if it is cut or corrupt."""
    filters, data = [str(name) for name in listed(stream.get("/Filter"))], stream.read_raw_bytes()
    settings = listed(stream.get("/DecodeParms"))
    if not data.strip():
        return len(data)
    for at, name in enumerate(filters):
        own = settings[at] if at < len(settings) else None
        if name in ("/FlateDecode", "/Fl"):
            size = _inflated_size(data, most)
            if size is None or size > most or at == len(filters) - 1:
                return size
        elif name in PICTURE_CODES:
            return len(data) if PICTURE_CODES[name](data) else None
        elif name in ("/CCITTFaxDecode", "/CCF"):
            return len(data) if _is_sound_fax(data, stream, own) else None
        elif name == "/Crypt":
            continue
        elif damage.has_zeros(data, damage.CODED_ZEROS if name in AS_TEXT else damage.SECTOR):
            return None
        if (plainer := _decoded(data, name, own)) is None:
            return None
        data = plainer
    return len(data)


def _inflated_size(data: bytes, most: int) -> int | None:
    inflater, size, packed = zlib.decompressobj(), 0, data
    try:
        while size <= most and (part := inflater.decompress(packed, INFLATE_STEP)):
            size, packed = size + len(part), inflater.unconsumed_tail
    except zlib.error:
        return None
    # Some writers flush their last block without closing the stream.
    return size if inflater.eof or size > most or data.rstrip().endswith(b"\xff\xff") else None


def _decoded(data: bytes, name: str, settings: Object | None) -> bytes | None:
    with pikepdf.new() as scratch:
        stream = scratch.make_stream(data, Filter=Name(name))
        if isinstance(settings, pikepdf.Dictionary):
            stream.DecodeParms = {k: v for k, v in settings.items() if isinstance(v, int)}
        try:
            return stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
        except pikepdf.PdfError, RuntimeError:
            return None


def _is_sound_fax(data: bytes, image: Object, settings: Object | None) -> bool:
    """Have libtiff decode it, since PDFium passes over bad codes in silence."""
    kind, columns = entry(settings, "/K"), entry(settings, "/Columns") or 1728
    if not (isinstance(kind, int) and kind < 0):  # lines of the older codes may be filled out
        return not damage.has_zeros(data, damage.SECTOR)
    if damage.has_zeros(data):
        return False
    if entry(settings, "/EncodedByteAlign") or not isinstance(rows := image.get("/Height"), int):
        return True
    from PIL import TiffImagePlugin

    tags = TiffImagePlugin.ImageFileDirectory_v2()
    tags.update({256: int(columns), 257: rows, 259: 4, 262: 0, 273: 0, 278: rows, 279: len(data)})
    tags.save(tiff := io.BytesIO())
    try:
        with damage.complaints() as said:
            TiffImagePlugin.TiffImageFile(io.BytesIO(tiff.getvalue() + data)).load()
    except OSError:
        return False
    return not said
