"""Decides which of the files that a user names may be written. Every such write goes through it."""

import io
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from everypage.disk.marks import is_ours, mark_as_ours
from everypage.disk.writing import (
    Busy,
    append,
    drafted,
    facts_of,
    failing_clearly,
    numbered,
    put,
    sha256_of,
)
from everypage.model.errors import OutputError, UsageError

HEAD_BYTES = 4096  # enough to tell text from a document
Identity = tuple[int, int] | str  # a file's device and number, or the path of one that is to be


class Guard:
    """`inputs` are the paths and open files that the run reads; other things are passed over."""

    def __init__(self, inputs: Iterable[object] = (), overwrite: bool = False) -> None:
        self._overwrite = overwrite
        self._inputs: set[Identity] = set()
        self._folders: list[Path] = []
        self._outputs: dict[Identity, str] = {}
        self.protect(inputs)

    def protect(self, inputs: Iterable[object]) -> None:
        inputs = list(inputs)
        self._inputs.update(filter(None, map(_identity, inputs)))
        paths = (Path(each) for each in inputs if isinstance(each, str | os.PathLike) and each)
        self._folders += [path.resolve() for path in paths if os.path.isdir(path)]  # noqa: PTH112

    def claim(self, target: object, role: str, may_be_input: bool = True) -> None:
        """Refuse, before any work, to write where the run reads or already writes."""
        if not (identity := _identity(target)):
            return
        name = getattr(target, "name", target)
        if identity in self._inputs and not (self._overwrite and may_be_input):
            remedy = ", or allow this with --overwrite" if may_be_input else ""
            raise UsageError(f"{role} {name} is an input; name another file{remedy}")
        if isinstance(target, Path):
            self.keep_out(target, role)
        if self._outputs.setdefault(identity, role) != role:
            raise UsageError(f"{name} is both {self._outputs[identity]} and {role}; name two files")
        if isinstance(target, Path):
            with failing_clearly(target):
                facts_of(target) or target.parent.stat()

    def keep_out(self, target: Path, role: str) -> None:
        """What is written in a folder that is read would replace an input, or become one."""
        if any(map(Path(os.path.realpath(target)).is_relative_to, self._folders)):
            raise UsageError(
                f"{role} {target} lies in the folder that is read; name a place outside"
            )

    def replace(
        self, target: Path, pieces: Iterable[bytes], keep_edited: bool = False
    ) -> Path | None:
        """Write a result. With `keep_edited`, return where what it replaced was kept, if it was.

        Naming a text file is leave to replace it. A document or picture is replaced only if we
        wrote it, since `-o *.pdf` names one by accident.
        """
        with drafted(pieces) as draft, failing_clearly(target):
            is_input, kept = _identity(target) in self._inputs, None
            is_theirs = (
                target.is_file()
                and target.stat().st_size > 0
                and not is_ours(target)
                and sha256_of(target) != draft.sha256
            )
            if is_theirs and not (self._overwrite or keep_edited or _is_text(_head(target))):
                raise UsageError(
                    f"{target} exists and is not a result of everypage; "
                    "name another file, or allow this with --overwrite"
                )
            if is_theirs and keep_edited:
                with target.open("rb") as edited:
                    mode = stat.S_IMODE(target.stat().st_mode)
                    put(edited, kept := next(numbered(target, "earlier ")), mode)
            try:
                draft.put_at(target)
            except Busy as busy:
                draft.put_at(instead := next(numbered(target)))
                raise OutputError(f"{busy}; the result is in {instead}") from None
            if not is_input and target.is_file():  # else it is now the user's only copy
                mark_as_ours(target, draft.sha256)
            return kept

    def side_file(self, path: str, role: str, beginning: bytes = b"") -> SideFile:
        """Claim a file beside the result. One that exists must be text with this `beginning`."""
        self.claim(target := Path(path), role, may_be_input=False)
        with failing_clearly(target):
            head = _head(target) if target.is_file() else b""
        if head and not (_is_text(head) and head.startswith(beginning)):
            raise UsageError(f"{path} exists and holds something else than {role}; name another")
        return SideFile(target)


class SideFile:
    """A log or the like, which the guard has allowed."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def append(self, line: str) -> None:
        append(self._path, line)

    def rewrite(self, content: bytes) -> None:
        with suppress(Busy):  # whoever reads it will see the next one
            put(io.BytesIO(content), self._path)


def _identity(thing: object) -> Identity | None:
    try:
        if isinstance(thing, str | os.PathLike):
            if not Path(thing).exists():
                return os.path.normcase(os.path.realpath(thing))
            facts = Path(thing).stat()
        else:
            facts = os.fstat(thing.fileno())  # type: ignore[attr-defined]
    except OSError, AttributeError, ValueError:
        return None
    return (facts.st_dev, facts.st_ino) if stat.S_ISREG(facts.st_mode) else None


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def _is_text(head: bytes) -> bool:
    return b"\0" not in head and b"%PDF-" not in head[:1028]
