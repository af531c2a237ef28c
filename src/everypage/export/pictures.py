"""Saves a document's figures in a folder, for its Markdown to show."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from everypage.disk.guard import Guard
from everypage.disk.writing import failing_clearly
from everypage.model.errors import UsageError


def picture_keeper(
    folder: str | os.PathLike[str] | None, format: str, target: Path | None, guard: Guard
) -> Callable[[str, bytes], str] | None:
    """The function gives each picture's path from `target`, or else as the folder was named."""
    if folder is None:
        return None
    if format != "md":
        raise UsageError(f"pictures are saved with Markdown, not with {format}")
    guard.keep_out(place := Path(folder), "the pictures' folder")
    with failing_clearly(place):
        place.mkdir(parents=True, exist_ok=True)

    def keep(name: str, picture: bytes) -> str:
        guard.replace(path := place / name, [picture])
        with suppress(ValueError):  # on Windows, no path leads from one drive to another
            path = Path(os.path.relpath(path, target.parent)) if target else path
        return path.as_posix()

    return keep
