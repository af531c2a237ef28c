"""Trains the finder and both readers on freshly drawn sheets: `python -m training.train`.

It resumes from the checkpoints and rewrites them every two minutes. CUDA is used when present.
"""

import argparse
import os
import time
from pathlib import Path

import torch

from training import checkpoints
from training.feed import Stock, deliveries
from training.learner import Learner
from training.networks import NETWORKS

REPORT_SECONDS, SAVE_SECONDS = 60, 120
FIRST_STRIPS = 2_000  # drawn before learning starts


def train(options: argparse.Namespace) -> None:
    deadline = time.monotonic() + options.minutes * 60
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    collect = deliveries(options.workers)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    room = 10 if device.type == "cuda" else 1
    tiles, strips = Stock(20_000 * room, device), Stock(150_000 * room, device)
    learners = [
        Learner(name, options.resume, tiles if name == "finder" else strips, device)
        for name in options.networks
    ]
    started = reported = saved = time.monotonic()
    while (now := time.monotonic()) < deadline:
        for new_tiles, new_strips in collect():
            tiles.add(new_tiles)
            strips.add(new_strips)
        if strips.received < FIRST_STRIPS * room:
            continue
        remaining = (deadline - now) / (deadline - started)
        for learner in learners:
            learner.step(options.rate * min(1, remaining / options.decay + 0.005))
        if now - reported > REPORT_SECONDS:
            reported, progress = now, f"{now - started:.0f} s, {strips.received} strips drawn"
            print(progress, *(learner.report() for learner in learners), sep="; ", flush=True)
        if now - saved > SAVE_SECONDS:
            saved = now
            for learner in learners:
                learner.save(options.out or options.resume)
    for learner in learners:
        learner.save(options.out or options.resume)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", nargs="+", choices=list(NETWORKS), default=list(NETWORKS))
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rate", type=float, default=1, help="share of the peak learning rate")
    parser.add_argument("--decay", type=float, default=0.6, help="share of the run spent slowing")
    spare_cores = max(0, (os.cpu_count() or 1) - 2)
    parser.add_argument("--workers", type=int, default=spare_cores, help="processes that draw")
    parser.add_argument("--resume", type=Path, default=checkpoints.CHECKPOINTS)
    parser.add_argument("--out", type=Path, help="where to save, if not over --resume")
    train(parser.parse_args())
