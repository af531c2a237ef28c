"""PNG, JPEG, TIFF, WebP and BMP files, as sheets with square pixels the right way up."""

import math
import warnings
from collections.abc import Collection
from typing import BinaryIO

import numpy as np
from PIL import (
    BmpImagePlugin,
    ExifTags,
    Image,
    ImageOps,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.model.geometry import Box
from everypage.model.pixels import Grey, Picture, resized
from everypage.model.records import Finding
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
LONGEST_UNSCANNED_INCHES = 18  # a screen's 96 dpi is believed only if it gives a sheet's size
SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations that swap width and height
DECODING_ERRORS = (OSError, ValueError, EOFError, SyntaxError, TypeError, IndexError, KeyError)

Image.MAX_IMAGE_PIXELS = None  # Pillow's check only warns at first; limits.IMAGE_PIXELS refuses


class ImageFile:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        try:
            self._image = Image.open(file, formats=FORMATS)
        except DECODING_ERRORS:
            raise InputError("the image is damaged; get a new copy") from None
        _check_size(self._image)
        self._count, self._cut_short = self._counted()

    def _counted(self) -> tuple[int, bool]:
        if self._image.format == "MPO":  # a phone's further frames are previews and depth maps
            return 1, False
        with warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always")
            for frame in range(1, limits.PAGES + 2):
                try:
                    self._image.seek(frame)
                except EOFError:
                    break
                except DECODING_ERRORS:
                    return frame, True
        return frame, any(
            "runcated" in str(c.message) or "orrupt" in str(c.message) for c in complaints
        )

    def page_count(self) -> int:
        return self._count

    def sheet(self, index: int) -> "ImageSheet":
        self._image.seek(index)
        try:
            _check_size(self._image)
        except InputError as error:
            raise PageError("too-large", f"This page was not read: {error}.") from None
        sheet = ImageSheet(self._image)
        if self._cut_short:
            message = "The file is damaged or cut short, so pages may be missing. Get a new copy."
            sheet.extras.findings.append(
                Finding("damaged", message, Box(0, 0, sheet.width, sheet.height))
            )
        return sheet

    def close(self) -> None:
        self._image.close()
        self._file.close()


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise InputError(
            f"the image has {image.width:,} x {image.height:,} pixels and the limit is "
            f"{limits.IMAGE_PIXELS:,}; scan it at a lower resolution"
        )


class ImageSheet:
    def __init__(self, image: Image.Image) -> None:
        self.image, self.extras = image, Extras()
        across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
        if not (across > 1 and down > 1 and 0.2 < across / down < 5):
            across = down = 1.0
        # Pillow reports a TIFF's size after turning it, and other formats' before.
        self.orientation = (
            int(image.getexif().get(ExifTags.Base.Orientation, 1))
            if "exif" in image.info or image.format == "TIFF"
            else 1
        )
        columns, rows = image.size
        if self.orientation in SIDEWAYS:
            across, down = down, across
            columns, rows = image.size if image.format == "TIFF" else (rows, columns)
        dpi = max(across, down)
        self._size = (round(columns * dpi / across), round(rows * dpi / down))
        too_long = dpi < 100 and max(self._size) / dpi > LONGEST_UNSCANNED_INCHES
        if not SCANNER_DPI[0] <= dpi <= SCANNER_DPI[1] or too_long:
            dpi = 72 * math.sqrt(self._size[0] * self._size[1] / LETTER_AREA)
        self._scale = dpi / 72
        self.width, self.height = (round(side / self._scale, 2) for side in self._size)
        self._pixels: Grey | None = None

    def text_layer(self) -> None:
        return None

    def has_scan(self) -> bool:
        return True

    has_drawing = has_scan

    def own_scale(self) -> float:
        return self._scale

    def picture(
        self, scale: float, box: Box | None = None, hiding: Collection[int] = ()
    ) -> Picture:
        if self._pixels is None:
            self._pixels = self._decoded()
        pixels, left, top = self._pixels, 0, 0
        if box:
            left, top, right, bottom = (max(0, round(edge * self._scale)) for edge in box)
            pixels = pixels[top : bottom + 1, left : right + 1]
        if scale != self._scale:
            pixels = resized(pixels, scale / self._scale)
        return Picture(pixels, scale, left / self._scale, top / self._scale)

    def in_colour(self, scale: float) -> Image.Image:
        image, scale = self.upright(), min(scale, self._scale)
        size = (max(1, round(self.width * scale)), max(1, round(self.height * scale)))
        return image.convert("L" if image.mode in ("1", "L") else "RGB").resize(
            size, Image.Resampling.BILINEAR
        )

    def upright(self) -> Image.Image:
        """Return the page in its own colours and pixels, on white."""
        image = self.image
        try:
            image.load()
        except DECODING_ERRORS:
            raise PageError(
                "damaged", "This page's picture is damaged or cut short. Get a new copy."
            ) from None
        if self.orientation != 1:
            image = ImageOps.exif_transpose(image)
        if image.mode.startswith(("I", "F")):  # converting would clip these at 255
            levels = np.asarray(image, np.float32)
            levels = levels * (255 / max(1e-6, float(levels.max())))
            image = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
        return _on_paper(image.convert("RGBA")) if image.has_transparency_data else image

    def _decoded(self) -> Grey:
        image = self.upright()
        if image.mode == "LAB":
            image = image.getchannel("L")
        elif image.mode not in ("1", "L"):
            image = image.convert("L")
        if image.size != self._size:
            image = image.convert("L").resize(self._size, Image.Resampling.BILINEAR)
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
