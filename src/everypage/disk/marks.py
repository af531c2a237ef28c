"""Notes on a file, outside its content, that we wrote it. An edit or a copy voids the note.

Where the file system keeps no such notes, every file counts as the user's.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from everypage.disk.writing import sha256_of

ATTRIBUTE, STREAM = "user.everypage", ":everypage"


def mark_as_ours(path: Path, sha256: str) -> None:
    with suppress(OSError):
        if sys.platform == "linux":
            os.setxattr(path, ATTRIBUTE, sha256.encode())
        elif sys.platform == "win32":
            (note := Path(f"{path}{STREAM}")).write_text(sha256)
            if note.name in os.listdir(path.parent):  # noqa: PTH208
                note.unlink()  # this drive made a file of it


def is_ours(path: Path) -> bool:
    with suppress(OSError):
        if sys.platform == "linux":
            return os.getxattr(path, ATTRIBUTE) == sha256_of(path).encode()
        if sys.platform == "win32":
            return Path(f"{path}{STREAM}").read_text() == sha256_of(path)
    return False
