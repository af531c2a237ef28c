"""The networks, the word list and the confidence curves. README.md is their model card."""

from pathlib import Path

WEIGHTS = Path(__file__).parent
