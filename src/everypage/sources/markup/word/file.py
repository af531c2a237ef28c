"""Maps a Word file to pages, which end at the breaks that it stores."""

from collections.abc import Iterator
from typing import BinaryIO

from everypage.model.records import BlockKind
from everypage.model.wording import MARKER
from everypage.sources.markup.counting import counted_as
from everypage.sources.markup.drawings import add_graphics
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
from everypage.sources.markup.runs import PLAIN, Run, Style, word_of
from everypage.sources.markup.word.forms import drawing_of, places_of
from everypage.sources.markup.word.inline import Inline
from everypage.sources.markup.word.numbering import Numbering
from everypage.sources.markup.word.styles import Styles
from everypage.sources.markup.word.titles import Titles

NOTES = {"footnote": "footnotes", "endnote": "endnotes", "comment": "comments"}
STYLE_KINDS: dict[str, BlockKind] = {
    "caption": "caption",
    "source code": "code",
    "html preformatted": "code",
}
WIDEST_SPAN = 63  # Word's own limit on a table's columns


def word_file(file: BinaryIO) -> Leaves:
    return _Reader(main_part(file)).read()


def _children(holder: Element, *tags: str) -> Iterator[Element]:
    """Yield the nearest elements with these tags, through content controls and other wrappers."""
    for child in holder:
        yield from [child] if child.tag in tags else _children(child, *tags)


