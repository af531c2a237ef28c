"""Opens the parts of a Word, Excel or PowerPoint file, and reads their XML."""

import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import BinaryIO
from urllib.parse import unquote

from lxml import etree

from everypage.model.wording import followed
from everypage.sources.source import Member

Element = etree._Element
_PARSER = etree.XMLParser(
    resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
)
HOLDING = ("package", "oleObject", "aFChunk")  # the relationships of whole files within a file


@dataclass(frozen=True)
class Part:
    archive: zipfile.ZipFile
    name: str

    @property
    def blob(self) -> bytes:
        return self.archive.read(self.name)

    @cached_property
    def relations(self) -> dict[str | None, Element]:
        folder, own = posixpath.split(self.name)
        listing = _part(self.archive, f"{folder}/_rels/{own}.rels")
        return {each.get("Id"): each for each in xml(listing)} if listing else {}


def _part(archive: zipfile.ZipFile, path: str) -> Part | None:
    """Office opens a file that names a part which it lacks, and ignores a name's case."""
    name = posixpath.normpath("/" + path.replace("\\", "/").lstrip("/"))[1:]
    if name not in archive.NameToInfo:
        name = next(
            (n for n in archive.NameToInfo if unquote(n).lower() == unquote(name).lower()), ""
        )
    return Part(archive, name) if name else None


def main_part(file: BinaryIO) -> Part:
    return next(related(Part(zipfile.ZipFile(file), ""), "officeDocument"))


def related(part: Part, kind: str) -> Iterator[Part]:
    """Yield the parts within the file that have this relationship to a part."""
    names = (
        name for name, each in part.relations.items() if each.get("Type", "").endswith("/" + kind)
    )
    return filter(None, map(partial(target, part), names))


def target(part: Part, name: str | None) -> Part | None:
    if (relation := part.relations.get(name)) is None or relation.get("TargetMode") == "External":
        return None
    return _part(
        part.archive, posixpath.join(posixpath.dirname(part.name), relation.get("Target", ""))
    )


def address(part: Part, name: str | None) -> str | None:
    return followed(attribute(part.relations.get(name), "Target") or "")


def embedded(part: Part) -> list[Member]:
    inner = ((each.name, each.blob) for kind in HOLDING for each in related(part, kind))
    return [
        Member(posixpath.basename(name), partial(bytes, data), len(data)) for name, data in inner
    ]


def xml(part: Part) -> Element:
    """Return a part's tree without fallback copies, or namespaces, which vary by version."""
    root = etree.fromstring(part.blob, _PARSER)
    for choices in list(root.iter("{*}AlternateContent")):
        for spare in choices[1:]:
            choices.remove(spare)
    for element in root.iter():
        element.tag = str(element.tag).rpartition("}")[2]
    return root


def attribute(element: Element | None, name: str = "val") -> str | None:
    """Return an attribute, in whichever namespace it has; one that has a namespace comes first."""
    if element is None:
        return None
    return next(
        (value for key, value in element.items() if key.endswith("}" + name)), element.get(name)
    )


def number(element: Element | None, name: str = "val", default: int = 0) -> int:
    text = attribute(element, name) or ""
    return int(text) if text.lstrip("-").isdecimal() else default


def is_on(element: Element | None, name: str = "val", default: str = "1") -> bool:
    return element is not None and (attribute(element, name) or default) not in (
        "0",
        "false",
        "off",
        "none",
    )
