"""Calls a PDFium function for a whole page's characters or objects at once."""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable
from ctypes import c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


def unchecked(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Return a PDFium function that takes addresses as numbers, which is three times as fast."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


def written_by(
    function: Callable[..., Any],
    given: Iterable[Iterable[int]],
    shape: tuple[int, int],
    kind: DTypeLike,
    as_one: bool = False,
) -> NDArray[Any]:
    """Return a row for each call, of what it writes to its pointers, or `as_one` to a struct."""
    values = np.zeros(shape, kind)
    start, size = values.ctypes.data, values.itemsize
    places = (
        range(start + size * n, start + values.nbytes, size * shape[1])
        for n in range(1 if as_one else shape[1])
    )
    deque(map(function, *given, *places), 0)
    return values
