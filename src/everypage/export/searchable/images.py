"""Wraps an image file's pages in a PDF without losing a pixel."""

import io
import zlib

import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image, TiffImagePlugin

from everypage.model.errors import OutputError
from everypage.sources.image import ImageFile, ImageSheet
from everypage.sources.sheet import PageError

# For each EXIF orientation, the matrix that turns a unit square upright.
UPRIGHT = {
    1: "1 0 0 1 0 0", 2: "-1 0 0 1 1 0", 3: "-1 0 0 -1 1 1", 4: "1 0 0 -1 0 1",
    5: "0 -1 -1 0 1 1", 6: "0 -1 1 0 0 1", 7: "0 1 1 0 0 0", 8: "0 1 -1 0 1 0",
}  # fmt: skip


def pdf_of_images(file: ImageFile, original: bytes) -> pikepdf.Pdf:
    pdf = pikepdf.new()
    for index in range(file.page_count()):
        try:
            sheet = file.sheet(index)
            picture, turn = _picture(pdf, sheet, original)
        except PageError as error:
            raise OutputError(
                f"page {index + 1} cannot be copied into a PDF. {error.args[1]}"
            ) from None
        page = pdf.add_blank_page()
        page.obj.MediaBox = [0, 0, sheet.width, sheet.height]
        page.obj.Resources = Dictionary(XObject=Dictionary(Scan=picture))
        drawing = (
            f"q {sheet.width} 0 0 {sheet.height} 0 0 cm {UPRIGHT.get(turn, UPRIGHT[1])} cm "
            "/Scan Do Q"
        )
        page.obj.Contents = pdf.make_stream(drawing.encode())
    return pdf


def _picture(pdf: pikepdf.Pdf, sheet: ImageSheet, original: bytes) -> tuple[pikepdf.Stream, int]:
    image, turn = sheet.image, sheet.orientation
    if image.format in ("JPEG", "MPO") and image.mode in ("L", "RGB"):
        stream = pdf.make_stream(original, Filter=Name.DCTDecode)
    elif (image := sheet.upright()).mode == "1":
        settings = Dictionary(K=-1, Columns=image.width, Rows=image.height, BlackIs1=True)
        stream, turn = (
            pdf.make_stream(_as_fax(image), Filter=Name.CCITTFaxDecode, DecodeParms=settings),
            1,
        )
    else:
        image = image if image.mode == "L" else image.convert("RGB")
        stream, turn = (
            pdf.make_stream(zlib.compress(image.tobytes(), 4), Filter=Name.FlateDecode),
            1,
        )
    stream.Type, stream.Subtype, (stream.Width, stream.Height) = (
        Name.XObject,
        Name.Image,
        image.size,
    )
    stream.ColorSpace = Name.DeviceRGB if image.mode == "RGB" else Name.DeviceGray
    stream.BitsPerComponent = 1 if image.mode == "1" else 8
    return stream, turn


def _as_fax(image: Image.Image) -> bytes:
    plain = Image.frombytes("1", image.size, image.tobytes())  # without the original's TIFF tags
    plain.save(tiff := io.BytesIO(), "TIFF", compression="group4", strip_size=1 << 40)
    tags = TiffImagePlugin.TiffImageFile(io.BytesIO(tiff.getvalue())).tag_v2
    start, length = tags[TiffImagePlugin.STRIPOFFSETS][0], tags[TiffImagePlugin.STRIPBYTECOUNTS][0]
    return tiff.getvalue()[start : start + length]
