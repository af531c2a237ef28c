"""PNG, JPEG, TIFF, WebP and BMP files, as sheets with square pixels the right way up."""

import math
import re
import struct
import warnings
from collections.abc import Callable, Collection
from typing import BinaryIO

import numpy as np
from PIL import (
    BmpImagePlugin,
    ExifTags,
    Image,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.model.geometry import Box
from everypage.model.pixels import Floats, Grey, Picture, plainest, resized
from everypage.model.records import Finding
from everypage.sources import damage
from everypage.sources.sheet import Extras, PageError

# Naming the readers keeps Pillow from loading all its others.
READERS = (
    PngImagePlugin.PngImageFile,
    JpegImagePlugin.JpegImageFile,
    TiffImagePlugin.TiffImageFile,
    WebPImagePlugin.WebPImageFile,
    BmpImagePlugin.BmpImageFile,
)
FORMATS = [str(reader.format) for reader in READERS]
LETTER_AREA = 612 * 792
SCANNER_DPI = (90, 1300)  # lower figures are a camera's or a screen's default, and mean nothing
FINEST_GUESS = 600  # dpi; more pixels than this gives a letter page mean a larger sheet
LONGEST_UNSCANNED_INCHES = 18  # a screen's 96 dpi is believed only if it gives a sheet's size
SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations that swap width and height
TURNS = {  # that set each EXIF orientation upright
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SUBFILE_KIND, REDUCED, MASK, TILE_OFFSETS, TILE_BYTES, WHITE_IS_ZERO = 254, 1, 4, 324, 325, 0
DECODING_ERRORS = (OSError, ValueError, EOFError, SyntaxError, TypeError, LookupError, struct.error)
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

    def sheet(self, index: int) -> "ImageSheet":
        if self.frames[index] == LOST:  # Pillow would give the frame before once more
            raise PageError("damaged", CUT_SHORT)
        try:
            self._image.seek(self.frames[index])
            _check_size(self._image)
            was_turned = self._image.format == "TIFF" and _orientation(self._image) in SIDEWAYS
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
            if self._image.format == "WEBP":
                return not damage.has_zeros(file.read(), damage.SECTOR)
            try:
                Image.open(file, formats=FORMATS).verify()  # a PNG's checksums
            except DECODING_ERRORS:
                return False
        return True

    def close(self) -> None:
        self._image.close()
        self._file.close()


def _orientation(image: Image.Image) -> int:
    try:
        with warnings.catch_warnings(action="ignore"):
            orientation = image.getexif().get(ExifTags.Base.Orientation)
    except DECODING_ERRORS:  # viewers show the pixels as they are stored
        return 1
    return orientation if orientation in TURNS else 1


def deep_levels(stored: Image.Image, pixels: Image.Image) -> Floats:
    """Return the brightness of a picture of over eight bits, which Pillow does not invert."""
    levels = np.asarray(pixels, np.float32).clip(0)
    meaning = getattr(stored, "tag_v2", {}).get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION)
    return (
        (65535 if "16" in stored.mode else levels.max()) - levels
        if meaning == WHITE_IS_ZERO
        else levels
    )


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise InputError(
            f"the image has {image.width:,} x {image.height:,} pixels and the limit is "
            f"{limits.IMAGE_PIXELS:,}; scan it at a lower resolution"
        )


class ImageSheet:
    def __init__(self, image: Image.Image, was_turned: bool) -> None:
        """`image` is loaded. Pillow has turned a TIFF by then, but not its resolution."""
        self.image, self.extras = image, Extras()
        across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
        if not (across > 1 and down > 1 and 0.2 < across / down < 5):
            across = down = 1.0
        self.orientation = 1 if image.format == "TIFF" else _orientation(image)
        columns, rows = image.size
        if self.orientation in SIDEWAYS:
            across, down, columns, rows = down, across, rows, columns
        elif was_turned:
            across, down = down, across
        dpi = max(across, down)
        self._size = (round(columns * dpi / across), round(rows * dpi / down))
        too_long = dpi < 100 and max(self._size) / dpi > LONGEST_UNSCANNED_INCHES
        if not SCANNER_DPI[0] <= dpi <= SCANNER_DPI[1] or too_long:
            dpi = min(FINEST_GUESS, 72 * math.sqrt(self._size[0] * self._size[1] / LETTER_AREA))
        self._scale = dpi / 72
        self.width, self.height = (round(side / self._scale, 2) for side in self._size)
        self._pixels: Grey | None = None

    def text_layer(self) -> None:
        return None

    def has_scan(self) -> bool:
        return True

    has_drawing = has_scan

    def picture_boxes(self) -> list[Box]:
        return []

    def own_scale(self) -> float:
        return self._scale

    def picture(
        self,
        scale: float,
        box: Box | None = None,
        hiding: Collection[int] = (),
        colour: bool = False,
    ) -> Picture:
        if self._pixels is None:
            self._pixels = self._decoded()
        pixels, left, top = self._pixels, 0, 0
        if box:
            left, top, right, bottom = (max(0, round(edge * self._scale)) for edge in box)
            pixels = pixels[top : bottom + 1, left : right + 1]
        if scale != self._scale:
            pixels = resized(pixels, scale / self._scale)
        picture = Picture(pixels, scale, left / self._scale, top / self._scale)
        return picture if colour else picture.in_grey()

    def for_people(self, scale: float) -> Image.Image:
        image, scale = self.upright(), min(scale, self._scale)
        size = (max(1, round(self.width * scale)), max(1, round(self.height * scale)))
        return image.convert("L" if image.mode in ("1", "L") else "RGB").resize(
            size, Image.Resampling.BILINEAR
        )

    def turned(self) -> Image.Image:
        return self.image.transpose(TURNS[self.orientation]) if self.orientation > 1 else self.image

    def upright(self) -> Image.Image:
        """Return the page in its own colours and pixels, on white."""
        image = self.turned()
        if image.mode.startswith(("I", "F")):  # converting would clip these at 255
            levels = deep_levels(self.image, image)
            image = Image.fromarray((levels * (255 / max(1e-6, levels.max()))).astype(np.uint8))
        return _on_paper(image.convert("RGBA")) if image.has_transparency_data else image

    def _decoded(self) -> Grey:
        image = self.upright()
        if image.mode == "LAB":
            image = image.getchannel("L")
        elif image.mode not in ("1", "L", "RGB"):
            image = image.convert("RGB")
        if image.size != self._size:
            image = image.convert("L") if image.mode == "1" else image
            image = image.resize(self._size, Image.Resampling.BILINEAR)
        if image.mode == "RGB":
            return plainest(np.asarray(image))
        return np.frombuffer(image.tobytes("raw", "L"), np.uint8).reshape(self._size[::-1])

    def close(self) -> None:
        self._pixels = None


def _on_paper(image: Image.Image) -> Image.Image:
    """Fill transparency with white, or with black where white would hide all that is drawn."""
    for paper in ("white", "black"):
        flat = Image.alpha_composite(Image.new("RGBA", image.size, paper), image).convert("RGB")
        if np.asarray(flat.convert("L")).min() < 200 or not image.getbbox():
            break
    return flat
