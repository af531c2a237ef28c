"""One network as it learns."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training import checkpoints
from training.feed import Stock
from training.losses import finder_loss, half_precision, reader_loss
from training.optimiser import Optimiser
from training.synth.samples import STRIP_HEIGHT, STRIP_WIDTH, TILE

GPU_BATCH = {"finder": 128, "quick": 896, "careful": 896}
CPU_BATCH = {"finder": 12, "quick": 48, "careful": 40}
PEAK_RATE = 3e-3
WARM_UP_STEPS = 100
AVERAGE_EVERY, AVERAGE_KEEPS = 4, 0.985


class Learner:
    """What is saved is a running average of the weights, so a run can be used before it ends."""

    def __init__(self, name: str, folder: Path, stock: Stock, device: torch.device) -> None:
        self.name, self._stock = name, stock
        self._network, self._history = checkpoints.load(name, folder)
        self._network.to(device, memory_format=torch.channels_last).train()
        mixing = get_ema_multi_avg_fn(AVERAGE_KEEPS)
        self._average = AveragedModel(self._network, multi_avg_fn=mixing, use_buffers=True)
        self._loss: Callable[..., Tensor] = finder_loss if name == "finder" else reader_loss
        self._batch = (GPU_BATCH if device.type == "cuda" else CPU_BATCH)[name]
        if device.type == "cuda":
            self._capture(device)
        self._optimiser = Optimiser(self._network)
        self._steps = 0
        self._losses: list[Tensor] = []

    def _capture(self, device: torch.device) -> None:
        """Record the network as CUDA graphs: its kernels take less time than launching them."""
        height = getattr(self._network, "height", TILE)
        width = TILE if self.name == "finder" else STRIP_WIDTH * height // STRIP_HEIGHT
        example = torch.rand(self._batch, 1, height, width, device=device)
        with half_precision(example):
            torch.cuda.make_graphed_callables(self._network, (example,))

    def step(self, rate: float) -> None:
        self._steps += 1
        loss = self._loss(self._network, *self._stock.draw(self._batch))
        self._network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._optimiser.step(PEAK_RATE * rate * min(1, self._steps / WARM_UP_STEPS))
        if self._steps % AVERAGE_EVERY == 0:
            self._average.update_parameters(self._network)
        self._losses.append(loss.detach())
        self._history["samples"] += self._batch

    def report(self) -> str:
        loss, self._losses = float(torch.stack(self._losses).mean()), []
        return f"{self.name} {self._steps} steps, loss {loss:.4f}"

    def save(self, folder: Path) -> None:
        checkpoints.save(self.name, self._average.module, self._history, folder)
