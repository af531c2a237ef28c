"""Packs a folder as a ZIP archive, so that it is hashed, sent and stored as one file."""

import os
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.sources.containers.archive import FAULT

TOO_MUCH = "the folder holds more than the limit of {}; read it with `everypage batch`"
TOOLS_FOLDERS = (".git", ".svn", ".hg")


def pack(folder: Path, target: IO[bytes]) -> None:
    """The same files give the same bytes. One that cannot be copied leaves its reason."""
    files, size = [], 0
    for path, fault in _files(folder, folder.resolve()):
        files.append((path, fault))
        size += 0 if fault else path.stat().st_size
        if len(files) > limits.ATTACHMENTS:
            raise InputError(TOO_MUCH.format(f"{limits.ATTACHMENTS:,} files"))
        if size > limits.FILE_BYTES:
            raise InputError(TOO_MUCH.format(f"{limits.FILE_BYTES >> 30} GB"))
    with zipfile.ZipFile(target, "w") as archive:
        for path, fault in files:
            # The prefix keeps an unpacked Office file from passing for one.
            entry = zipfile.ZipInfo(
                "./" + path.relative_to(folder).as_posix().encode(errors="replace").decode()
            )
            try:
                file = None if fault else path.open("rb")
            except OSError as error:
                file, fault = None, f"{error.strerror}; check its permissions"
            entry.comment, entry.create_system = (FAULT + fault.encode()) * bool(fault), 0
            with archive.open(entry, "w") as member:
                if file:
                    with file:
                        shutil.copyfileobj(file, member)


def _files(folder: Path, top: Path) -> Iterator[tuple[Path, str]]:
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        if folder.resolve() == top:
            raise
        yield folder, f"{error.strerror}; check its permissions"
        return
    for path in (each for each in children if each.name not in TOOLS_FOLDERS):
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(top) or (path.is_dir() and real != folder.resolve() / path.name):
            yield path, "it is a link to another place; read that by its own name"
        elif path.is_dir():
            yield from _files(path, top)
        else:
            yield path, "" if path.is_file() else "it is no ordinary file"
