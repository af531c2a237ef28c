"""Maps a PowerPoint file to pages, one for each slide."""

from collections.abc import Iterator
from typing import BinaryIO

from everypage.sources.markup.counting import counted_as
from everypage.sources.markup.drawings import add_graphics, runs_in, text_in
from everypage.sources.markup.leaves import Entry, Leaves
from everypage.sources.markup.package import (
    Element,
    Part,
    attribute,
    embedded,
    is_on,
    main_part,
    number,
    related,
    target,
    xml,
)
from everypage.sources.markup.runs import PLAIN, word_of

SHAPES = ("sp", "pic", "graphicFrame", "grpSp", "cxnSp")
TITLES, MARGINS = ("title", "ctrTitle"), ("ftr", "sldNum", "dt", "hdr")
FORMS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
ENDINGS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
BULLETS = ("buNone", "buChar", "buAutoNum", "buBlip")
SAME_ROW_EMUS = 250_000  # a quarter of an inch


def slides_file(file: BinaryIO) -> Leaves:
    deck, leaves = main_part(file), Leaves()
    seen: set[Part] = set()
    for at, part in enumerate(
        filter(
            None,
            (target(deck, attribute(each, "id")) for each in xml(deck).iterfind("sldIdLst/sldId")),
        )
    ):
        if at:
            leaves.turn()
        _Slide(part, leaves).add(seen)
    return leaves.finish()


def _shapes(holder: Element) -> Iterator[Element]:
    for child in holder:
        yield from [child] if child.tag in SHAPES else _shapes(child)


def _placeholder(shape: Element) -> Element | None:
    return shape.find("*/nvPr/ph")


def _role(shape: Element) -> str:
    return "" if (place := _placeholder(shape)) is None else place.get("type", "body")


class _Slide:
    def __init__(self, part: Part, leaves: Leaves) -> None:
        self._part, self._leaves, self._root = part, leaves, xml(part)
        layouts = list(related(part, "slideLayout"))
        self._behind = {
            each: xml(each)
            for each in [*layouts, *(m for one in layouts for m in related(one, "slideMaster"))]
        }

    def add(self, seen: set[Part]) -> None:
        """`seen` are the layouts and masters whose own text an earlier slide has given."""
        leaves, part = self._leaves, self._part
        if not is_on(self._root, "show"):
            leaves.note("comment", [("This slide is hidden.", PLAIN)])
        self._add_shapes(self._root)
        for background in self._root.iterfind("cSld/bg"):
            add_graphics(background, part, leaves)
        for behind, root in (each for each in self._behind.items() if each[0] not in seen):
            seen.add(behind)
            for shape in (each for each in root.iter("sp") if not _role(each)):
                leaves.note("footer", text_in(shape, behind))
        for notes in related(part, "notesSlide"):
            for shape in (each for each in xml(notes).iter("sp") if _role(each) in ("body", "")):
                leaves.note("comment", text_in(shape, notes), "Speaker notes:")
        for comments in related(part, "comments"):
            for comment in xml(comments).iter("cm"):
                leaves.note(
                    "comment", [(comment.findtext("text", ""), PLAIN), *text_in(comment, comments)]
                )
        leaves.held += embedded(part)

    def _lineage(self, shape: Element) -> list[Element]:
        """Return a shape, and the placeholders of the layout and the master that it fills."""
        found, own = [shape], _placeholder(shape)
        for root in () if own is None else self._behind.values():
            key = "idx" if root.tag == "sldLayout" and attribute(own, "idx") else "type"
            wanted = _placeholder(found[-1])
            places = ((each, _placeholder(each)) for each in root.iter("sp"))
            found += [
                s
                for s, p in places
                if p is not None and attribute(p, key) == attribute(wanted, key)
            ][:1]
        return found

    def _add_shapes(self, holder: Element) -> None:
        def order(shape: Element) -> tuple[bool, bool, int, int]:
            corner = next(
                (c for each in self._lineage(shape) if (c := each.find(".//off")) is not None), None
            )
            return (
                _role(shape) not in TITLES,
                _role(shape) in MARGINS,
                round(number(corner, "y") / SAME_ROW_EMUS),
                number(corner, "x"),
            )

        for shape in sorted(_shapes(holder), key=order):
            if is_on(shape.find("*/cNvPr"), "hidden", "0"):
                self._leaves.note("comment", text_in(shape, self._part), "Hidden text:")
            elif shape.tag == "grpSp":
                self._add_shapes(shape)
            else:
                for table in shape.iter("tbl"):
                    self._add_table(table)
                for body in shape.iterchildren("txBody"):
                    self._add_text(shape, body)
                add_graphics(shape, self._part, self._leaves)

    def _add_text(self, shape: Element, body: Element) -> None:
        leaves, role = self._leaves, _role(shape)
        if role in TITLES + MARGINS:
            leaves.add(
                "heading" if role in TITLES else "footer",
                leaves.shown(text_in(body, self._part)),
                role in TITLES,
            )
            return
        counts: dict[int, int] = {}
        for paragraph in body.iter("p"):
            if not (lines := leaves.shown(list(runs_in(paragraph, self._part)))):
                continue
            depth, label = number(paragraph.find("pPr"), "lvl"), ""
            bullet = self._bullet(shape, paragraph, depth)
            is_counted = bullet is not None and bullet.tag == "buAutoNum"
            counts = {at: count for at, count in counts.items() if at < depth + is_counted}
            if bullet is not None and is_counted:
                counts[depth], kind = (
                    counts.get(depth, number(bullet, "startAt", 1) - 1) + 1,
                    bullet.get("type", ""),
                )
                ending = next((form for name, form in ENDINGS.items() if kind.endswith(name)), "{}")
                label = ending.format(counted_as(counts[depth], FORMS.get(kind[:7], "1")))
            elif bullet is not None and bullet.tag != "buNone":
                label = "•"
            lines[0][:0] = map(word_of, label.split())
            leaves.add("item" if label else "paragraph", lines, depth if label else 0)

    def _bullet(self, shape: Element, paragraph: Element, depth: int) -> Element | None:
        level = f"lvl{depth + 1}pPr"
        holders = [
            paragraph.find("pPr"),
            *(each.find(f"txBody/lstStyle/{level}") for each in self._lineage(shape)),
        ]
        if _placeholder(shape) is not None:
            holders += [root.find(f"txStyles/bodyStyle/{level}") for root in self._behind.values()]
        return next(
            (
                each
                for holder in holders
                if holder is not None
                for each in holder.iterchildren(*BULLETS)
            ),
            None,
        )

    def _add_table(self, table: Element) -> None:
        entries = [
            Entry(
                row,
                column,
                number(cell, "rowSpan", 1),
                number(cell, "gridSpan", 1),
                self._leaves.shown(text_in(cell, self._part)),
            )
            for row, cells in enumerate(table.iter("tr"))
            for column, cell in enumerate(cells.iter("tc"))
            if not (is_on(cell, "hMerge", "0") or is_on(cell, "vMerge", "0"))
        ]
        self._leaves.add_table(entries, is_on(table.find("tblPr"), "firstRow", "0"))
