"""Knows a file by its first bytes."""

import re
from typing import Literal

from everypage.model.errors import NotADocument

Kind = Literal["image", "zip", "compound", "rtf", "pdf", "mail", "text"]
HEAD_BYTES = 8192
MAIL_HEADER = rb"(?:(?:From |[\w-]+:)[^\n]*\n(?:[ \t][^\n]*\n)*)"
SIGNATURES: dict[Kind, bytes] = {  # the first that fits counts
    "image": rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|BM....\0\0\0\0|GIF8[79]a"
    rb"|\0\0\0\x0cjP  |\xff\x4f\xff\x51|....ftyp.{0,32}avi[fs]",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "compound": rb"\xd0\xcf\x11\xe0",  # older Office files, and Outlook's messages
    "rtf": rb"\{\\rtf",
    "pdf": rb".{0,1023}%PDF-",
    "mail": rb"(?i)(\xef\xbb\xbf)?"
    + MAIL_HEADER
    + rb"*?(received|message-id|mime-version|return-path|dkim-signature):"
    rb"|(?="
    + MAIL_HEADER
    + rb"*?from:[^\n]*@)(?="
    + MAIL_HEADER
    + rb"*?subject:)"
    + MAIL_HEADER
    + rb"*?date:",
    "text": rb"\xff\xfe|\xfe\xff|[^\0-\x08\x0e-\x19\x1c-\x1f]*\Z",
}
REMEDIES = {
    rb"....ftyp(hei|mif|msf|hev)": "it is a HEIC photo; save it as a JPEG",
    rb"....ftyp|RIFF|ID3": "it is a film or a sound, which has no pages",
    rb"7z\xbc|Rar!|\x1f\x8b": "it is an archive but no ZIP; unpack it and read the folder",
    rb"\x78\x9f\x3e\x22": "it is Outlook's own wrapping; open the message in Outlook and save it",
    rb"": "it is no document of a kind that everypage reads; save it as a PDF",
}
HAS_PASSWORD = "it has a password, and only a PDF's can be given; save it without one"
NEVER_TEXT = (
    ".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".jp2", ".avif",
    ".docx", ".xlsx", ".pptx", ".zip", ".msg", ".odt", ".ods", ".odp",
)  # fmt: skip
HOUSEKEEPING = (".ds_store", "thumbs.db", "desktop.ini", ".gitkeep", ".gitignore", ".directory")
COMPANIONS = ("._", "~$", ".~lock.")  # what macOS, Office and LibreOffice keep beside a file


def kind_of(head: bytes, name: str = "") -> Kind:
    """The name only tells a download that failed from a web page that was meant."""
    if not head:
        raise NotADocument("the file is empty; copy or download it again")
    head = head[:HEAD_BYTES]
    kind = next(
        (k for k, pattern in SIGNATURES.items() if re.match(pattern, head, re.DOTALL)), None
    )
    if kind == "text" and name.lower().endswith(NEVER_TEXT):
        raise NotADocument(
            "it is not a document, only text or a web page such as a login page; download it again"
        )
    if kind is None:
        raise NotADocument(
            next(r for pattern, r in REMEDIES.items() if re.match(pattern, head, re.DOTALL))
        )
    return kind
