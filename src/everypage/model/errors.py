"""What can go wrong. Each error carries the exit status that it stands for."""

from enum import IntEnum


class Exit(IntEnum):
    TRUSTED = 0
    FAILED = 1
    USAGE = 2
    REVIEW = 3
    UNREAD = 4
    INTERRUPTED = 130


def worst(*statuses: Exit) -> Exit:
    """Return the status that outranks the others: a missing file, then a missing page."""
    ranking = (Exit.TRUSTED, Exit.REVIEW, Exit.UNREAD, Exit.FAILED)
    return max(statuses, key=ranking.index, default=Exit.TRUSTED)


class EverypageError(Exception):
    """The base of every error that everypage raises. Its text names the cause and the remedy."""

    exit_status = Exit.FAILED


class InputError(EverypageError):
    """A file could not be opened."""


class NotADocument(InputError):
    """A file is of no kind that can be read."""


class PasswordError(InputError):
    """A PDF's password is missing or wrong."""


class EngineError(EverypageError):
    """An engine, or a language for it, is missing or failed."""


class OutputError(EverypageError):
    """A result could not be written or stored."""


class UsageError(EverypageError, ValueError):
    """An option or a profile is wrong."""

    exit_status = Exit.USAGE


class Crash(OutputError):
    """A task ended its worker or failed unexpectedly."""

    def __init__(self, code: str, cause: str) -> None:
        super().__init__(code, cause)
        self.code, self.cause = code, cause

    def __str__(self) -> str:
        return self.cause


class Stopped(EngineError):
    """The workers are gone for good, so the run cannot go on."""


def needs_extra(name: str) -> str:
    return (
        f"needs everypage's {name} extra: install it again with [{name}] after its folder or "
        f"wheel, as in pip install '.[{name}]'"
    )
