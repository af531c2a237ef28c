"""Reads recipe.toml."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple


class Stage(NamedTuple):
    name: str
    seed: int
    rate: float
    decay: float
    steps: dict[str, int]  # by network
    batch: dict[str, int]
    average: float = 0.0
    heads: float = 1.0
    rare: float = 1.0


def stages() -> list[Stage]:
    return [Stage(**stage) for stage in _recipe()["stages"]]


def plan(network: str) -> dict[str, int]:
    return dict(_recipe()[network])


def _recipe() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("recipe.toml").read_text("utf-8"))
