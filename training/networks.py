"""The three networks. All are plain convolutions, which is what int8 CPU kernels run best."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from everypage.ocr.read.alphabet import ALPHABET, COMMON, STYLES

Pair = int | tuple[int, int]


def convolution(
    inputs: int, outputs: int, kernel: Pair, stride: Pair = 1, padding: Pair = 0, spread: int = 1
) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, spread), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


def context_block(width: int, spread: int) -> Residual:
    """Mix each frame with those `spread` frames to its left and right."""
    scale = nn.BatchNorm2d(width)
    nn.init.constant_(scale.weight, 0.3)
    mix = convolution(width, width, (1, 3), 1, (0, spread), spread)
    return Residual(mix, nn.Conv2d(width, width, 1, bias=False), scale)


class Reader(nn.Module):
    """Maps a strip of ink, 0 to 1, to class scores and to the logits of each style.

    For every four columns come `frames` class scores and one of each style.
    """

    def __init__(
        self,
        alphabet: str,
        stem: list[nn.Sequential],
        width: int,
        spreads: list[int],
        frames: int = 1,
    ) -> None:
        super().__init__()
        self.height, self.classes = 24, len(alphabet) + 1
        blocks = [context_block(width, spread) for spread in spreads]
        self.layers = nn.Sequential(*stem, *blocks)
        self.letters = nn.Conv2d(width, self.classes * frames, 1)
        self.styles = nn.Conv2d(width, len(STYLES), 1)

    def forward(self, strip: Tensor) -> tuple[Tensor, Tensor]:
        features = self.layers(strip)
        scores = self.letters(features).permute(0, 2, 3, 1)
        return scores.reshape(strip.shape[0], -1, self.classes), self.styles(features)[:, :, 0]


def quick_reader() -> Reader:
    stem = [
        convolution(1, 16, 4, 2, 1),
        convolution(16, 40, 4, 2, 1),
        convolution(40, 64, (4, 3), (2, 1), 1),
        convolution(64, 128, (3, 1)),
    ]
    return Reader(COMMON, stem, 128, [1, 2, 3])


def careful_reader() -> Reader:
    stem = [
        convolution(1, 24, 4, 2, 1),
        convolution(24, 64, 4, 2, 1),
        Residual(convolution(64, 64, 3, 1, 1)),
        convolution(64, 112, (4, 3), (2, 1), 1),
        Residual(convolution(112, 112, 3, 1, 1)),
        convolution(112, 192, (3, 1)),
    ]
    # Two frames leave room for "ll" and for narrow spaces.
    return Reader(ALPHABET, stem, 192, [1, 2, 4, 1, 6, 2], frames=2)


class Finder(nn.Module):
    """Maps a page's darkness, 0 to 1, to the cores of its lines and to their traits.

    Cores come as 2 x 2 cells for every fourth pixel. For every eighth pixel come the traits (log
    size, log pitch, dx and dy of the reading direction) and the kinds (handwriting, picture).
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = convolution(1, 16, 8, 4, 2)
        self.middle = nn.Sequential(convolution(16, 32, 4, 2, 1), convolution(32, 32, 3, 1, 1))
        self.coarse = nn.Sequential(
            convolution(32, 48, 3, 2, 1), Residual(convolution(48, 48, 3, 1, 1))
        )
        self.widest = nn.Sequential(
            convolution(48, 64, 3, 2, 1),
            Residual(convolution(64, 64, 3, 1, 1)),
            Residual(convolution(64, 64, 3, 1, (1, 2), 2)),
            convolution(64, 48, 1),
        )
        self.to_middle = nn.Sequential(convolution(48, 48, 3, 1, 1), convolution(48, 32, 1))
        self.described = convolution(32, 32, 3, 1, 1)
        self.to_fine = convolution(32, 16, 1)
        self.joined = convolution(16, 16, 3, 1, 1)
        self.cores = nn.Conv2d(16, 4, 1)
        self.traits = nn.Conv2d(32, 4, 1)
        self.kinds = nn.Conv2d(32, 2, 1)

    def forward(self, page: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(page)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = coarse + _doubled(self.widest(coarse))
        middle = self.described(middle + _doubled(self.to_middle(coarse)))
        joined = self.joined(fine + _doubled(self.to_fine(middle)))
        return self.cores(joined), self.traits(middle), self.kinds(middle)


def _doubled(features: Tensor) -> Tensor:
    with torch.autocast(features.device.type, enabled=False):
        doubled: Tensor = functional.interpolate(features, scale_factor=2.0)
    return doubled


NETWORKS: dict[str, Callable[[], nn.Module]] = {
    "finder": Finder,
    "quick": quick_reader,
    "careful": careful_reader,
}
