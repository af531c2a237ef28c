"""Trains the sorter as recipe.toml says, and exports it: `python -m training.sorter`."""

import argparse
import random
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from everypage.ocr.weights import WEIGHTS
from everypage.page.ink.sorter import FACTS, KINDS, LOOKS, SIDE
from training import recipe
from training.export import quantised, write_fingerprint
from training.sorter.network import Sorter
from training.sorter.samples import samples

HELD_OUT, CALIBRATION_SAMPLES = 5_000, 3_000


def drawn(documents: list[Path], count: int) -> tuple[Tensor, Tensor]:
    described = np.empty((count, LOOKS * SIDE**2 + FACTS), np.uint8)
    allowed = np.empty((count, len(KINDS)), np.bool_)
    for at, sample in enumerate(islice(samples(documents), count)):
        described[at], allowed[at] = sample
    return torch.from_numpy(described), torch.from_numpy(allowed)


def trained(described: Tensor, allowed: Tensor, steps: int, batch: int) -> Sorter:
    network = Sorter().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    for _ in range(steps):
        chosen = torch.randint(len(described), (batch,))
        with torch.autocast("cpu", torch.bfloat16):
            logs = network(described[chosen]).float().log_softmax(1)
        # A sample is right if it is taken for any of the kinds that it may be.
        loss = -logs.masked_fill(~allowed[chosen], -1e4).logsumexp(1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def report(network: Sorter, described: Tensor, allowed: Tensor) -> None:
    with torch.no_grad():
        taken = network(described).argmax(1)
    for kind, name in enumerate(KINDS):
        counts = taken[allowed[:, kind] & (allowed.sum(1) == 1)].bincount(minlength=len(KINDS))
        print(f"{name:10}", *(f"{count:5}" for count in counts.tolist()))


def export(network: Sorter, examples: Tensor) -> None:
    chances = nn.Sequential(network, nn.Softmax(1)).eval()
    onnx.save(quantised(chances, examples.numpy(), {0: "batch"}), WEIGHTS / "sorter.onnx")
    write_fingerprint()


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.sorter", description=__doc__)
    parser.add_argument("documents", nargs="*", type=Path, help="typed PDFs to draw marks on too")
    given, plan = parser.parse_args(), recipe.plan("sorter")
    torch.set_num_threads(1)
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(plan["seed"])
    patches, kinds = drawn(sorted(given.documents), plan["samples"])
    sorter = trained(patches[HELD_OUT:], kinds[HELD_OUT:], plan["steps"], plan["batch"])
    report(sorter, patches[:HELD_OUT], kinds[:HELD_OUT])
    export(sorter, patches[:CALIBRATION_SAMPLES])
