"""The sorter's network: two small towers, for the near look and the far one."""

import torch
from torch import Tensor, nn

from everypage.page.ink.sorter import FACTS, KINDS, LOOKS, SIDE
from training.networks import Residual, convolution


def _tower() -> nn.Sequential:
    return nn.Sequential(
        convolution(LOOKS // 2, 16, 4, 2, 1),
        convolution(16, 32, 3, 2, 1),
        Residual(convolution(32, 32, 3, 1, 1)),
        convolution(32, 48, 3, 2, 1),
        convolution(48, 48, 3),
        nn.Flatten(),
    )


class Sorter(nn.Module):
    """Maps the bytes that describe a patch to a score for each kind."""

    def __init__(self) -> None:
        super().__init__()
        self.near, self.far = _tower(), _tower()
        self.facts = nn.Sequential(nn.Linear(FACTS, 32), nn.BatchNorm1d(32), nn.ReLU())
        self.head = nn.Sequential(
            nn.Linear(2 * 48 * 9 + 32, 128),
            nn.BatchNorm1d(128),
            nn.ReLU(),
            nn.Linear(128, len(KINDS)),
        )

    def forward(self, described: Tensor) -> Tensor:
        levels = described.float() / 255
        looks = levels[:, :-FACTS].reshape(-1, LOOKS, SIDE, SIDE)
        seen = self.near(looks[:, : LOOKS // 2]), self.far(looks[:, LOOKS // 2 :])
        return self.head(torch.cat([*seen, self.facts(levels[:, -FACTS:])], 1))
