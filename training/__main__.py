"""Follows recipe.toml from where the checkpoints stand: `python -m training`.

It rewrites the checkpoints every few minutes, so it can be stopped. CUDA is used when present.
"""

import argparse
import os
import random
import time
from pathlib import Path

import torch

from training import checkpoints, recipe
from training.feed import Stock, deliveries
from training.learner import Learner
from training.networks import NETWORKS
from training.synth import wording

SAVE_SECONDS = 300
FIRST_STRIPS = 4_000  # drawn before learning starts
USES = 3  # of each sample, on average, when this process draws its own


def train(stage: recipe.Stage, names: list[str], folder: Path, workers: int) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    room = 10 if device.type == "cuda" else 1
    tiles, strips = Stock(20_000 * room, device), Stock(120_000 * room, device)
    learners = [
        Learner(name, stage, folder, tiles if name == "finder" else strips, device)
        for name in names
    ]
    seed = stage.seed * 10**7 + learners[0].steps  # a resumed run does not draw the same again
    random.seed(seed)
    torch.manual_seed(seed)
    wording.favour_rare_letters(stage.rare)
    collect = deliveries(
        workers, max(stage.batch[name] for name in names) // USES, "finder" in names
    )
    saved = time.monotonic()
    while learners := [learner for learner in learners if not learner.is_done]:
        for new_tiles, new_strips in collect():
            tiles.add(new_tiles)
            strips.add(new_strips)
        if strips.received < FIRST_STRIPS * room:
            continue
        is_due = time.monotonic() - saved > SAVE_SECONDS
        for learner in learners:
            learner.step()
            if is_due or learner.is_done:
                learner.save()
                print(f"{stage.name}: {learner.report()}", flush=True)
                saved = time.monotonic()


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("--networks", nargs="+", choices=list(NETWORKS), default=list(NETWORKS))
    spare_cores = max(0, (os.cpu_count() or 1) - 2)
    parser.add_argument("--workers", type=int, default=spare_cores, help="processes that draw")
    parser.add_argument("--checkpoints", type=Path, default=checkpoints.CHECKPOINTS)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    for each in recipe.stages():
        waiting = [
            name
            for name in options.networks
            if checkpoints.load(name, options.checkpoints)[1].get(each.name, 0)
            < each.steps.get(name, 0)
        ]
        if waiting:
            train(each, waiting, options.checkpoints, options.workers)
