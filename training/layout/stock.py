"""Keeps examples on disk, since printing and reading pages takes longer than learning them."""

import pickle
import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, repeat
from pathlib import Path

from training.layout.examples import Example, examples
from training.layout.latex import typeset
from training.layout.printing import PAGES_A_FILE, printed
from training.synth.assets import ASSETS
from training.synth.dice import chance

STOCK = ASSETS / "layout"
PAGES_A_LOT, PAPERS_A_LOT = 250, 3
RECOGNISED_SHARE = 0.25


def _kept(name: str, make: Callable[[], Iterable[Example]]) -> list[Example]:
    path = STOCK / f"{name}.pickle"
    if not path.exists():
        STOCK.mkdir(exist_ok=True)
        path.with_suffix(".part").write_bytes(pickle.dumps(list(make())))
        path.with_suffix(".part").replace(path)
    return list(pickle.loads(path.read_bytes()))


def _drawn(seed: int) -> Iterator[Example]:
    random.seed(seed)
    for pdf, tags in islice(printed(), PAGES_A_LOT // PAGES_A_FILE - PAPERS_A_LOT):
        yield from examples(pdf, [chance(RECOGNISED_SHARE) for _ in tags], tags)
    for _ in range(PAPERS_A_LOT):
        pdf, inks = typeset()
        ways = [chance(RECOGNISED_SHARE) for _ in range(PAGES_A_FILE)]
        yield from examples(pdf, ways, [inks] * PAGES_A_FILE) if pdf else ()


def drawn(seed: int, pages: int) -> Iterator[Example]:
    for lot in range(1000 * seed, 1000 * seed + pages // PAGES_A_LOT):
        yield from _kept(f"drawn-{lot}", partial(_drawn, lot))


def real(documents: Iterable[Path]) -> Iterator[Example]:
    """Yield each page of some tagged PDFs, both as it is stored and as it is recognised."""
    for path in documents:
        for way, is_recognised in ("stored", False), ("recognised", True):
            yield from _kept(
                f"{way}-{path.stem}", partial(examples, path.read_bytes(), repeat(is_recognised))
            )
