"""Maps a mail message, or a web page saved as one file, to a page and its attachments."""

import email
import email.policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import partial
from mimetypes import guess_extension
from typing import cast

from everypage.sources.markup.html import add_html
from everypage.sources.markup.leaves import Leaves
from everypage.sources.markup.text import add_plain, decoded
from everypage.sources.metadata import metadata_of
from everypage.sources.source import Member

HEADERS = ("From", "To", "Cc", "Bcc", "Date")
SIGNATURES = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)
CUT_SHORT = "The message is damaged or cut short, so parts may be missing. Get a new copy."
LOSSES = ("CloseBoundaryNotFoundDefect", "StartBoundaryNotFoundDefect", "InvalidBase64LengthDefect")

# Parsing an address can drop the part of it that is not well formed, so these stay as written.
_HEADER_KINDS = HeaderRegistry()
for _name in HEADERS:
    _HEADER_KINDS.map_to_type(_name, UnstructuredHeader)  # type: ignore[arg-type]
POLICY = email.policy.default.clone(header_factory=_HEADER_KINDS)


def mail_file(data: bytes) -> Leaves:
    message, leaves = (
        email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=POLICY),
        Leaves(),
    )
    if not message["Snapshot-Content-Location"]:
        leaves.add_text("heading", message.get("Subject", ""), 1)
        for name in filter(message.get, HEADERS):
            leaves.add_text("paragraph", f"{name}: {message[name]}")
    _Parts(message, leaves).add()
    leaves.metadata = metadata_of(
        message["Subject"], message["From"], message["Date"], None, parsedate_to_datetime
    )
    if any(type(defect).__name__ in LOSSES for part in message.walk() for defect in part.defects):
        leaves.hold("damaged", CUT_SHORT)
    return leaves.finish()


def _content(part: EmailMessage) -> bytes:
    if part.get_content_maintype() == "message" and part.is_multipart():
        return b"\n".join(
            inner.as_bytes() for inner in cast(list[EmailMessage], part.get_payload())
        )
    return cast(bytes, part.get_payload(decode=True) or b"")


class _Parts:
    def __init__(self, message: EmailMessage, leaves: Leaves) -> None:
        self._message, self._leaves = message, leaves
        self._others: list[EmailMessage] = []
        self._shown: set[int] = set()  # the pictures that the text shows, by their `id`

    def add(self) -> None:
        self._add(self._message)
        for part in self._others:
            is_dressing = part["Content-Location"] and part.get_content_type() != "text/html"
            if (
                id(part) not in self._shown
                and not is_dressing
                and part.get_content_type() not in SIGNATURES
            ):
                unnamed = "attachment" + (guess_extension(part.get_content_type()) or "")
                data = _content(part)
                self._leaves.held.append(
                    Member(part.get_filename() or unnamed, partial(bytes, data), len(data))
                )

    def _add(self, part: EmailMessage) -> None:
        kind = part.get_content_type()
        if part.get_content_maintype() == "multipart" and part.is_multipart():
            inner = cast(list[EmailMessage], part.get_payload())
            if kind == "multipart/alternative":  # the richest comes last, and the others repeat it
                texts = [
                    each
                    for each in inner
                    if each.is_multipart() or each.get_content_type() in ("text/plain", "text/html")
                ]
                inner = [each for each in inner if not any(each is spare for spare in texts[:-1])]
            for each in inner:
                self._add(each)
        elif (
            kind in ("text/plain", "text/html")
            and not part.is_attachment()
            and not part.get_filename()
        ):
            if data := _content(part):
                text = _declared(data, part.get_content_charset())
                add_html(text, self._leaves, self._picture) if kind == "text/html" else add_plain(
                    text.replace("\r\n", "\n"), self._leaves
                )
        else:
            self._others.append(part)

    def _picture(self, address: str) -> bytes | None:
        for part in self._message.walk():
            if address and address in (
                part["Content-Location"],
                f"cid:{part.get('Content-ID', '').strip('<> ')}",
            ):
                self._shown.add(id(part))
                return _content(part)
        return None


def _declared(data: bytes, charset: str | None) -> str:
    try:
        return data.decode("cp1252" if charset == "iso-8859-1" else charset or "ascii")
    except LookupError, UnicodeError:
        return decoded(data)
