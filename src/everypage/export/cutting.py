"""Cuts texts to a size, which the caller may count in characters or in tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

SEAMS = (r"(?<=[.?!;])\s+", r"\s+")  # where an overlong text is cut, in order of choice


class Room(NamedTuple):
    size: int
    length: Callable[[str], int]

    def fits(self, text: str) -> bool:
        return self.length(text) <= self.size

    def cut(self, text: str, seam: int = 0) -> list[str]:
        if self.fits(text):
            return [text]
        if seam == len(SEAMS):
            return ["".join(letters) for letters in self.packed(list(text), "".join)]
        parts = [
            small for part in re.split(SEAMS[seam], text) for small in self.cut(part, seam + 1)
        ]
        return [" ".join(each) for each in self.packed(parts, " ".join)]

    def packed(self, parts: list[str], written: Callable[[list[str]], str]) -> list[list[str]]:
        """Return runs of as many parts as fit when they are written together, and at least one."""
        runs, start = [], 0
        while start < len(parts):
            end = start + max(1, self._how_many(parts, start, written))
            runs.append(parts[start:end])
            start = end
        return runs

    def _how_many(self, parts: list[str], start: int, written: Callable[[list[str]], str]) -> int:
        """Doubles and then halves, since counting tokens is slow."""

        def length_of(count: int) -> int:
            return self.length(written(parts[start : start + count]))

        most = 1
        while start + most < len(parts) and length_of(most) <= self.size:
            most *= 2
        counts = range(1, min(most, len(parts) - start) + 1)
        return bisect_right(counts, self.size, most // 2, key=length_of)

    def tail(self, text: str) -> str:
        """Return the last sentences that fit, or else the last words."""
        for seam in SEAMS:
            parts = re.split(seam, text)[::-1]
            if count := self._how_many(parts, 0, lambda some: " ".join(some[::-1])):
                return " ".join(parts[:count][::-1])
        return ""
