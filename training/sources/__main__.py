"""Prepares training/assets: `python -m training.sources FOLDER`."""

import argparse
import logging
from pathlib import Path

from everypage.ocr.weights import WEIGHTS
from training.sources import english, fonts, pictures, text
from training.synth.assets import ASSETS

parser = argparse.ArgumentParser("python -m training.sources", description=__doc__)
parser.add_argument("notices", type=Path, help="a folder of funding notices, as .txt files")
given = parser.parse_args()
logging.getLogger("fontTools").setLevel(logging.ERROR)
ASSETS.mkdir(exist_ok=True)
pictures.pack(ASSETS / "pictures.npz")
text.pack(ASSETS / "text.json.xz", given.notices)
english.write(WEIGHTS / "english.txt")
fonts.pack(ASSETS / "fonts.zip")
