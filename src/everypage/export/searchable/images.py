"""Wraps an image file's pages in a PDF without losing a pixel."""

import io
import zlib
from typing import Any

import cv2
import numpy as np
import pikepdf
from numpy.typing import NDArray
from pikepdf import Dictionary, Name
from PIL import Image, TiffImagePlugin

from everypage.model.errors import OutputError
from everypage.sources.image.file import ImageFile
from everypage.sources.image.sheet import ImageSheet, deep_levels
from everypage.sources.sheet import PageError

DEVICE_SPACES = {1: Name.DeviceGray, 3: Name.DeviceRGB, 4: Name.DeviceCMYK}  # by channels
PROFILE_SPACES = {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}
UNUSED_BITS_BELOW = 1 << 14  # a scanner's 12 or 14 bits would look black as 16
# For each EXIF orientation, the matrix that turns a unit square upright.
UPRIGHT = {
    1: "1 0 0 1 0 0", 2: "-1 0 0 1 1 0", 3: "-1 0 0 -1 1 1", 4: "1 0 0 -1 0 1",
    5: "0 -1 -1 0 1 1", 6: "0 -1 1 0 0 1", 7: "0 1 1 0 0 0", 8: "0 1 -1 0 1 0",
}  # fmt: skip


def pdf_of_images(file: ImageFile) -> pikepdf.Pdf:
    pdf = pikepdf.new()
    for index in range(file.page_count()):
        try:
            sheet = file.sheet(index)
            picture, turn = _picture(pdf, file, index, sheet)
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


def _picture(
    pdf: pikepdf.Pdf, file: ImageFile, index: int, sheet: ImageSheet
) -> tuple[pikepdf.Stream, int]:
    """Return a page's pixels, and the EXIF orientation that they are stored in."""
    image, turn = sheet.image, sheet.orientation
    size, bits = image.size, 8
    if image.format in ("JPEG", "MPO"):
        with file.opener() as whole:
            stream, channels = pdf.make_stream(whole.read(), Filter=Name.DCTDecode), len(image.mode)
        if image.mode == "CMYK" and "adobe" in image.info:  # which stores its inks inverted
            stream.Decode = [1, 0] * 4
    elif image.mode == "1" and not image.has_transparency_data:
        settings = Dictionary(K=-1, Columns=image.width, Rows=image.height, BlackIs1=True)
        stream = pdf.make_stream(_as_fax(image), Filter=Name.CCITTFaxDecode, DecodeParms=settings)
        channels = bits = 1
    else:
        if (samples := _deep_samples(file, index, image)) is None:
            flat, turn = sheet.upright(), 1
            samples = np.asarray(flat if flat.mode in ("L", "CMYK") else flat.convert("RGB"))
        stream = pdf.make_stream(zlib.compress(samples.tobytes(), 4), Filter=Name.FlateDecode)
        rows, columns, channels = np.atleast_3d(samples).shape
        size, bits = (columns, rows), 8 * samples.itemsize
        if bits == 16 and 0 < samples.max() < UNUSED_BITS_BELOW:
            stream.Decode = [0, 65535 / int(samples.max())] * channels
    stream.Type, stream.Subtype, (stream.Width, stream.Height) = Name.XObject, Name.Image, size
    stream.BitsPerComponent, stream.ColorSpace = bits, DEVICE_SPACES[channels]
    if (profile := image.info.get("icc_profile")) and profile[16:20] == PROFILE_SPACES[channels]:
        stream.ColorSpace = [Name.ICCBased, pdf.make_stream(profile, N=channels)]
    return stream, turn


def _deep_samples(file: ImageFile, index: int, image: Image.Image) -> NDArray[Any] | None:
    """Return 16-bit samples if the picture has them. Pillow keeps only 8 bits of a colour."""
    if image.mode.startswith(("I", "F")):
        levels = deep_levels(image, image)
        fits = image.mode != "F" and levels.max() <= 65535
        return (levels if fits else levels * (65535 / max(1e-6, float(levels.max())))).astype(">u2")
    with file.opener() as whole:
        is_deep_png = image.format == "PNG" and whole.read(25)[24] == 16
        depths = getattr(image, "tag_v2", {}).get(TiffImagePlugin.BITSPERSAMPLE, ())
        if image.mode != "RGB" or not (is_deep_png or 16 in depths):
            return None
        whole.seek(0)
        data, frame = np.frombuffer(whole.read(), np.uint8), file.frames[index]
    _, pages = cv2.imdecodemulti(data, cv2.IMREAD_UNCHANGED, range=(frame, frame + 1))
    return np.asarray(pages[0])[..., 2::-1].astype(">u2") if pages else None


def _as_fax(image: Image.Image) -> bytes:
    plain = Image.frombytes("1", image.size, image.tobytes())  # without the original's TIFF tags
    plain.save(tiff := io.BytesIO(), "TIFF", compression="group4", strip_size=1 << 40)
    tags = TiffImagePlugin.TiffImageFile(io.BytesIO(tiff.getvalue())).tag_v2
    start, length = tags[TiffImagePlugin.STRIPOFFSETS][0], tags[TiffImagePlugin.STRIPBYTECOUNTS][0]
    return tiff.getvalue()[start : start + length]
