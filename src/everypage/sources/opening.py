"""Opens a file as what it is. Each format's library is loaded only when it is needed."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from everypage.model import limits
from everypage.model.errors import EverypageError, InputError, NotADocument
from everypage.model.records import Metadata
from everypage.sources.kinds import HAS_PASSWORD, HEAD_BYTES, kind_of
from everypage.sources.markup.leaves import Leaves
from everypage.sources.metadata import metadata_of
from everypage.sources.sheet import OpenFile

Opener = Callable[[], BinaryIO]
OPEN_DOCUMENTS = {
    "text": ("odt", "docx"),
    "spreadsheet": ("ods", "xlsx"),
    "presentation": ("odp", "pptx"),
}
OLD_OFFICE = {"WordDocument": ("doc", "docx"), "PowerPoint Document": ("ppt", "pptx")}


def open_file(opener: Opener, name: str, password: str | None) -> OpenFile:
    with opener() as file:
        kind = kind_of(file.read(HEAD_BYTES), name)
    if kind == "image":
        from everypage.sources.image.file import ImageFile

        return ImageFile(opener)
    if kind == "pdf":
        from everypage.sources.pdf.file import PdfFile

        return PdfFile(opener, password)
    with as_damage():
        if kind == "zip":
            return _zipped(opener())
        with opener() as file:
            if len(data := file.read(limits.UPLOAD_BYTES + 1)) > limits.UPLOAD_BYTES:
                raise InputError(
                    f"it is over the limit of {limits.UPLOAD_BYTES >> 20} MB; split it"
                )
        if kind == "mail":
            from everypage.sources.containers.mail import mail_file

            return mail_file(data)
        if kind == "text":
            from everypage.sources.markup.text import text_file

            return text_file(data)
        return _converted(data, "rtf", "docx") if kind == "rtf" else _compound(data)


@contextmanager
def as_damage() -> Iterator[None]:
    """The formats' libraries raise errors of every type on a bad file."""
    try:
        yield
    except EverypageError, MemoryError, ImportError:
        raise
    except Exception as error:
        cause = type(error).__name__  # its text could quote the document
        raise InputError(f"it is damaged or cut short ({cause}); get a new copy") from error


def _zipped(file: BinaryIO) -> OpenFile:
    archive = zipfile.ZipFile(file)
    names = set(archive.namelist())
    is_office = {"[Content_Types].xml", "_rels/.rels"} <= names
    if not is_office and not {"mimetype", "content.xml"} <= names:
        from everypage.sources.containers.archive import Archive

        return Archive(archive)
    with file:
        if sum(entry.file_size for entry in archive.infolist()) > limits.PARTS_BYTES:
            raise InputError(
                f"it unpacks to more than the limit of {limits.PARTS_BYTES >> 30} GB; split it"
            )
        if is_office:
            opened = _office(file, names)
            if "docProps/core.xml" in names and isinstance(opened, Leaves):
                opened.metadata = _core_properties(archive)
            return opened
        kind = archive.read("mimetype").decode().rpartition(".")[2].removesuffix("-template")
        if kind not in OPEN_DOCUMENTS:
            raise NotADocument("it is an OpenDocument drawing or the like; save it as a PDF")
        file.seek(0)
        return _converted(file.read(), *OPEN_DOCUMENTS[kind])


def _core_properties(archive: zipfile.ZipFile) -> Metadata:
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        root = fromstring(archive.read("docProps/core.xml"))
    except ParseError, ValueError, zipfile.BadZipFile:
        return Metadata()
    title, author, created, modified = (
        root.findtext("{*}" + name) for name in ("title", "creator", "created", "modified")
    )
    return metadata_of(title, author, created, modified)


def _office(file: BinaryIO, names: set[str]) -> OpenFile:
    folders = {name.partition("/")[0] for name in names}
    if "word" in folders:
        from everypage.sources.markup.word.file import word_file

        return word_file(file)
    if "xl/workbook.bin" in names:
        file.seek(0)
        return _converted(file.read(), "xlsb", "xlsx")
    if "xl" in folders:
        from everypage.sources.markup.sheets.xlsx import excel_file

        return excel_file(file)
    if "ppt" in folders:
        from everypage.sources.markup.slides import slides_file

        return slides_file(file)
    raise NotADocument("it is a Visio or XPS file or the like; save it as a PDF")


def _compound(data: bytes) -> OpenFile:
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as storage:
        streams = {path[0] for path in storage.listdir()}
        # An object within an Office file is a whole file in a wrapper.
        inner = next(
            (storage.openstream(n).read() for n in ("CONTENTS", "Package") if n in streams), b""
        )
    if "EncryptedPackage" in streams:
        raise InputError(HAS_PASSWORD)
    if streams & {"Workbook", "Book"}:
        from everypage.sources.markup.converted import libre_office
        from everypage.sources.markup.sheets.xls import has_drawings, old_excel_file

        is_drawn_on = has_drawings(data)
        if is_drawn_on and libre_office():
            return _converted(data, "xls", "xlsx")
        return old_excel_file(data, is_drawn_on)
    if "__properties_version1.0" in streams:
        from everypage.sources.containers.mail import mail_file
        from everypage.sources.containers.outlook import as_mail

        return mail_file(as_mail(data))
    for stream in streams & OLD_OFFICE.keys():
        return _converted(data, *OLD_OFFICE[stream])
    if inner.startswith((b"%PDF-", b"PK")):
        return open_file(lambda: io.BytesIO(inner), "", None)
    raise NotADocument("it is another program's object; open it there and save it as a PDF")


def _converted(data: bytes, own: str, wanted: str) -> OpenFile:
    from everypage.sources.markup.converted import converted

    return _zipped(io.BytesIO(converted(data, own, wanted)))
