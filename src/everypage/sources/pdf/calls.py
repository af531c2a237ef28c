"""Calls a PDFium function for a whole page's characters or objects at once."""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from ctypes import c_void_p
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

CALLS_AT_ONCE = 1024  # for which pointers are made once and kept ready


def unchecked(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Return a PDFium function that takes addresses as numbers, which is three times as fast.

    With no `arguments` it is twice as fast again, and must be given each address as a pointer.
    """
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


def pointers(addresses: Iterable[int]) -> list[c_void_p]:
    return list(map(c_void_p, addresses))


def written_by(
    function: Callable[..., Any],
    given: Sequence[Any],
    columns: int,
    kind: type,
    as_one: bool = False,
    owner: Any = None,
) -> NDArray[Any]:
    """Return a row for each call, of what it writes to its pointers, or `as_one` to a struct.

    `owner` is a pointer that comes first in every call.
    """
    before = [] if owner is None else [repeat(owner)]
    scratch, places = _scratch(columns, kind, as_one)
    values: NDArray[Any] = np.empty((len(given), columns), kind)
    for first in range(0, len(given), CALLS_AT_ONCE):
        some = given[first : first + CALLS_AT_ONCE]
        scratch[: len(some)] = 0  # a call that fails writes nothing
        deque(map(function, *before, some, *places, strict=False), 0)
        values[first : first + len(some)] = scratch[: len(some)]
    return values


@cache  # shared, as only one thread may call PDFium
def _scratch(columns: int, kind: type, as_one: bool) -> tuple[NDArray[Any], list[list[Any]]]:
    scratch: NDArray[Any] = np.zeros((CALLS_AT_ONCE, columns), kind)
    memory, size = ctypes.c_char.from_buffer(scratch.data), scratch.itemsize
    return scratch, [
        [ctypes.byref(memory, at) for at in range(size * column, scratch.nbytes, size * columns)]
        for column in range(1 if as_one else columns)
    ]
