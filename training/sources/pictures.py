"""Gathers photographs and drawings, for the finder to learn what is not text."""

import io
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data

from training.sources import download

# The public-domain and CC0 photographs that scikit-image ships.
PHOTOGRAPHS = "astronaut brick camera chelsea coffee coins grass gravel rocket hubble_deep_field"
STAMP_FOLDERS = ("animals", "food", "household", "naturalforces", "people", "plants", "vehicles")
STAMPS, SIDE = 260, 400


def pack(target: Path) -> None:
    packed = []
    for picture in _pictures():
        flat = Image.alpha_composite(
            Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
        )
        flat.convert("L").resize((SIDE, SIDE)).save(jpeg := io.BytesIO(), "JPEG", quality=80)
        packed.append(np.frombuffer(jpeg.getvalue(), np.uint8))
    np.savez(target, *packed)


def _pictures() -> Iterator[Image.Image]:
    photographs = [Image.fromarray(getattr(data, name)()) for name in PHOTOGRAPHS.split()]
    photographs += map(
        Image.open, sorted(download.debian("mate-backgrounds").rglob("nature/*.jpg"))
    )
    yield from photographs * 4
    stamps = download.debian("tuxpaint-stamps-default") / "usr/share/tuxpaint/stamps"
    files = sorted(file for folder in STAMP_FOLDERS for file in (stamps / folder).rglob("*.png"))
    yield from map(Image.open, random.Random(0).sample(files, STAMPS))
