"""A ZIP archive's files. Nothing is unpacked to disk, so no name can lead anywhere."""

import re
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import NoReturn

from everypage.model.errors import InputError
from everypage.sources.kinds import COMPANIONS, HOUSEKEEPING
from everypage.sources.source import Member

FAULT = b"everypage: "  # starts the comment of a packed folder's file that could not be copied
IS_ENCRYPTED, IS_UTF8 = 1, 1 << 11
LARGEST_COMPANION = 4096  # bytes; a larger file with such a name may be a document


class Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def page_count(self) -> int:
        return 0

    def sheet(self, index: int) -> NoReturn:
        raise IndexError(index)

    def members(self) -> list[Member]:
        found = [
            Member(_name_of(entry), partial(self._read, entry), entry.file_size)
            for entry in self._archive.infolist()
            if not entry.is_dir()
            and not _is_housekeeping(PurePosixPath(entry.filename).name, entry)
        ]
        return sorted(found, key=lambda member: _in_natural_order(member.name))

    def _read(self, entry: zipfile.ZipInfo) -> bytes:
        if entry.comment.startswith(FAULT):
            raise InputError(entry.comment.removeprefix(FAULT).decode(errors="replace"))
        if entry.flag_bits & IS_ENCRYPTED:
            raise InputError("the archive has a password; unpack it and read the folder")
        try:
            with self._archive.open(entry) as file:
                return file.read(entry.file_size + 1)
        except NotImplementedError:
            raise InputError(
                "it is packed in an unusual way; unpack the archive and read the folder"
            ) from None

    def close(self) -> None:
        self._archive.close()


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    name = entry.filename
    if not entry.flag_bits & IS_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return (
        "/".join(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))
        or "unnamed"
    )


def _is_housekeeping(name: str, entry: zipfile.ZipInfo) -> bool:
    is_companion = name.startswith(COMPANIONS) and (
        entry.file_size <= LARGEST_COMPANION or entry.filename.startswith("__MACOSX/")
    )
    return name.lower() in HOUSEKEEPING or is_companion


def _in_natural_order(name: str) -> list[str | int]:
    """So that amendment 10 follows amendment 9."""
    return [
        int(part) if at % 2 else part
        for at, part in enumerate(re.split(r"(\d{1,18})", name.casefold()))
    ]
