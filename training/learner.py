"""One network as it learns."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training import checkpoints
from training.feed import Stock
from training.losses import finder_loss, half_precision, reader_loss
from training.optimiser import HEADS, Optimiser
from training.recipe import Stage
from training.synth.samples import STRIP_HEIGHT, STRIP_WIDTH, TILE

PEAK_RATE = 3e-3
WARM_UP_STEPS = 100
AVERAGE_EVERY, AVERAGE_KEEPS = 4, 0.995


class Learner:
    """What is saved is a running average of the weights, so a run can be used before it ends."""

    def __init__(
        self, name: str, stage: Stage, folder: Path, stock: Stock, device: torch.device
    ) -> None:
        self.name, self._stage, self._folder, self._stock = name, stage, folder, stock
        self._network, self._history = checkpoints.load(name, folder)
        if stage.average and not self.steps:
            checkpoints.save(name, self._network, self._history, folder / "starts")
        self._network.to(device, memory_format=torch.channels_last).train()
        mixing = get_ema_multi_avg_fn(AVERAGE_KEEPS)
        self._average = AveragedModel(self._network, multi_avg_fn=mixing, use_buffers=True)
        self._loss: Callable[..., Tensor] = finder_loss if name == "finder" else reader_loss
        self._batch = stage.batch[name]
        if device.type == "cuda":
            self._capture(device)
        self._optimiser = Optimiser(self._network, stage.heads)
        self._first_step = self.steps
        self._losses: list[Tensor] = []

    @property
    def steps(self) -> int:
        return self._history.get(self._stage.name, 0)

    @property
    def is_done(self) -> bool:
        return self.steps >= self._stage.steps[self.name]

    def _capture(self, device: torch.device) -> None:
        """Record the network as CUDA graphs: its kernels take less time than launching them."""
        height = getattr(self._network, "height", TILE)
        width = TILE if self.name == "finder" else STRIP_WIDTH * height // STRIP_HEIGHT
        example = torch.rand(self._batch, 1, height, width, device=device)
        with half_precision(example):
            torch.cuda.make_graphed_callables(self._network, (example,))

    def step(self) -> None:
        stage = self._stage
        self._history[stage.name] = self.steps + 1
        loss = self._loss(self._network, *self._stock.draw(self._batch))
        self._network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        remaining = 1 - self.steps / stage.steps[self.name]
        warmth = (self.steps - self._first_step) / WARM_UP_STEPS
        self._optimiser.step(
            PEAK_RATE * stage.rate * min(1, warmth, remaining / stage.decay + 0.005)
        )
        if self.steps % AVERAGE_EVERY == 0:
            self._average.update_parameters(self._network)
        self._losses.append(loss.detach())

    def report(self) -> str:
        loss, self._losses = float(torch.stack(self._losses).mean()), []
        return f"{self.name} {self.steps} steps, loss {loss:.4f}"

    def save(self) -> None:
        result = self._average.module
        if self.is_done and self._stage.average:
            start = checkpoints.load(self.name, self._folder / "starts")[0].state_dict()
            for key, weights in result.state_dict().items():
                if weights.is_floating_point() and not key.startswith(HEADS):
                    weights.lerp_(start[key].to(weights.device), self._stage.average)
        checkpoints.save(self.name, result, self._history, self._folder)
