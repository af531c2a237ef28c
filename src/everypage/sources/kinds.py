"""Knows a file by its first bytes."""

import re
from typing import Literal

from everypage.model.errors import NotADocument

HEAD_BYTES = 1028  # a PDF's signature may stand anywhere in its first kilobyte
IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL
)
LOOK_ALIKES = {
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|\?xml)": (
        "it is a web page, perhaps a login page; download it again"
    ),
    rb"PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf": "it is an office file or an archive; save it as a PDF",
    rb"....ftyp": "it is a HEIC or video file; save it as a JPEG",
    rb"": "give a PDF, PNG, JPEG, TIFF, WebP or BMP file",
}


def kind_of(head: bytes) -> Literal["image", "pdf"]:
    if not head:
        raise NotADocument("the file is empty; copy or download it again")
    if IMAGE.match(head):
        return "image"
    if b"%PDF-" in head[:HEAD_BYTES] and not head.startswith(b"PK"):
        return "pdf"
    remedy = next(
        remedy for pattern, remedy in LOOK_ALIKES.items() if re.match(pattern, head, re.DOTALL)
    )
    raise NotADocument(f"not a PDF or an image: {remedy}")
