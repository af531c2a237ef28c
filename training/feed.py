"""Keeps a rolling stock of samples on the training device, refilled by worker processes."""

import queue
import threading
from collections.abc import Callable, Iterator

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset

from everypage.ocr.read.alphabet import CLASS_OF
from training.synth import assets, samples

LONGEST_LABEL = 80
Delivery = tuple[list[Tensor], list[Tensor]]


class Deliveries(IterableDataset[Delivery]):
    """Yields (tiles, strips), each a list of tensors with one row a sample."""

    def __init__(self, strips_each: int, with_tiles: bool) -> None:
        self._strips_each, self._with_tiles = strips_each, with_tiles
        assets.font_files(), assets.word_lists()  # loaded once, before the workers fork

    def __iter__(self) -> Iterator[Delivery]:
        cv2.setNumThreads(1)
        tiles, strips = [], []
        for sample in samples.strips(self._with_tiles):
            if isinstance(sample, samples.Tile):
                tiles.append((sample.pixels, sample.core, sample.traits.astype(np.float16)))
            elif len(sample.label) <= LONGEST_LABEL:
                classes = np.zeros(LONGEST_LABEL, np.int16)
                classes[: len(sample.label)] = [CLASS_OF[c] for c in sample.label]
                strips.append((sample.pixels, classes, sample.styles))
            if len(strips) >= self._strips_each and (tiles or not self._with_tiles):
                yield _stacked(tiles), _stacked(strips)
                tiles, strips = [], []


def _stacked(rows: list[tuple[np.ndarray, ...]]) -> list[Tensor]:
    return [torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)]


class Stock:
    """The newest `capacity` samples. Drawing costs more than learning, so each is used again."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self._capacity, self._device = capacity, device
        self._columns: list[Tensor] = []
        self.received = 0

    def add(self, columns: list[Tensor]) -> None:
        if not columns:
            return
        if not self._columns:
            self._columns = [
                torch.empty((self._capacity, *c.shape[1:]), dtype=c.dtype, device=self._device)
                for c in columns
            ]
        count = len(columns[0])
        rows = torch.arange(self.received, self.received + count, device=self._device)
        for stored, new in zip(self._columns, columns, strict=True):
            stored[rows % self._capacity] = new.to(self._device, non_blocking=True)
        self.received += count

    def draw(self, count: int) -> list[Tensor]:
        rows = torch.randint(min(self.received, self._capacity), (count,), device=self._device)
        return [column[rows] for column in self._columns]


def deliveries(workers: int, strips_each: int, with_tiles: bool) -> Callable[[], list[Delivery]]:
    """Return a function that gives what has been drawn since it was last called."""
    if not workers:
        drawn = iter(Deliveries(strips_each, with_tiles))
        return lambda: [next(drawn)]
    forked = {"num_workers": workers, "multiprocessing_context": "fork", "in_order": False}
    loader = iter(DataLoader(Deliveries(256, with_tiles), None, **forked))
    ready: queue.Queue[Delivery] = queue.Queue(2 * workers)

    def fill() -> None:
        for delivery in loader:
            ready.put(delivery)

    threading.Thread(target=fill, daemon=True).start()
    return lambda: [ready.get() for _ in range(ready.qsize())]