class _Reader:
    def __init__(self, document: Part) -> None:
        self._document, self._leaves, self._styles = document, Leaves(), Styles(document)
        self._numbering, self._titles = Numbering(document, self._styles), Titles()
        self._notes = {
            (kind, attribute(note, "id")): (note, part)
            for kind, name in NOTES.items()
            for part in related(document, name)
            for note in xml(part).iter(kind)
        }
        self._counts = dict.fromkeys(NOTES, 0)
        self._seen_margins: set[Part] = set()
        self._drawings: list[tuple[Element, Inline]] = []  # that wait for their paragraph's end

    def read(self) -> Leaves:
        body, inline = xml(self._document), Inline(self._document, self._styles)
        sections = iter(
            [
                each
                for each in body.iter("sectPr")
                if next(each.iterancestors("sectPrChange"), None) is None
            ]
        )
        self._add_margins(next(sections, None))
        for block in _children(body, "p", "tbl"):
            self._add_block(block, inline)
            if (
                block.find("pPr/sectPr") is not None
                and (section := next(sections, None)) is not None
            ):
                if attribute(section.find("type")) not in ("continuous", "nextColumn"):
                    self._turn()
                self._add_margins(section)
        self._leaves.held += embedded(self._document)
        return self._leaves.finish()

    def _turn(self) -> None:
        """Word stores its own break beside the author's, and the two are one."""
        if not self._leaves.is_fresh:
            self._leaves.turn()

    def _add_margins(self, section: Element | None) -> None:
        """A header or footer is given once, on the first page of the section that has it."""
        for mark in (
            () if section is None else section.iterchildren("headerReference", "footerReference")
        ):
            if (
                part := target(self._document, attribute(mark, "id"))
            ) and part not in self._seen_margins:
                self._seen_margins.add(part)
                runs = self._flat(xml(part), Inline(part, self._styles))
                if mark.tag == "headerReference":
                    self._leaves.add("header", self._leaves.shown(runs))
                else:
                    self._leaves.note("footer", runs)
                self._drawings, pictures = [], self._drawings
                for drawing, inline in pictures:
                    add_graphics(drawing, inline.part, self._leaves)

    def _add_block(self, block: Element, inline: Inline) -> None:
        if block.tag == "tbl":
            self._add_table(block, inline)
        else:
            self._add_paragraph(block, inline)
        self._add_drawings()

    def _add_paragraph(self, paragraph: Element, inline: Inline) -> None:
        style, settings = self._styles.of_paragraph(paragraph)
        if is_on(settings.get("pageBreakBefore")):
            self._turn()
        label, depth = self._label(paragraph) or ("", -1)
        parts: list[list[Run]] = [[]]
        breaks, name, has_begun = list[Element](), self._styles.name_of(style), False
        for thing in inline.of(paragraph, style, PLAIN):
            if not isinstance(thing, tuple) and thing.tag in ("br", "lastRenderedPageBreak"):
                parts.append([])
                breaks.append(thing)
            else:
                parts[-1].append(thing if isinstance(thing, tuple) else self._marked(thing, inline))
        for runs, ending in zip(parts, [*breaks, None], strict=True):
            lines = self._leaves.shown(runs)
            if has_begun and (block := self._leaves.add("paragraph", lines)):
                block.continues = True
            elif lines and not has_begun:
                level, has_begun = self._titles.level_of(name, settings, lines, label), True
                lines[0][:0] = [
                    word_of(each)._replace(
                        struck=all(w.struck for w in lines[0]), size=lines[0][0].size
                    )
                    for each in label.split()
                ]
                is_item = label or (len(lines[0]) > 1 and MARKER.fullmatch(lines[0][0].text))
                kind = (
                    "heading"
                    if level
                    else "item"
                    if is_item
                    else STYLE_KINDS.get(name, "paragraph")
                )
                self._leaves.add(kind, lines, level or max(depth, 0))
            if ending is not None:
                self._add_drawings()
                if ending.tag == "br" or not self._leaves.is_fresh:
                    self._leaves.turn()

    def _label(self, paragraph: Element) -> tuple[str, int] | None:
        """A paragraph that a tracked change deletes is not counted."""
        is_gone = any(
            paragraph.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom")
        )
        return (
            None if is_gone else self._numbering.next_label(*self._styles.of_paragraph(paragraph))
        )

    def _marked(self, mark: Element, inline: Inline) -> Run:
        """Set aside what a mark stands for, and return what shows in its place."""
        kind = str(mark.tag).removesuffix("Reference")
        if kind in ("drawing", "pict", "object"):
            self._drawings.append((mark, inline))
        elif found := self._notes.pop((kind, attribute(mark, "id")), None):
            runs = self._flat(found[0], Inline(found[1], self._styles))
            if kind == "comment":
                self._leaves.note(
                    "comment", runs, f"{attribute(found[0], 'author') or 'Anonymous'}:"
                )
                return "", PLAIN
            if attribute(mark, "customMarkFollows"):
                self._leaves.note("footnote", runs)
                return "", PLAIN
            self._counts[kind] += 1
            sign = (
                counted_as(self._counts[kind], "1" if kind == "footnote" else "i"),
                Style(rise=1),
            )
            self._leaves.note("footnote", [sign, (" ", PLAIN), *runs])
            return sign
        return "", PLAIN

    def _flat(self, holder: Element, inline: Inline, given: Style = PLAIN) -> list[Run]:
        """Return the text of a cell, a note or the like, with a line for each paragraph."""
        runs: list[Run] = []
        for paragraph in _children(holder, "p"):
            label = self._label(paragraph)
            own: list[Run] = []
            for thing in inline.of(paragraph, self._styles.of_paragraph(paragraph)[0], given):
                if not isinstance(thing, tuple):
                    for box in _children(thing, "txbxContent"):
                        own += [("\n", PLAIN), *self._flat(box, inline, given)]
                        box.clear()
                own.append(thing if isinstance(thing, tuple) else self._marked(thing, inline))
            is_counted = label and any(map(str.isalnum, label[0]))  # as a table's rows often are
            if is_counted or any(text.strip() for text, _ in own):
                runs += [(label[0] + " " if label else "", given), *own, ("\n", PLAIN)]
        return runs

    def _add_drawings(self) -> None:
        while self._drawings:
            (drawing, inline), waiting = self._drawings[0], self._drawings[1:]
            self._drawings, boxes = [], list(_children(drawing, "txbxContent"))
            if places := places_of(boxes):
                texts = [self._leaves.shown(self._flat(box, inline)) for box in boxes]
                self._leaves.insert(drawing_of(drawing, places, texts))
            else:
                for block in (block for box in boxes for block in _children(box, "p", "tbl")):
                    self._add_block(block, inline)
            for box in boxes:
                box.clear()
            for art in drawing.iter("textpath"):  # a watermark, or other lettering
                self._leaves.add_text("paragraph", art.get("string", ""))
            add_graphics(drawing, inline.part, self._leaves)
            self._drawings += waiting

    def _add_table(self, table: Element, inline: Inline) -> None:
        rows = list(_children(table, "tr"))
        if all(len(list(_children(row, "tc"))) == 1 for row in rows):  # a frame around text
            for block in _children(table, "p", "tbl"):
                self._add_block(block, inline)
            return
        heads = max(1, sum(is_on(row.find("trPr/tblHeader")) for row in rows))
        entries, above, continues = list[Entry](), dict[int, int](), False
        for at, row in enumerate(rows):
            if entries and row.find(".//lastRenderedPageBreak") is not None:
                self._leaves.add_table(entries, heads, continues)
                self._add_drawings()
                self._turn()
                entries, above, continues = [], {}, True
            elif row.find(".//lastRenderedPageBreak") is not None:
                self._turn()
            given, column = (
                Style(struck=row.find("trPr/del") is not None),
                number(row.find("trPr/gridBefore")),
            )
            for cell in _children(row, "tc"):
                across = min(max(number(cell.find("tcPr/gridSpan")), 1), WIDEST_SPAN)
                lines, merging = (
                    self._leaves.shown(self._flat(cell, inline, given)),
                    cell.find("tcPr/vMerge"),
                )
                if merging is not None and attribute(merging) != "restart" and column in above:
                    top = entries[above[column]]
                    entries[above[column]] = top._replace(
                        row_span=at + 1 - top.row, lines=top.lines + lines
                    )
                else:
                    above = {
                        col: n
                        for col, n in above.items()
                        if not (column < col + entries[n].col_span and col < column + across)
                    }
                    above[column] = len(entries)
                    entries.append(Entry(at, column, 1, across, lines))
                column += across
        self._leaves.add_table(entries, heads, continues)
