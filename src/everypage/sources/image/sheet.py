"""One picture as a sheet, with square pixels and the right way up."""

import math
import struct
import warnings
from collections.abc import Collection

import numpy as np
from PIL import (
    ExifTags,
    Image,
    TiffImagePlugin,
)

from everypage.model.geometry import Box
from everypage.model.pixels import Floats, Grey, Picture, Tagged, plainest, resized
from everypage.sources.sheet import Extras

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
WHITE_IS_ZERO = 0  # a TIFF's photometric interpretation
DECODING_ERRORS = (OSError, ValueError, EOFError, SyntaxError, TypeError, LookupError, struct.error)


class ImageSheet:
    def __init__(self, image: Image.Image, was_turned: bool) -> None:
        """`image` is loaded. Pillow has turned a TIFF by then, but not its resolution."""
        self.image, self.extras = image, Extras()
        across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
        if not (across > 1 and down > 1 and 0.2 < across / down < 5):
            across = down = 1.0
        self.orientation = 1 if image.format == "TIFF" else orientation_of(image)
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

    painting = text_layer

    def tags(self) -> Tagged:
        return Tagged()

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
            image = Image.fromarray(
                (levels * (255 / max(1e-6, float(levels.max())))).astype(np.uint8)
            )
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


def orientation_of(image: Image.Image) -> int:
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
