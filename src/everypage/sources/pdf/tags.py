"""Reads what a tagged PDF's author says each piece of a page is."""

import ctypes
import re
from collections.abc import Iterator
from ctypes import c_int, c_ulong, c_void_p
from itertools import count

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everypage.model.records import Tag
from everypage.sources.pdf.calls import address, unchecked

ROLES = {
    "P": "paragraph", "TOCI": "paragraph", "LI": "item", "TD": "table", "TH": "table",
    "Caption": "caption", "Formula": "formula", "Figure": "figure", "Note": "footnote",
    "FENote": "footnote", "Footnote": "footnote", "Title": "heading",
}  # fmt: skip
HEADING = re.compile(r"H([1-9]?)")
WHOLE = ("table", "heading", "caption", "formula", "figure", "footnote")  # whatever they hold
DEEPEST = 64  # elements within elements
_children = unchecked(raw.FPDF_StructElement_CountChildren, c_int, c_void_p)
_child = unchecked(raw.FPDF_StructElement_GetChildAtIndex, c_void_p, c_void_p, c_int)
_content = unchecked(raw.FPDF_StructElement_GetChildMarkedContentID, c_int, c_void_p, c_int)
_type = unchecked(raw.FPDF_StructElement_GetType, c_ulong, c_void_p, c_void_p, c_ulong)


def tags_by_content(page: pdfium.PdfPage) -> dict[int, Tag]:
    """Return the tag for each of the page's marked-content numbers."""
    if not (tree := raw.FPDF_StructTree_GetForPage(page)):
        return {}
    found: dict[int, Tag] = {}
    numbers = count(1)
    for at in range(raw.FPDF_StructTree_CountChildren(tree)):
        if element := raw.FPDF_StructTree_GetChildAtIndex(tree, at):
            _walk(address(element), Tag("", 0), numbers, found, 0)
    raw.FPDF_StructTree_Close(tree)
    return found


def _walk(
    element: int, tag: Tag, numbers: Iterator[int], found: dict[int, Tag], depth: int
) -> None:
    name = _name(element)
    heading = HEADING.fullmatch(name)
    role = "heading" if heading else ROLES.get(name)
    if name == "Table":
        tag = Tag("", 0, table=next(numbers))
    elif role and tag.role not in WHOLE and not (name == "P" and _is_bare_item(tag, found)):
        level = int(heading[1] or 0) if heading else 0
        tag = Tag(role, next(numbers), level, tag.table, name == "TH")
    for at in range(_children(element)):
        if (child := _child(element, at)) and depth < DEEPEST:
            _walk(child, tag, numbers, found, depth + 1)
        elif tag.role and (mark := _content(element, at)) >= 0:
            found[mark] = tag


def _is_bare_item(tag: Tag, found: dict[int, Tag]) -> bool:
    """An item's first paragraph is the item itself: at most its label has been seen."""
    return tag.role == "item" and sum(each is tag for each in found.values()) < 3


def _name(element: int) -> str:
    buffer = ctypes.create_string_buffer(64)
    size = _type(element, buffer, len(buffer))
    return buffer.raw[: max(0, size - 2)].decode("utf-16-le", "replace").rstrip("\0")
