"""Packs a folder, or several files, as a ZIP archive, to be hashed, sent and stored as one."""

import os
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.sources.containers.archive import FAULT

TOO_MUCH = "the folder holds more than the limit of {}; read it with `everypage batch`"
TOOLS_FOLDERS = (".git", ".svn", ".hg")


def common_folder(paths: Sequence[Path]) -> Path:
    """Return the folder from which the files are named: the one given, or the one around all."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100  (links keep their names)
    try:
        return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in whole]))
    except ValueError:
        raise InputError("the files lie on different drives; put them in one folder") from None


def pack(paths: Sequence[Path], target: IO[bytes]) -> None:
    """The same files give the same bytes. One that cannot be copied leaves its reason."""
    files, size, folder = dict[Path, str](), 0, common_folder(paths)
    for path, fault in chain.from_iterable(map(_named, paths)):
        files[path] = fault
        size += 0 if fault else path.stat().st_size
        if len(files) > limits.ATTACHMENTS:
            raise InputError(TOO_MUCH.format(f"{limits.ATTACHMENTS:,} files"))
        if size > limits.FILE_BYTES:
            raise InputError(TOO_MUCH.format(f"{limits.FILE_BYTES >> 30} GB"))
    with zipfile.ZipFile(target, "w") as archive:
        for path, fault in sorted(files.items()):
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


def _named(path: Path) -> Iterator[tuple[Path, str]]:
    whole = Path(os.path.abspath(path))  # noqa: PTH100
    if not whole.exists():
        raise InputError(f"there is no file {path}")
    if whole.is_dir():
        yield from _files(whole, whole.resolve())
    else:
        yield whole, "" if whole.is_file() else "it is no ordinary file"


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
