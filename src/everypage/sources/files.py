"""Lists a file's pages, and keeps the last one open for the next page."""

import io
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, BinaryIO, cast

from everypage.model import limits
from everypage.model.errors import InputError
from everypage.model.wording import printable
from everypage.sources.kinds import HEAD_BYTES, kind_of
from everypage.sources.sheet import OpenFile, PageError, Sheet
from everypage.sources.source import Contents, Place, Source

if TYPE_CHECKING:
    from everypage.sources.pdf.file import PdfFile

_open: dict[tuple[Source, tuple[int, ...]], OpenFile] = {}


def contents(source: Source) -> Contents:
    """List a file's pages, followed by those of a portfolio's embedded files."""
    _list_pages(source, (), None, found := Contents())
    if pdf := _as_pdf(opened(source, ())):
        found.bookmarks = pdf.bookmarks()
    return found


@contextmanager
def sheet_at(source: Source, place: Place) -> Iterator[Sheet]:
    if place.fault:
        raise PageError(
            "attachment", f"The embedded file {place.attachment} was not read: {place.fault}."
        )
    with closing(opened(source, place.member).sheet(place.page_index)) as sheet:
        yield sheet


def opened(source: Source, member: tuple[int, ...]) -> OpenFile:
    if (source, member) not in _open:
        for key in [k for k in _open if k[0] != source or k[1] != member[: len(k[1])]]:
            _open.pop(key).close()
        opener = _member_opener(source, member) if member else source.open
        _open[source, member] = _known_by_content(opener, source.password)
    return _open[source, member]


def close_all() -> None:
    while _open:
        _open.popitem()[1].close()


def _member_opener(source: Source, member: tuple[int, ...]) -> Callable[[], BinaryIO]:
    import pikepdf

    from everypage.sources.pdf.filters import unpacked_size

    stream = cast("PdfFile", opened(source, member[:-1])).embedded_files[member[-1]][1]
    if (unpacked_size(stream, limits.UPLOAD_BYTES) or 0) > limits.UPLOAD_BYTES:
        raise InputError(
            f"it is over the limit of {limits.UPLOAD_BYTES >> 20} MB; save it and read it alone"
        )
    try:
        data = stream.read_bytes()
    except pikepdf.PdfError:
        raise InputError("it is damaged; get a new copy") from None
    return lambda: io.BytesIO(data)


def _known_by_content(opener: Callable[[], BinaryIO], password: str | None) -> OpenFile:
    with opener() as file:
        kind = kind_of(file.read(HEAD_BYTES))
    if kind == "image":
        from everypage.sources.image.file import ImageFile

        return ImageFile(opener)
    from everypage.sources.pdf.file import PdfFile

    return PdfFile(opener, password)


def _as_pdf(file: OpenFile) -> "PdfFile | None":
    return cast("PdfFile", file) if hasattr(file, "embedded_files") else None


def _list_pages(source: Source, member: tuple[int, ...], name: str | None, found: Contents) -> None:
    file, before = opened(source, member), len(found.places)
    if before + (count := file.page_count()) > limits.PAGES:
        raise InputError(f"the file has more than the limit of {limits.PAGES:,} pages; split it")
    found.places += [Place(before + 1 + index, index, member, name) for index in range(count)]
    if not (pdf := _as_pdf(file)):
        return
    found.secret = found.secret or pdf.secret
    is_portfolio = pdf.is_portfolio()
    for position, own_name in enumerate([each[0] for each in pdf.embedded_files]):
        inner, inner_name = (
            (*member, position),
            printable(f"{name}/{own_name}" if name else own_name),
        )
        if not is_portfolio:
            found.attachments.append(inner_name)
            continue
        if len({place.member for place in found.places}) > limits.ATTACHMENTS:
            raise InputError(
                f"the portfolio has more than the limit of {limits.ATTACHMENTS:,} files; split it"
            )
        try:
            if len(inner) > limits.ATTACHMENT_DEPTH:
                raise InputError(
                    f"it lies more than {limits.ATTACHMENT_DEPTH} portfolios deep; "
                    "save it and read it alone"
                )
            opened(source, inner)
        except InputError as error:
            found.places.append(Place(len(found.places) + 1, 0, inner, inner_name, str(error)))
        else:
            _list_pages(source, inner, inner_name, found)
