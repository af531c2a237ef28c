"""Makes the words that were read searchable, and keeps all that was searchable and not wrong."""

import io

import pikepdf

from everypage.export.searchable import drawing
from everypage.export.searchable.images import pdf_of_images
from everypage.export.searchable.layer import Lettering, Tag
from everypage.export.searchable.merge import Merged, Placed, merged
from everypage.export.searchable.stored import StoredWord, stored_words
from everypage.model.errors import OutputError, UsageError
from everypage.model.records import Page, Word
from everypage.sources.files import contents, opened
from everypage.sources.image.file import ImageFile
from everypage.sources.pdf.file import PdfFile
from everypage.sources.pdf.structure import embedded_files, is_signed
from everypage.sources.source import Source

Member = tuple[int, ...]


def searchable_pdf(
    source: Source, pages: list[Page], decrypt: bool, break_signature: bool
) -> bytes:
    if not isinstance(opened(source, ()), PdfFile | ImageFile):
        raise UsageError(
            "only a PDF or a picture can be made a searchable PDF; name one, or another format"
        )
    places = contents(source).places
    by_member: dict[Member, dict[int, Page]] = {}
    for page in pages:
        if not (place := places[page.number - 1]).fault:
            by_member.setdefault(place.member, {})[place.page_index] = page

    def built(member: Member, data: bytes) -> bytes:
        file, own = opened(source, member), by_member.get(member, {})
        with _editable(file, data) as pdf:
            stored = stored_words(data, file.key, own) if isinstance(file, PdfFile) else {}
            fonts: dict[str, pikepdf.Object] = {}
            changes = [
                _add_words(pdf, at, page, stored.get(at, []), fonts) for at, page in own.items()
            ]
            for position, (name, stream) in enumerate(embedded_files(pdf)):
                is_read = any(each[: len(member) + 1] == (*member, position) for each in by_member)
                if is_read and isinstance(opened(source, (*member, position)), PdfFile | ImageFile):
                    old = stream.read_bytes()
                    changes.append((new := built((*member, position), old)) != old)
                    _embed(
                        pdf,
                        name,
                        stream,
                        new,
                        isinstance(opened(source, (*member, position)), PdfFile),
                    )
            if not (any(changes) or isinstance(file, ImageFile) or (decrypt and pdf.is_encrypted)):
                return data
            return _saved(pdf, decrypt, break_signature)

    return built((), source.read())


def _editable(file: object, data: bytes) -> pikepdf.Pdf:
    if isinstance(file, ImageFile):
        return pdf_of_images(file)
    assert isinstance(file, PdfFile)
    if file.structure is None or len(file.structure.pages) != file.page_count():
        raise OutputError("the PDF is too damaged to add a text layer to; get a new copy")
    return pikepdf.open(io.BytesIO(data), password=file.key)


def _add_words(
    pdf: pikepdf.Pdf,
    index: int,
    page: Page,
    stored: list[StoredWord],
    fonts: dict[str, pikepdf.Object],
) -> bool:
    target = pdf.pages[index]
    instructions, stretches = drawing.parsed(pdf, target.obj) if stored else (None, [])
    result = merged(
        page, [Placed(w.word, [stretches[n] for n in w.stretches], True) for w in stored]
    )
    silenced = _to_silence(result, page)
    groups: dict[Tag, list[Word]] = {}
    for word, owners, is_stored in result.words:
        is_moved = not silenced.isdisjoint(owners)
        if is_moved or not is_stored:
            groups.setdefault(owners[0].tag if is_moved else None, []).append(word)
    if instructions and silenced:
        drawing.silence(pdf, instructions, silenced)
    if groups:
        Lettering(pdf, target, fonts).write(groups)
    return bool(groups)


def _to_silence(result: Merged, page: Page) -> set[drawing.Stretch]:
    """The page's other hidden text is written again with a corrected stretch, to keep its order."""
    silenced = set(result.overruled)
    for word, owners, _ in result.words if silenced else ():
        is_on_page = 0 < word.x0 < page.width and 0 < word.top < page.height
        silenced.update(each for each in owners if each.is_hidden and is_on_page)
    count = 0
    while count < (count := len(silenced)):  # a word can span several stretches
        for _, owners, _ in result.words:
            silenced.update(owners if not silenced.isdisjoint(owners) else ())
    return silenced


def _embed(pdf: pikepdf.Pdf, name: str, stream: pikepdf.Stream, data: bytes, is_pdf: bool) -> None:
    """A picture in a portfolio stays, and its searchable copy goes beside it."""
    if not is_pdf:
        if f"{name}.pdf" not in pdf.attachments:
            pdf.attachments[f"{name}.pdf"] = data
        return
    stream.write(data)
    stream.Params = pikepdf.Dictionary(
        {k: v for k, v in stream.get("/Params", {}).items() if k != "/CheckSum"}
        | {"/Size": len(data)}
    )


def _saved(pdf: pikepdf.Pdf, decrypt: bool, break_signature: bool) -> bytes:
    if is_signed(pdf) and not break_signature:
        raise OutputError(
            "the PDF is signed, and a text layer would break the signature; "
            "allow that with --break-signature"
        )
    keeps_encryption = pdf.is_encrypted and not decrypt
    pdf.save(
        saved := io.BytesIO(), encryption=keeps_encryption, deterministic_id=not pdf.is_encrypted
    )
    return saved.getvalue()
