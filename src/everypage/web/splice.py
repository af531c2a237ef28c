"""Puts better scans into a searchable PDF. A worker runs this, so it alone loads the library."""

import io
from contextlib import ExitStack

from everypage.model.errors import OutputError
from everypage.sources.source import Source

SIGNED = "the PDF is signed, and a text layer would break the signature"


def with_pages_replaced(
    whole: bytes, parts: dict[int, tuple[bytes, int]], break_signature: bool, source: Source
) -> bytes:
    """`parts` gives, by page number, a PDF and the page of it that takes that one's place."""
    import pikepdf

    from everypage.sources.files import opened
    from everypage.sources.pdf.structure import is_signed

    with ExitStack() as held:
        key = getattr(opened(source, ()), "key", "")
        pdf = held.enter_context(pikepdf.open(io.BytesIO(whole), password=key))
        if is_signed(pdf) and not break_signature:
            raise OutputError(SIGNED)
        for number, (data, page) in parts.items():
            scan = held.enter_context(pikepdf.open(io.BytesIO(data)))
            pdf.pages.append(scan.pages[page - 1])
            pdf.pages[number - 1].emplace(pdf.pages[-1])  # so that bookmarks still lead to it
            del pdf.pages[-1]
        pdf.save(saved := io.BytesIO(), encryption=pdf.is_encrypted)
    return saved.getvalue()
