"""Prepares training/assets: `python -m training.sources`."""

import logging

from everypage.ocr.weights import WEIGHTS
from training.sources import english, fonts, pictures, text
from training.synth.assets import ASSETS

logging.getLogger("fontTools").setLevel(logging.ERROR)
ASSETS.mkdir(exist_ok=True)
pictures.pack(ASSETS / "pictures.npz")
text.pack(ASSETS / "text.json.xz")
english.write(WEIGHTS / "english.txt")
fonts.pack(ASSETS / "fonts.zip")
