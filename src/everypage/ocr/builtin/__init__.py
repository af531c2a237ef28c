"""The built-in engine: find lines, cut them straight, read them."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
