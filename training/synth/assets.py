"""Opens what `python -m training.sources` prepared."""

import json
import lzma
import zipfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from everypage.model.pixels import Grey

ASSETS = Path(__file__).parents[1] / "assets"


@cache
def font_files() -> dict[str, bytes]:
    with zipfile.ZipFile(ASSETS / "fonts.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@cache
def word_lists() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = json.loads(
        lzma.decompress((ASSETS / "text.json.xz").read_bytes())
    )
    return lists


@cache
def photographs() -> list[Grey]:
    packed = np.load(ASSETS / "pictures.npz").values()
    return [np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)) for jpeg in packed]
