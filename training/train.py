"""Trains the finder and both readers on freshly drawn sheets: `python -m training.train`.

It resumes from the checkpoints and rewrites them every two minutes. CUDA is used when present.
"""

import argparse
import os
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from training import checkpoints
from training.feed import Deliveries, Delivery, Stock
from training.losses import finder_loss, half_precision, reader_loss
from training.networks import NETWORKS
from training.synth.samples import STRIP_HEIGHT, STRIP_WIDTH, TILE

GPU_BATCH = {"finder": 96, "quick": 512, "careful": 256}
CPU_BATCH = {"finder": 8, "quick": 16, "careful": 16}
PEAK_RATE = {"finder": 4e-3, "quick": 3e-3, "careful": 2e-3}
WARM_UP_STEPS = 150
REPORT_SECONDS, SAVE_SECONDS = 30, 120


class Learner:
    def __init__(self, name: str, folder: Path, stock: Stock, device: torch.device) -> None:
        self.name, self._stock = name, stock
        self.network, self.history = checkpoints.load(name, folder)
        self.network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self._loss: Callable[..., Tensor] = finder_loss if name == "finder" else reader_loss
        self._batch = (GPU_BATCH if device.type == "cuda" else CPU_BATCH)[name]
        if device.type == "cuda":
            self._capture(device)
        weights = list(self.network.parameters())
        groups = [
            {"params": [w for w in weights if w.ndim > 1], "weight_decay": 0.04},
            {"params": [w for w in weights if w.ndim <= 1], "weight_decay": 0.0},
        ]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._steps = 0
        self._losses: list[Tensor] = []

    def _capture(self, device: torch.device) -> None:
        """Record the network as CUDA graphs: its kernels take less time than launching them."""
        height = getattr(self.network, "height", TILE)
        width = TILE if self.name == "finder" else STRIP_WIDTH * height // STRIP_HEIGHT
        example = torch.rand(self._batch, 1, height, width, device=device)
        with half_precision(example):
            torch.cuda.make_graphed_callables(self.network, (example,))

    def step(self, rate: float) -> None:
        self._steps += 1
        for group in self._optimiser.param_groups:
            group["lr"] = PEAK_RATE[self.name] * rate * min(1, self._steps / WARM_UP_STEPS)
        loss = self._loss(self.network, *self._stock.draw(self._batch))
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self._optimiser.step()
        self._losses.append(loss.detach())
        self.history["samples"] += self._batch

    def report(self) -> str:
        loss, self._losses = float(torch.stack(self._losses).mean()), []
        return f"{self.name} {self._steps} steps, loss {loss:.4f}"


def deliveries(workers: int) -> Callable[[], list[Delivery]]:
    """Return a function that gives what has been drawn since it was last called."""
    if not workers:
        drawn = iter(Deliveries(8))
        return lambda: [next(drawn)]
    loader = iter(DataLoader(Deliveries(256), None, num_workers=workers, in_order=False))
    ready: queue.Queue[Delivery] = queue.Queue(2 * workers)
    threading.Thread(target=lambda: [ready.put(d) for d in loader], daemon=True).start()  # type: ignore[func-returns-value]
    return lambda: [ready.get() for _ in range(ready.qsize())]


def train(options: argparse.Namespace) -> None:
    deadline = time.monotonic() + options.minutes * 60
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    on_gpu = device.type == "cuda"
    collect = deliveries(options.workers)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    tiles, strips = (
        Stock(200_000 if on_gpu else 8_000, device),
        Stock(1_500_000 if on_gpu else 60_000, device),
    )
    learners = [
        Learner(n, options.resume, tiles if n == "finder" else strips, device)
        for n in options.networks
    ]
    started = reported = saved = time.monotonic()
    while (now := time.monotonic()) < deadline:
        for new_tiles, new_strips in collect():
            tiles.add(new_tiles)
            strips.add(new_strips)
        if strips.received < (8_000 if on_gpu else 500):
            time.sleep(0.001)
            continue
        remaining = (deadline - now) / (deadline - started)
        for learner in learners:
            learner.step(options.rate * min(1, remaining / options.decay + 0.005))
        if now - reported > REPORT_SECONDS:
            reported = now
            print(
                f"{now - started:.0f} s, {strips.received} strips drawn",
                *(each.report() for each in learners),
                sep="; ",
                flush=True,
            )
        if now - saved > SAVE_SECONDS:
            saved = now
            _save(learners, options.out or options.resume)
    _save(learners, options.out or options.resume)


def _save(learners: list[Learner], folder: Path) -> None:
    for learner in learners:
        checkpoints.save(learner.name, learner.network, learner.history, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", nargs="+", choices=list(NETWORKS), default=list(NETWORKS))
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rate", type=float, default=1, help="share of the peak learning rate")
    parser.add_argument(
        "--decay", type=float, default=0.6, help="share of the run in which the rate falls to 0"
    )
    parser.add_argument(
        "--workers", type=int, default=max(0, (os.cpu_count() or 1) - 2), help="processes that draw"
    )
    parser.add_argument("--resume", type=Path, default=checkpoints.CHECKPOINTS)
    parser.add_argument("--out", type=Path, help="where to save, if not over --resume")
    train(parser.parse_args())
