"""Fits the curves that turn an engine's scores into confidence: `python -m training.calibrate`.

It reads freshly drawn sheets with the exported networks, so run it after every export.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from unittest.mock import patch

import numpy as np

from everypage.model.options import checked_options
from everypage.model.pixels import Picture
from everypage.ocr import confidence
from everypage.ocr.engine import Engine
from everypage.ocr.find.straighten import Pyramid
from everypage.ocr.find.survey import find
from everypage.ocr.registry import choose, engine_for
from training.synth.blocks import compose
from training.synth.sheet import SIDE, Sheet
from training.synth.wear import wear

PUNCTUATION = ".,:;'\"()[]!?"
Example = tuple[str, Sequence[float], bool]


def examples(engine: Engine) -> Iterator[list[Example]]:
    """Yield, for each sheet, its words' curve, their evidence, and whether they were right."""
    asked: list[tuple[str, Sequence[float]]] = []

    def numbered(curve: str, evidence: Sequence[float]) -> float:
        asked.append((curve, evidence))
        return len(asked) - 1

    while True:
        sheet = compose()
        if sheet.language != "en":
            continue
        scan = wear(sheet.ink, sheet.em)
        scale = len(scan) / SIDE
        survey = find(Pyramid(scan), scale * sheet.em / 10)
        with patch.object(confidence, "calibrated", numbered):
            words = engine.read(Picture(scan, scale), survey).words if survey.lines else []
        truth = list(_true_words(sheet))
        yield [
            (*asked[int(word.confidence)], word.text.strip(PUNCTUATION) in here)
            for word in words
            if any(map(str.isalnum, word.text)) and "\ufffd" not in word.text and word.bottom < SIDE
            for here in [
                {t for t, x, y in truth if word.x0 < x < word.x1 and word.top < y < word.bottom}
            ]
        ]


def _true_words(sheet: Sheet) -> Iterator[tuple[str, float, float]]:
    for line in sheet.lines:
        track = line.track
        for word in line.words:
            along = (word.start + word.end) / 2
            yield (
                word.label.strip(PUNCTUATION),
                track.x + along * track.dx,
                track.y + along * track.dy,
            )


def fitted(evidence: list[Sequence[float]], right: list[bool]) -> list[float]:
    """Return a logistic regression's intercept and slopes, by Newton's method."""
    rows, outcomes = np.c_[np.ones(len(right)), np.array(evidence)], np.array(right, float)
    weights = np.zeros(rows.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * chances * (1 - chances)) @ rows + np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (outcomes - chances) - weights)
    return [round(float(weight), 3) for weight in weights]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="builtin")
    parser.add_argument("--paddle-dir")
    parser.add_argument("--sheets", type=int, default=600)
    given = parser.parse_args()
    random.seed(1)
    chosen = choose(checked_options(engine=given.engine, paddle_dir=given.paddle_dir))
    by_curve = defaultdict(list)
    for found in islice(examples(engine_for(chosen, 120)), given.sheets):
        for curve, evidence, is_right in found:
            by_curve[curve].append((evidence, is_right))
    curves = json.loads(confidence.CURVES.read_text())
    for curve, pairs in by_curve.items():
        curves[curve] = fitted(*map(list, zip(*pairs, strict=True)))
        print(
            curve, f"{len(pairs)} words, {np.mean([p[1] for p in pairs]):.1%} right:", curves[curve]
        )
    confidence.CURVES.write_text(json.dumps(curves, indent=1) + "\n")
