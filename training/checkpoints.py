"""Saves and loads the float weights that training resumes from and export starts from."""

from pathlib import Path

import torch
from torch import nn

from training.networks import NETWORKS

CHECKPOINTS = Path(__file__).parent / "checkpoints"


def load(name: str, folder: Path) -> tuple[nn.Module, dict[str, int]]:
    """Return a network and the steps that it has done of each stage. It may be untrained."""
    network, path = NETWORKS[name](), folder / f"{name}.pt"
    if not path.exists():
        return network, {}
    saved = torch.load(path, "cpu")
    network.load_state_dict(saved["weights"])
    return network, saved["history"]


def save(name: str, network: nn.Module, history: dict[str, int], folder: Path) -> None:
    # Half precision halves what the repository carries; one-dimensional tensors need their range.
    weights = {k: (v.half() if v.ndim > 1 else v).cpu() for k, v in network.state_dict().items()}
    folder.mkdir(parents=True, exist_ok=True)
    torch.save({"weights": weights, "history": history}, partial := folder / f"{name}.part")
    partial.replace(folder / f"{name}.pt")
