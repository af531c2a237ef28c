"""Prepares training/assets: `python -m training.sources`."""

import logging

import cv2
import numpy as np
from skimage import data

from everypage.ocr.builtin import WEIGHTS
from training.sources import english, fonts, text
from training.synth.assets import ASSETS

# The public-domain and CC0 photographs that scikit-image ships.
PHOTOGRAPHS = ("astronaut", "brick", "camera", "chelsea", "coffee", "coins", "grass", "gravel")
PHOTOGRAPHS += ("rocket", "hubble_deep_field")

logging.getLogger("fontTools").setLevel(logging.ERROR)
ASSETS.mkdir(exist_ok=True)
pictures = [np.atleast_3d(getattr(data, name)()).mean(2).astype(np.uint8) for name in PHOTOGRAPHS]
np.savez_compressed(ASSETS / "photographs.npz", *(cv2.resize(p, (400, 400)) for p in pictures))
text.pack(ASSETS / "text.json.xz")
english.write(WEIGHTS / "english.txt")
fonts.pack(ASSETS / "fonts.zip")
