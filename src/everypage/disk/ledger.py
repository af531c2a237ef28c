"""Remembers what a batch has written in its folder, so that it replaces nothing else there."""

import io
import json
import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from everypage.disk.writing import (
    PARTIAL,
    Busy,
    append,
    drafted,
    failing_clearly,
    numbered,
    put,
    sha256_of,
)

LEDGER = ".everypage-outputs"


class Ledger:
    """Names are from the top of the folder, with forward slashes."""

    def __init__(self, folder: Path, earlier: Iterable[str]) -> None:
        """`earlier` names our files in a folder that has no ledger yet."""
        self._folder, self._path = folder, folder / LEDGER
        self._lock = threading.Lock()
        self._promised: set[str] = set()
        self._hashes: dict[str, list[str]] = {}  # the last two, since a kill can stop the second
        if not self._path.exists():
            self._hashes = {name: [sha256_of(folder / name)] for name in earlier}
        for line in json_lines(self._path):
            self._hashes[line["output"]] = line["sha256"]
        rewrite_lines(self._path, ({"output": n, "sha256": h} for n, h in self._hashes.items()))
        for leftover in folder.rglob(f".*{PARTIAL}"):
            leftover.unlink()

    def write(self, name: str, pieces: Iterable[bytes], replacing: str | None) -> str:
        """Write over `replacing` if that is as we left it, or else under `name` or one like it."""
        with drafted(pieces) as draft, failing_clearly(self._folder / name):
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            if replacing and self._is_untouched(replacing):
                with suppress(Busy):
                    self._note(replacing, [sha256_of(self._folder / replacing), draft.sha256])
                    draft.put_at(self._folder / replacing)
                    return replacing
            with self._lock:
                free = next(n for n in self._names_like(name) if self._is_free(n, draft.sha256))
                self._promised.add(free)
            try:
                self._note(free, [draft.sha256])
                if not (self._folder / free).exists():
                    draft.put_at(self._folder / free)
            finally:
                self._promised.remove(free)
            return free

    def latest_like(self, name: str) -> str | None:
        """Return the file under this name, or a numbered one, that is as we left it."""
        like = (n for n in reversed(self._hashes) if unnumbered(n) == name)
        return next(filter(self._is_untouched, like), None)

    def _names_like(self, name: str) -> Iterator[str]:
        yield name
        for path in numbered(self._folder / name):
            yield path.relative_to(self._folder).as_posix()

    def _is_free(self, name: str, sha256: str) -> bool:
        path = self._folder / name
        is_same = path.is_file() and sha256_of(path) == sha256
        return name not in self._promised and (is_same or not os.path.lexists(path))

    def _is_untouched(self, name: str) -> bool:
        path = self._folder / name
        is_plain = path.is_file() and not path.is_symlink()
        return is_plain and sha256_of(path) in self._hashes.get(name, ())

    def _note(self, name: str, hashes: list[str]) -> None:
        with self._lock:
            self._hashes[name] = hashes
            append(self._path, json.dumps({"output": name, "sha256": hashes}) + "\n")


def unnumbered(name: str) -> str:
    return re.sub(r" \(\d+\)(?=\.\w+$)", "", name)


def json_lines(path: Path) -> Iterator[Any]:
    for text in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):  # a kill can cut the last line short
            yield json.loads(text)


def rewrite_lines(path: Path, lines: Iterable[object]) -> None:
    put(io.BytesIO("".join(json.dumps(line) + "\n" for line in lines).encode()), path)
