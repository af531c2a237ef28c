"""Turns a message that Outlook saved into ordinary mail."""

from dataclasses import replace
from email.message import EmailMessage
from email.utils import format_datetime
from typing import Any

from oxmsg import Message
from oxmsg.storage import Storage

from everypage.sources.containers.mail import POLICY

SHOWN_TO, SHOWN_CC, SHOWN_NAME, CONTENT_ID, RICH_TEXT = 0x0E04, 0x0E03, 0x3001, 0x3712, 0x1009
INNER_MESSAGE, PROPERTIES = "__substg1.0_3701000D", "__properties_version1.0"
INNER_HEAD_BYTES = 24  # of its properties; the library expects the outermost message's 32
BYTES: dict[str, Any] = {"maintype": "application", "subtype": "octet-stream"}


def as_mail(data: bytes) -> bytes:
    return _mail(Message.load(data))


def _mail(message: Message) -> bytes:
    mail, facts = EmailMessage(POLICY), message.properties
    headers = {
        "Subject": message.subject,
        "From": message.sender,
        "To": facts.str_prop_value(SHOWN_TO),
        "Cc": facts.str_prop_value(SHOWN_CC),
        "Date": message.sent_date and format_datetime(message.sent_date),
    }
    for name, value in headers.items():
        mail[name] = " ".join(str(value or "").replace("\0", "").split())
    text = message.html_body or message.body or ""
    mail.set_content(text.rstrip("\0"), "html" if message.html_body else "plain", cte="base64")
    if not text and (packed := facts.binary_prop_value(RICH_TEXT)):
        mail.add_attachment(
            bytes(1) + packed, filename="its text, stored only as rich text", **BYTES
        )
    for each in message.attachments:
        name = each.file_name or each.properties.str_prop_value(SHOWN_NAME) or "attachment"
        inner = next((s for s in each._storage.storages if s.name == INNER_MESSAGE), None)  # type: ignore[attr-defined]
        is_message = inner and any(stream.name == PROPERTIES for stream in inner.streams)
        content = _mail(Message(_as_outermost(inner))) if inner and is_message else each.file_bytes
        key = each.properties.str_prop_value(CONTENT_ID)
        mail.add_attachment(
            content or b"",
            filename=" ".join(name.split()),
            cid=key and f"<{key.strip('<>')}>",
            **BYTES,
        )
    return mail.as_bytes()


def _as_outermost(storage: Storage) -> Storage:
    streams = (
        replace(s, bytes_=s.bytes_[:INNER_HEAD_BYTES] + bytes(8) + s.bytes_[INNER_HEAD_BYTES:])
        if s.name == PROPERTIES
        else s
        for s in storage.streams
    )
    return replace(storage, streams=tuple(streams))
