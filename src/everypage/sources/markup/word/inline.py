"""Reads what lies within a Word paragraph: text, fields, changes, and marks of other things."""

import re
from collections.abc import Iterator

from everypage.model.wording import followed
from everypage.sources.markup.package import Element, Part, address, attribute, is_on, number
from everypage.sources.markup.runs import NOMINAL_POINTS, Run, Style
from everypage.sources.markup.word.styles import Styles
from everypage.sources.pdf.symbols import is_pictorial, symbol_meant

SIGNS = {"tab": " ", "ptab": " ", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
ELSEWHERE = (
    "drawing",
    "pict",
    "object",
    "footnoteReference",
    "endnoteReference",
    "commentReference",
    "lastRenderedPageBreak",
)
LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"?([^"\s]+)')
RISES = {"superscript": 1, "subscript": -1}
FORMULA_PARTS = {"num": ("(", ")/"), "den": ("(", ")"), "rad": ("√(", ")"), "d": ("(", ")")}


class Inline:
    """Fields can run over several paragraphs, so one of these reads a whole part."""

    def __init__(self, part: Part, styles: Styles) -> None:
        self.part, self._styles = part, styles
        self._fields: list[
            tuple[str, bool]
        ] = []  # the open ones' codes, and if their results began

    def of(self, holder: Element, style: str | None, given: Style) -> Iterator[Run | Element]:
        """Yield runs and, as they stand, page breaks and marks of what lies elsewhere."""
        for child in holder:
            match child.tag:
                case "r":
                    yield from self._run(child, style, self._style(child, style, given))
                case "pPr" | "sdtPr" | "sdtEndPr":
                    pass
                case tag if tag in FORMULA_PARTS:
                    before, after = FORMULA_PARTS[str(tag)]
                    yield from ((before, given), *self.of(child, style, given), (after, given))
                case "chr":  # a formula's sum or integral
                    yield attribute(child) or "", given
                case _:
                    yield from self.of(child, style, self._within(child, given))

    def _within(self, holder: Element, given: Style) -> Style:
        match holder.tag:
            case "del" | "moveFrom":
                return given._replace(struck=True)
            case "ins" | "moveTo":
                return given._replace(is_inserted=True)
            case "sup" | "sub":
                return given._replace(rise=1 if holder.tag == "sup" else -1)
            case "hyperlink" if link := address(self.part, attribute(holder, "id")):
                anchor = attribute(holder, "anchor")
                return given._replace(link=followed(f"{link}#{anchor}") if anchor else link)
            case "fldSimple":
                return given._replace(link=_link_in(attribute(holder, "instr") or ""))
        return given

    def _style(self, run: Element, paragraph_style: str | None, given: Style) -> Style:
        look = self._styles.of_run(run, paragraph_style).get
        return Style(
            is_on(look("b")),
            is_on(look("i")),
            given.struck or is_on(look("strike")) or is_on(look("dstrike")),
            given.link or next(filter(None, (_link_in(code) for code, _ in self._fields)), None),
            number(look("sz")) / 2 or NOMINAL_POINTS,
            given.rise or RISES.get(attribute(look("vertAlign")) or "", 0),
            given.is_inserted,
            is_on(look("vanish")),
        )

    def _run(
        self, run: Element, paragraph_style: str | None, style: Style
    ) -> Iterator[Run | Element]:
        for child in run:
            tag = str(child.tag)
            if tag == "fldChar":
                yield from self._field_mark(child, style)
            elif tag in ("instrText", "delInstrText") and self._fields:
                self._fields[-1] = (self._fields[-1][0] + (child.text or ""), self._fields[-1][1])
            elif not all(has_result for _, has_result in self._fields):
                continue
            elif tag in ("t", "delText"):
                yield self._spelled(child.text or "", run, paragraph_style), style
            elif tag == "sym":
                yield (
                    symbol_meant(
                        attribute(child, "font") or "",
                        chr(int(attribute(child, "char") or "20", 16)),
                    ),
                    style,
                )
            elif tag in ELSEWHERE or (tag == "br" and attribute(child, "type") == "page"):
                yield child
            elif tag in SIGNS:
                yield SIGNS[tag], style
            elif tag in ("AlternateContent", "Choice", "ruby", "rubyBase", "r"):
                yield from self._run(child, paragraph_style, style)

    def _spelled(self, text: str, run: Element, paragraph_style: str | None) -> str:
        look = self._styles.of_run(run, paragraph_style)
        font = attribute(look.get("rFonts"), "ascii") or ""
        if is_pictorial(font) or not text.isascii():
            text = "".join(c if c.isspace() else symbol_meant(font, c) for c in text)
        return text.upper() if is_on(look.get("caps")) else text

    def _field_mark(self, mark: Element, style: Style) -> Iterator[Run]:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._fields.append(("", False))
        elif self._fields and kind == "separate":
            self._fields[-1] = (self._fields[-1][0], True)
        elif self._fields:
            self._fields.pop()
        if (box := mark.find("ffData/checkBox")) is not None:
            state = box.find("checked") if box.find("checked") is not None else box.find("default")
            yield " ☒ " if is_on(state) else " ☐ ", style
        elif choices := mark.findall("ffData/ddList/listEntry"):
            chosen = number(
                mark.find("ffData/ddList/result"),
                default=number(mark.find("ffData/ddList/default")),
            )
            yield attribute(choices[chosen % len(choices)]) or "", style


def _link_in(code: str) -> str | None:
    return followed(found[1]) if (found := LINK_FIELD.match(code)) else None
