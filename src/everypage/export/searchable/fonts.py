"""Fonts whose Unicode maps say what we want them to."""

from collections.abc import Mapping

import pikepdf
from pikepdf import Dictionary, Name, Object

from everypage.sources.pdf.structure import entry, listed

PROGRAMS = ("/FontFile", "/FontFile2", "/FontFile3")


def courier(pdf: pikepdf.Pdf, letters: Mapping[bytes, str]) -> Object:
    font = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type1,
        BaseFont=Name.Courier,
        Encoding=Name.WinAnsiEncoding,
        ToUnicode=_unicode_map(pdf, letters, 1),
    )
    return pdf.make_indirect(font)


def silent_copy(
    pdf: pikepdf.Pdf, font: Object | None, texts: list[bytes], is_hidden: bool
) -> Object | None:
    """Return a font that draws `texts` alike and reads them as spaces, if there can be one."""
    if not isinstance(font, Dictionary):
        return None
    parts = listed(font.get("/DescendantFonts"))
    is_embedded = any(
        entry(p, "/FontDescriptor", key) is not None for p in parts for key in PROGRAMS
    )
    if parts and not (is_embedded or is_hidden):  # viewers choose its glyphs by its Unicode map
        return None
    width = 2 if parts else 1
    codes = {text[at : at + width] for text in texts for at in range(0, len(text), width)}
    copy = Dictionary(dict(font.items()))
    copy.ToUnicode = _unicode_map(pdf, dict.fromkeys(sorted(codes), " "), width)
    return pdf.make_indirect(copy)


def _unicode_map(pdf: pikepdf.Pdf, letters: Mapping[bytes, str], width: int) -> Object:
    entries = "".join(
        f"1 beginbfchar <{code.hex()}> <{letter.encode('utf-16-be', 'replace').hex()}> endbfchar\n"
        for code, letter in letters.items()
    )
    text = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Everypage def\n"
        f"/CMapType 2 def 1 begincodespacerange <{'00' * width}> <{'ff' * width}> "
        f"endcodespacerange\n{entries}endcmap CMapName currentdict /CMap defineresource pop end end"
    )
    return pdf.make_stream(text.encode())
