"""Lists a folder tree's files, and tells when a scanner has finished writing one."""

import os
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from everypage.model.errors import NotADocument
from everypage.sources.kinds import COMPANIONS, HEAD_BYTES, HOUSEKEEPING, kind_of

WORKING_SUFFIXES = (".tmp", ".part", ".partial", ".crdownload", ".filepart")
IGNORED, UNFINISHED = "a program's own file", "it is named like a download that has not finished"
ENDINGS = {
    b"%PDF": b"%%EOF",
    b"\x89PNG": b"IEND",
    b"\xff\xd8\xff": b"\xff\xd9",
    b"PK\x03\x04": b"PK\x05\x06",
}
QUIET_SECONDS = 2.0  # unchanged for this long, a file that ends properly is complete
PATIENT_SECONDS = 60.0  # and one that does not is as complete as it will get


class Entry(NamedTuple):
    name: str  # from the top of the tree, with forward slashes
    stamp: tuple[int, int] = (0, 0)
    skipped: str = ""
    failed: str = ""


def entries(folder: Path, leaving_out: list[Path], prefix: str = "") -> Iterator[Entry]:
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
    except OSError as error:
        yield Entry(prefix or ".", failed=f"the folder cannot be listed: {error.strerror}")
        return
    for child in children:
        name, path = prefix + child.name, Path(child.path)
        if path in leaving_out:
            continue
        if _is_linked_folder(child):
            yield Entry(name, skipped="it is a link to a folder; read that folder by its own name")
        elif child.is_dir(follow_symlinks=False):
            yield from entries(path, leaving_out, name + "/")
        elif child.name.lower() in HOUSEKEEPING or (
            child.name.startswith(COMPANIONS) and not _is_document(path)
        ):
            yield Entry(name, skipped=IGNORED)
        elif child.name.lower().endswith(WORKING_SUFFIXES):
            yield Entry(name, skipped=UNFINISHED)
        else:
            yield _file_entry(name, child)


def _is_linked_folder(child: os.DirEntry[str]) -> bool:
    try:
        tag = getattr(child.stat(follow_symlinks=False), "st_reparse_tag", 0)
        is_junction = tag == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", None)
        return is_junction or (child.is_symlink() and child.is_dir())
    except OSError:
        return False


def _is_document(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return kind_of(file.read(HEAD_BYTES)) != "text"
    except OSError, NotADocument:
        return False


def _file_entry(name: str, child: os.DirEntry[str]) -> Entry:
    try:
        facts = child.stat()
    except OSError as error:
        return Entry(name, failed=str(error.strerror))
    return Entry(
        name,
        (facts.st_size, facts.st_mtime_ns),
        "" if child.is_file() else "it is no ordinary file",
    )


class Arrivals:
    """Remembers since when each file has been as it is."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._since: dict[Entry, float] = {}

    def complete(self, found: list[Entry]) -> list[Entry]:
        now = time.monotonic()
        self._since = {entry: self._since.get(entry, now) for entry in found}
        quiet = [
            (entry, now - since)
            for entry, since in self._since.items()
            if now - since >= QUIET_SECONDS
        ]
        return [
            entry
            for entry, seconds in quiet
            if seconds >= PATIENT_SECONDS or self._ends_properly(entry)
        ]

    def _ends_properly(self, entry: Entry) -> bool:
        if entry.skipped or entry.failed:
            return True
        try:
            with (self._folder / entry.name).open("rb") as file:
                head = file.read(4)
                file.seek(max(0, entry.stamp[0] - 1024))
                tail = file.read()
        except OSError:  # on Windows, the writer still holds it
            return False
        return len(head) == 4 and all(
            end in tail for start, end in ENDINGS.items() if head.startswith(start)
        )
