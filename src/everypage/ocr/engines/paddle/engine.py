"""PaddlePaddle's PP-OCRv6 recogniser as an engine, on the lines that our finder finds."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from everypage.model.errors import EngineError
from everypage.model.pixels import Floats, Grey, Picture
from everypage.ocr.engine import Reading
from everypage.ocr.engines.builtin.engine import gathered
from everypage.ocr.find.straighten import PAPER_LEVEL, USUAL_PITCH
from everypage.ocr.find.survey import Survey
from everypage.ocr.read.lines import read_lines
from everypage.ocr.read.recognise import Reader
from everypage.ocr.runtime import network

HEIGHT, STRIDE = 48, 8
STRIP_COLUMNS = 4000  # each frame has 18,000 classes


class PaddleEngine:
    def __init__(self, model: Path, settings: Path) -> None:
        self._reader = _reader(model, settings)

    def read(self, picture: Picture, survey: Survey) -> Reading:
        # It was trained on letters as wide as they are printed.
        plain = [
            replace(each, track=replace(each.track, pitch=USUAL_PITCH)) for each in survey.lines
        ]
        return gathered(picture, *read_lines(self._reader, replace(survey, lines=plain)), "paddle")


@cache
def _reader(model: Path, settings_file: Path) -> Reader:
    import yaml

    settings = yaml.safe_load(settings_file.read_bytes())
    alphabet = [*map(str, settings["PostProcess"]["character_dict"]), " "]

    def run(strip: Grey) -> tuple[Floats, None]:
        light = (1 - 2 * (strip.astype(np.float32) - PAPER_LEVEL) / (255 - PAPER_LEVEL)).clip(-1, 1)
        chances: Floats = network(model)(np.repeat(light[None, None], 3, 1))[0][0]
        if chances.shape != (strip.shape[1] // STRIDE, len(alphabet) + 1):
            raise EngineError(f"{model} is not a PP-OCR recogniser with its own settings")
        return chances, None

    # It attends over its whole input, so each line is run alone.
    return Reader(run, alphabet, HEIGHT, STRIDE, run_columns=0, strip_columns=STRIP_COLUMNS)
