"""Finds damage in compressed pictures. Decoders show what they can, and at most mutter about it."""

import os
import re
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

SECTOR = 512  # bytes; what a failing disk or a broken download leaves as zeros
CODED_ZEROS = 48  # bytes in a row; fax codes, arithmetic codes and text never hold so many
PADDING_BYTES = 32  # that sound scanners leave between a JPEG's data and its next marker
PROGRESSIVE, HUFFMAN_TABLES, START_OF_SCAN = 0xC2, 0xC4, 0xDA  # JPEG's markers
JPEG_FAULT = re.compile(r"premature end|bad huffman|bad arithmetic|instead of rst|(\d+) extraneous")


@contextmanager
def complaints() -> Iterator[list[str]]:
    """Collect the lines that C libraries write to standard error. Only workers may do this."""
    lines: list[str] = []
    with tempfile.TemporaryFile() as caught:
        usual = os.dup(2)
        os.dup2(caught.fileno(), 2)
        try:
            yield lines
        finally:
            os.dup2(usual, 2)
            os.close(usual)
            caught.seek(0)
            lines += caught.read().decode(errors="replace").lower().splitlines()


def has_zeros(data: bytes, run: int = CODED_ZEROS) -> bool:
    """Zeros at the very end are taken for padding."""
    return bytes(run) in data.rstrip(b"\0")


def is_sound_jpeg(data: bytes) -> bool:
    if not data.lstrip().startswith(b"\xff\xd8") or data.rfind(b"\xff\xd9") < data.find(
        b"\xff\xda"
    ):
        return False
    if has_zeros(data, SECTOR) and _has_impossible_zeros(data):
        return False
    with complaints() as said:  # at an eighth of the size, little but the codes is decoded
        cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_REDUCED_GRAYSCALE_8)
    faults = filter(None, map(JPEG_FAULT.search, said))
    return not any(not fault[1] or int(fault[1]) > PADDING_BYTES for fault in faults)


def _has_impossible_zeros(jpeg: bytes) -> bool:
    """Zeros are blank paper only if each table's all-zero code says so. Else they are noise."""
    at, may_be_blank = jpeg.index(b"\xff\xd8") + 2, True
    while len(head := jpeg[at : at + 4]) == 4 and head[1] != START_OF_SCAN:
        body = jpeg[at + 4 : (at := at + 2 + max(2, int.from_bytes(head[2:])))]
        if head[1] == PROGRESSIVE:  # some of its scans are plain bits
            return False
        while head[1] == HUFFMAN_TABLES and len(body) > 17:
            may_be_blank &= body[17] == 0
            body = body[17 + sum(body[1:17]) :]
    scan = jpeg[at : jpeg.find(b"\xff\xd9", at)]
    return not may_be_blank and bytes(SECTOR) in scan


def is_sound_jpeg_2000(data: bytes) -> bool:
    start, end = data.find(b"\xff\x4f\xff\x51"), data.rfind(b"\xff\xd9")
    return 0 <= start < end and not has_zeros(data[start : end + 2], SECTOR)


def is_sound_jbig2(data: bytes) -> bool:
    """Its arithmetic code takes any bytes, so only the segments' lengths and zeros tell."""
    at = 0
    try:
        while data[at:].strip():
            number, flags, first = struct.unpack_from(">IBB", data, at)
            referred, at = first >> 5, at + 6
            if referred == 7:
                referred = struct.unpack_from(">I", data, at - 1)[0] & 0x1FFFFFFF
                at += 3 + (referred + 8) // 8
            at += referred * (1 if number <= 256 else 2 if number <= 65536 else 4)
            at += 4 if flags & 0x40 else 1
            (length,) = struct.unpack_from(">I", data, at)
            if length == 0xFFFFFFFF:  # it runs to a mark of its own
                break
            if (at := at + 4 + length) > len(data):
                return False
    except struct.error:
        return False
    return bytes(CODED_ZEROS) not in data
