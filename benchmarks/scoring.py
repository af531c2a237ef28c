"""What the accuracy benchmarks share: how text is compared, and how a set is halved."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from benchmarks.measure import EVERYPAGE, measured

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
HALVES = {"studied": slice(0, None, 2), "unseen": slice(1, None, 2), "all": slice(None)}


def images_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)


def pages_of(files: Iterable[Path], *options: str) -> list[list[dict]]:
    """Return each file's pages as the command's JSON gives them."""
    done = measured([*EVERYPAGE, "read", *files, "--format", "json", *options])
    return [json.loads(line)["pages"] for line in done.output.split("\n") if line]


def words(text: str, upper: bool = False) -> list[str]:
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    text = re.sub(r"(?<=[a-z])-\s+(?=[a-z])", "", text.replace("- ", " "))
    return re.findall(r"[^\W_]+(?:[.,'/:][^\W_]+)*", text.upper() if upper else text)


def bare(text: object) -> str:
    """Return only the letters and digits, without case."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(text)).casefold()))


def f1(wanted: Iterable[Hashable], found: Iterable[Hashable]) -> float | None:
    """In percent; None where there is nothing on either side."""
    wanted, found = Counter(wanted), Counter(found)
    size = wanted.total() + found.total()
    return 200 * (wanted & found).total() / size if size else None


def neighbours(cells: Iterable[tuple[range, range, str]]) -> Iterator[tuple[str, str, str]]:
    """Yield each filled cell's text with the next one's to its right, and below it."""
    filled = [(rows, columns, bare(text)) for rows, columns, text in cells if bare(text)]
    for way, lanes, along in ("right", 0, 1), ("below", 1, 0):
        pairs = set()
        for lane in {each for cell in filled for each in cell[lanes]}:
            crossed = [cell for cell in filled if lane in cell[lanes]]
            pairs.update(pairwise(sorted(crossed, key=lambda cell: cell[along].start)))
        yield from ((way, first[2], second[2]) for first, second in pairs)
