"""Muon for the hidden layers and AdamW for the rest.

Muon makes each weight matrix's update orthogonal, so that rare directions learn as fast as common
ones. PyTorch's own takes only matrices and computes in bfloat16, which most CPUs emulate slowly.
"""

import torch
from torch import Tensor, nn

MOMENTUM, DECAY = 0.95, 0.05
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 4
HEADS = ("letters.", "styles.")


class Optimiser:
    def __init__(self, network: nn.Module, haste: float) -> None:
        """The readers' last layers learn `haste` times as fast as the rest."""
        layers = [m for m in network.modules() if isinstance(m, nn.Conv2d | nn.Linear)]
        self._hidden = [m.weight for m in layers if m.bias is None and m.weight.shape[1] > 1]
        self._velocities = [torch.zeros_like(weight) for weight in self._hidden]
        rest = [w for w in network.parameters() if all(w is not h for h in self._hidden)]
        heads = [w for name, w in network.named_parameters() if name.startswith(HEADS)]
        others = [w for w in rest if all(w is not head for head in heads)]
        groups = [{"params": others, "haste": 1.0}, {"params": heads, "haste": haste}]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = rate * group["haste"]
        self._adam.step()
        for weight, velocity in zip(self._hidden, self._velocities, strict=True):
            assert weight.grad is not None
            velocity.lerp_(weight.grad, 1 - MOMENTUM)
            ahead = weight.grad.lerp(velocity, MOMENTUM).flatten(1)
            # Scaled to the size of an AdamW step, so that one rate serves both.
            size = 0.2 * max(ahead.shape) ** 0.5
            weight.mul_(1 - rate * DECAY).sub_(
                _orthogonal(ahead).view(weight.shape), alpha=rate * size
            )


def has_bfloat16(like: Tensor) -> bool:
    return like.is_cuda or torch.cpu._is_avx512_bf16_supported()


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    first, second, third = NEWTON_SCHULZ
    matrix = (matrix / (matrix.norm() + 1e-12)).to(
        torch.bfloat16 if has_bfloat16(matrix) else torch.float32
    )
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=second, alpha=third), matrix, beta=first
        )
    return matrix
