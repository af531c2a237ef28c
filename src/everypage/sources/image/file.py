"""Lists an image file's pages, and checks each for damage."""

import io
import re
import warnings
from collections.abc import Callable
from typing import BinaryIO

from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    GifImagePlugin,
    Image,
    Jpeg2KImagePlugin,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.model.geometry import Box
from everypage.model.records import Finding
from everypage.sources import damage
from everypage.sources.image.sheet import DECODING_ERRORS, SIDEWAYS, ImageSheet, orientation_of
from everypage.sources.sheet import PageError
from everypage.sources.source import Member

# Naming the readers keeps Pillow from loading all its others.
READERS = (
    PngImagePlugin.PngImageFile,
    JpegImagePlugin.JpegImageFile,
    TiffImagePlugin.TiffImageFile,
    WebPImagePlugin.WebPImageFile,
    BmpImagePlugin.BmpImageFile,
    GifImagePlugin.GifImageFile,
    Jpeg2KImagePlugin.Jpeg2KImageFile,
    AvifImagePlugin.AvifImageFile,
)
FORMATS = [str(reader.format) for reader in READERS]
SUBFILE_KIND, REDUCED, MASK, TILE_OFFSETS, TILE_BYTES = 254, 1, 4, 324, 325
DECODER_FAULT = re.compile("decode|scanline|strip|tile|corrupt")  # and not about a tag
ZEROS_BY_COMPRESSION = {  # bytes in a row that its code never holds
    "group4": damage.CODED_ZEROS,
    **dict.fromkeys(("group3", "tiff_ccitt", "tiff_lzw", "packbits"), damage.SECTOR),
}
LOST = -1  # stands for a frame whose directory is broken
BROKEN_PICTURE = "This page's picture is damaged or cut short. Get a new copy."
CUT_SHORT = "The file is damaged or cut short, so pages may be missing. Get a new copy."

Image.MAX_IMAGE_PIXELS = None  # Pillow's check only warns at first; limits.IMAGE_PIXELS refuses


class ImageFile:
    def __init__(self, opener: Callable[[], BinaryIO]) -> None:
        self.opener, self._file = opener, opener()
        try:
            self._image = Image.open(self._file, formats=FORMATS)
        except DECODING_ERRORS:
            raise InputError("the image is damaged; get a new copy") from None
        _check_size(self._image)
        self.frames, self._cut_short = self._page_frames()

    def _page_frames(self) -> tuple[list[int], bool]:
        """Return the frames that are pages, and whether more may be lost."""
        if self._image.format == "MPO":  # a phone's further frames are previews and depth maps
            return [0], False
        pages, previews, is_cut = list[int](), list[int](), False
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            for frame in range(2 * limits.PAGES + 1):
                try:
                    self._image.seek(frame)
                except EOFError:
                    break
                except DECODING_ERRORS:
                    pages, is_cut = [*pages, LOST], True
                    break
                kind = getattr(self._image, "tag_v2", {}).get(SUBFILE_KIND, 0)
                (previews if kind & (REDUCED | MASK) else pages).append(frame)
        is_cut |= any(re.search("runcated|orrupt", str(each.message)) for each in warned)
        return pages or previews, is_cut

    def page_count(self) -> int:
        return len(self.frames)

    def sheet(self, index: int) -> ImageSheet:
        if self.frames[index] == LOST:  # Pillow would give the frame before once more
            raise PageError("damaged", CUT_SHORT)
        try:
            self._image.seek(self.frames[index])
            _check_size(self._image)
            was_turned = self._image.format == "TIFF" and orientation_of(self._image) in SIDEWAYS
            with damage.complaints() as said:
                self._image.load()
        except InputError as error:
            raise PageError("too-large", f"This page was not read: {error}.") from None
        except DECODING_ERRORS:
            raise PageError("damaged", BROKEN_PICTURE) from None
        sheet = ImageSheet(self._image, was_turned)
        if self._cut_short or any(map(DECODER_FAULT.search, said)) or not self._is_sound():
            message = CUT_SHORT if self._cut_short else BROKEN_PICTURE
            sheet.extras.findings.append(
                Finding("damaged", message, Box(0, 0, sheet.width, sheet.height))
            )
        return sheet

    def _is_sound(self) -> bool:
        """Check what Pillow decodes without complaint."""
        with self.opener() as file:
            if isinstance(self._image, TiffImagePlugin.TiffImageFile):
                tags = self._image.tag_v2
                run = ZEROS_BY_COMPRESSION.get(self._image.info.get("compression", ""))
                starts = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags.get(TILE_OFFSETS, ())
                sizes = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(TILE_BYTES, ())
                if not (run and starts and sizes):
                    return True
                file.seek(min(starts))
                return bytes(run) not in file.read(max(starts) + sizes[-1] - min(starts))
            if self._image.format in ("JPEG", "MPO"):
                return damage.is_sound_jpeg(file.read())
            if self._image.format in ("WEBP", "AVIF", "JPEG2000"):
                return not damage.has_zeros(file.read(), damage.SECTOR)
            try:
                Image.open(file, formats=FORMATS).verify()  # a PNG's checksums
            except DECODING_ERRORS:
                return False
        return True

    def members(self) -> list[Member]:
        return []

    def close(self) -> None:
        self._image.close()
        self._file.close()


def sheets_in(picture: bytes) -> list[ImageSheet]:
    """Return a picture that lies in another file, or nothing if it cannot be decoded."""
    try:
        return [ImageFile(lambda: io.BytesIO(picture)).sheet(0)]
    except InputError, PageError:
        return []


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise InputError(
            f"the image has {image.width:,} x {image.height:,} pixels and the limit is "
            f"{limits.IMAGE_PIXELS:,}; scan it at a lower resolution"
        )
