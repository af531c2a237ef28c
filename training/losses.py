"""What each network is scored on, with the cheap variations that make a reused sample new."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from everypage.ocr.find.straighten import PAPER_LEVEL
from training.networks import Reader
from training.optimiser import has_bfloat16

STYLE_WEIGHTS = (0.5, 0.03, 0.03, 0.03)  # a strike changes the meaning; the rest are a help
BEND_PIXELS = 0.9  # parts of a letter move against each other, as if it came from another face


def finder_loss(finder: nn.Module, pixels: Tensor, core: Tensor, truth: Tensor) -> Tensor:
    darkness = 1 - pixels[:, None].float() / 255
    darkness = (darkness * _uniform(darkness, 0.75, 1.1)).clamp(0, 1)
    cores, traits, kinds = (output.float() for output in _run(finder, darkness))
    truth = truth.float()
    in_line, counted = truth[:, 6], 1 - truth[:, 7]
    cores, core = functional.pixel_shuffle(cores, 2), core[:, None].float() / 255
    weight = functional.interpolate(counted[:, None], scale_factor=4.0) * (1 + core)
    missed = functional.binary_cross_entropy_with_logits(cores, core, weight)
    errors = functional.smooth_l1_loss(traits, truth[:, :4], reduction="none", beta=0.05)
    confused = functional.binary_cross_entropy_with_logits(kinds, truth[:, 4:6], reduction="none")
    per_line = (
        errors[:, 0] + 0.5 * errors[:, 1] + 0.25 * errors[:, 2:].sum(1) + 0.5 * confused[:, 0]
    )
    return (
        4 * missed + (per_line * in_line).sum() / (in_line.sum() + 1) + 0.3 * confused[:, 1].mean()
    )


def reader_loss(reader: Reader, pixels: Tensor, classes: Tensor, styles: Tensor) -> Tensor:
    lengths = (classes > 0).sum(1).cpu()
    scores, seen = _run(reader, _varied(pixels, reader.height))
    scores = scores.float().log_softmax(2).transpose(0, 1)
    classes = classes.clamp(max=reader.classes - 1)  # the quick reader's last class is FOREIGN
    frames = torch.full_like(lengths, len(scores))
    total = functional.ctc_loss(
        scores, classes.long(), frames, lengths, reduction="sum", zero_infinity=True
    )
    truth = functional.interpolate(styles.float(), seen.shape[2], mode="nearest-exact")
    weight = (truth >= 0) * torch.tensor(STYLE_WEIGHTS, device=truth.device)[:, None]
    missed = functional.binary_cross_entropy_with_logits(seen.float(), truth.clamp(0), weight)
    return total / max(1, int(lengths.sum())) + len(STYLE_WEIGHTS) * missed


def half_precision(like: Tensor) -> torch.autocast:
    return torch.autocast(like.device.type, torch.bfloat16, has_bfloat16(like), cache_enabled=False)


def _run(network: nn.Module, pixels: Tensor) -> Any:
    with half_precision(pixels):
        return network(pixels.contiguous(memory_format=torch.channels_last))


def _uniform(like: Tensor, low: float, high: float) -> Tensor:
    return torch.rand(len(like), 1, 1, 1, device=like.device) * (high - low) + low


def _varied(pixels: Tensor, height: int) -> Tensor:
    """Shift, shear, rescale and bend strips a little, at the height that the reader takes."""
    ink = (pixels[:, None].float() - PAPER_LEVEL) / 255
    count, _, rows, columns = ink.shape
    width = columns * height // rows
    down = ((torch.arange(height, device=ink.device) + 0.5) / height * 2 - 1).view(1, 1, -1, 1)
    along = ((torch.arange(width, device=ink.device) + 0.5) / width * 2 - 1).view(1, 1, 1, -1)
    moved = (_uniform(ink, 0, 1) < 0.7).float()  # the rest keep their sharp pixels
    xs = along + moved * (_uniform(ink, -2, 2) + down * _uniform(ink, -1.5, 1.5)) * 2 / columns
    ys = down * (1 + moved * _uniform(ink, -0.05, 0.05)) + moved * _uniform(ink, -0.04, 0.04)
    bends = torch.randn(count, 2, 5, columns // 6, device=ink.device) * moved * _uniform(ink, 0, 1)
    bends = functional.interpolate(bends, (height, width), mode="bilinear") * BEND_PIXELS * 2
    xs, ys = xs + bends[:, :1] / columns, ys + bends[:, 1:] / rows
    grid = torch.stack(torch.broadcast_tensors(xs, ys), -1).view(count, height, width, 2)
    ink = functional.grid_sample(ink, grid, padding_mode="border", align_corners=False)
    ink = ink.sign() * (ink.abs() * 1.23) ** _uniform(ink, 0.8, 1.25) / 1.23
    return (ink * _uniform(ink, 0.85, 1.1) + PAPER_LEVEL / 255).clamp(0, 1)
