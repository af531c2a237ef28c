"""Opens what `python -m training.sources` prepared."""

import json
import lzma
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

from everypage.pixels import Grey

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
    return list(np.load(ASSETS / "photographs.npz").values())
