"""Maps HTML to blocks. Nothing that it refers to is fetched, and no script is run."""

import base64
import binascii
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from urllib.parse import urljoin

from lxml import etree

from everypage.model.records import BlockKind
from everypage.model.wording import followed
from everypage.sources.markup.counting import counted_as
from everypage.sources.markup.leaves import Entry, Leaves
from everypage.sources.markup.runs import PLAIN, Run, Style
from everypage.sources.metadata import metadata_of

Element = etree._Element
Pictures = Callable[[str], bytes | None]  # gives one that came with the page, by its address
UNSHOWN = ("head", "script", "style", "template", "datalist", "title", "desc", "annotation")
BLOCKS = """address article aside blockquote body center dd details dialog div dl dt fieldset figure
footer form header hr legend main nav p section summary td th tr table""".split()  # noqa: SIM905
KINDS: dict[str, BlockKind] = {"caption": "caption", "figcaption": "caption"}
LOOKS = {
    "bold": (("b", "strong"), r"font-weight\s*:\s*(bold|[6-9]00)"),
    "italic": (("i", "em", "cite"), r"font-style\s*:\s*italic"),
    "struck": (("s", "del", "strike"), r"text-decoration[\w-]*\s*:[^;]*line-through"),
    "is_hidden": (
        (),
        r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(px|pt)?\s*(;|$|!)",
    ),
    "is_inserted": (("ins",), "$^"),
}
CLASS_RULE = re.compile(r"(?:^|(?<=[},]))\s*\w*\.([\w-]+)\s*(?=(?:,[^{}]*)?\{([^{}]*)\})")
PARTS_CHILDREN = re.compile(r"display\s*:\s*(inline-)?(flex|grid)")
STANDS_APART = re.compile(r"display\s*:\s*(block|flex|grid|table)|float\s*:\s*[lr]")
FRAMING_WORDS = 200  # a page with fewer is only a frame around what it embeds
FRAMED = "This page mostly shows another, which was not saved with it. Print it to a PDF."
SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")
WIDEST_SPAN, SMALLEST_FIGURE_PIXELS = 1000, 96
EMPTY = "This page has no text of its own; a script draws it. Print it to a PDF from a browser."
TOO_DEEP = (
    "The page's markup is damaged, so some of it may be missing. Print it to a PDF from a browser."
)


def add_html(text: str, leaves: Leaves, pictures: Pictures = lambda _: None) -> None:
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    # A browser shows what stands after the closing tags too.
    root = etree.fromstring(
        re.sub(r"(?i)</(body|html)\s*>", "", text).encode(errors="replace") + b" <p>", parser
    )
    saved = SAVED_FROM.search(text[:2000])
    base = next((each.get("href", "") for each in root.iter("base")), saved[1] if saved else "")
    authors = (each.get("content") for each in root.iter("meta") if each.get("name") == "author")
    leaves.metadata = metadata_of(root.findtext("head/title"), next(authors, None))
    _Page(root, leaves, pictures, base).add()
    if parser.error_log.filter_from_fatals():
        leaves.hold("damaged", TOO_DEEP)
    elif leaves.is_fresh and root.find(".//script") is not None:
        leaves.hold("not-stored", EMPTY)


def _whole(element: Element, name: str, default: int) -> int:
    return int(found[0]) if (found := re.match(r"-?\d{1,9}", element.get(name, ""))) else default


class _Page:
    def __init__(self, root: Element, leaves: Leaves, pictures: Pictures, base: str) -> None:
        self._root, self._leaves, self._pictures, self._base = root, leaves, pictures, base
        sheets = (
            re.sub(r"@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}|/\*.*?\*/", "", each.text or "")
            for each in root.iter("style")
        )
        self._classes = dict(rule for sheet in sheets for rule in CLASS_RULE.findall(sheet))
        self._runs: list[Run] = []
        self._images: list[Element] = []
        self._kind: tuple[BlockKind, int] = ("paragraph", 0)
        self._label, self._quoting = "", 0  # an item's number; and the depth of quoted mail
        self._lists: list[tuple[Iterator[int], str]] = []  # the open ones' counters and forms
        self._is_flat = False  # within a cell or a heading, where a block is only a line

    def add(self) -> None:
        self._add(self._root, PLAIN)
        self._end_block()

    def _end_block(self) -> None:
        if self._is_flat:
            self._runs.append(("\n", PLAIN))
            return
        runs, self._runs = self._runs, []
        if self._quoting and any(text.strip() for text, _ in runs):
            runs.insert(0, (">" * self._quoting + " ", PLAIN))
        if self._leaves.add(self._kind[0], self._leaves.shown(runs), self._kind[1]):
            self._kind = ("paragraph", 0)
        images, self._images = self._images, []
        for image in images:
            self._add_image(image)

    def _add_image(self, image: Element) -> None:
        source, sides = (
            image.get("src", ""),
            [_whole(image, side, SMALLEST_FIGURE_PIXELS) for side in ("width", "height")],
        )
        try:
            data = (
                base64.b64decode(source.partition(";base64,")[2])
                if source.startswith("data:")
                else self._pictures(source)
            )
        except binascii.Error, ValueError:
            data = b"damaged"
        if data and b"<svg" not in data[:2000]:
            self._leaves.insert(data)
        elif min(sides) >= SMALLEST_FIGURE_PIXELS or image.get("alt"):
            self._leaves.add_figure(image.get("alt", ""))

    def _add_frame(self, frame: Element) -> None:
        sides = (_whole(frame, side, SMALLEST_FIGURE_PIXELS) for side in ("width", "height"))
        if min(sides) >= SMALLEST_FIGURE_PIXELS and (source := frame.get("src")):
            self._end_block()
            self._leaves.add_figure(f"Embedded, not read: {source[:200]}")
            if sum(len(each.split()) for each in self._root.itertext()) < FRAMING_WORDS:
                self._leaves.hold("not-stored", FRAMED)

    def _rules(self, element: Element) -> str:
        return element.get("style", "") + "".join(
            ";" + self._classes.get(name, "") for name in element.get("class", "").split()
        )

    def _style(self, element: Element, given: Style) -> Style:
        rules = self._rules(element)
        looks = {
            look: True
            for look, (tags, rule) in LOOKS.items()
            if element.tag in tags or (rules and re.search(rule, rules, re.IGNORECASE))
        }
        style = given._replace(**looks) if looks else given  # type: ignore[arg-type]
        if element.get("hidden") is not None:
            style = style._replace(is_hidden=True)
        if element.tag == "a" and (address := element.get("href")):
            with suppress(ValueError):
                style = style._replace(link=followed(urljoin(self._base, address.strip())))
        return (
            style._replace(rise=1 if element.tag == "sup" else -1)
            if element.tag in ("sup", "sub")
            else style
        )

    def _text(self, text: str | None, style: Style) -> None:
        if text and self._label and text.strip() and not style.is_hidden:
            self._runs.append(
                (self._label + " ", style._replace(bold=False, italic=False, link=None, rise=0))
            )
            self._label = ""
        if text:
            self._runs.append((text.replace("\n", " "), style))

    def _add_children(self, element: Element, style: Style) -> None:
        self._text(element.text, style)
        is_row = len(element) and PARTS_CHILDREN.search(self._rules(element))
        for child in element:
            gap = " " * bool(is_row or STANDS_APART.search(self._rules(child)))
            self._text(gap, style)
            self._add(child, style)
            self._text(gap + (child.tail or ""), style)

    def _add(self, element: Element, given: Style) -> None:
        tag, style = str(element.tag), self._style(element, given)
        if tag in UNSHOWN:
            return
        if tag == "br":
            self._runs.append(("\n", style))
        elif tag == "img":
            self._images += [element] * (not style.is_hidden)
        elif tag in ("iframe", "frame", "embed") and not style.is_hidden:
            self._add_frame(element)
        elif tag in ("input", "select"):
            self._text(f" {_field_value(element)} ", style)
        elif style.is_hidden or tag in ("option", "button", "text"):
            self._add_children(element, style)
            self._text(" ", style)
        elif tag == "table" and not self._is_flat and _holds_data(element):
            self._add_table(element, style)
        elif tag == "pre" and not self._is_flat:
            self._add_code(element)
        elif tag in ("ul", "ol", "menu"):
            self._end_block()
            step, start = (
                (-1, len(element.findall("li"))) if element.get("reversed") is not None else (1, 1)
            )
            self._lists.append((count(_whole(element, "start", start), step), _list_form(element)))
            self._add_children(element, style)
            self._lists.pop()
            self._end_block()
        elif tag in BLOCKS or tag in KINDS or tag in ("li", "pre") or re.fullmatch("h[1-6]", tag):
            self._add_block(element, tag, style)
        else:
            self._add_children(element, style)

    def _add_block(self, element: Element, tag: str, style: Style) -> None:
        self._end_block()
        was_flat, is_heading = self._is_flat, tag[1:].isdigit()
        if tag == "li":
            counter, form = self._lists[-1] if self._lists else (count(1), "")
            if element.get("value") and self._lists:
                self._lists[-1] = (counter := count(_whole(element, "value", 1)), form)
            self._label = f"{counted_as(next(counter), form)}." if form else "•"
        if not was_flat and (is_heading or tag == "li" or tag in KINDS):
            self._kind = (
                ("heading", int(tag[1]))
                if is_heading
                else (KINDS.get(tag, "item"), max(0, len(self._lists) - 1) * (tag == "li"))
            )
        self._is_flat |= is_heading
        is_reply = element.get("type") == "cite" or "gmail_quote" in element.get("class", "")
        self._quoting += (is_quoted := tag == "blockquote" and is_reply)
        self._add_children(element, style)
        self._is_flat = was_flat
        self._end_block()
        self._quoting -= is_quoted
        if not was_flat and (is_heading or tag == "li" or tag in KINDS):
            self._kind, self._label = ("paragraph", 0), ""

    def _add_code(self, element: Element) -> None:
        self._end_block()
        for line_end in element.iter("br"):
            line_end.text = "\n"
        text = "".join(element.itertext()).strip("\n").expandtabs()
        if block := self._leaves.add_text("code", text):
            block.verbatim = text

    def _add_table(self, table: Element, style: Style) -> None:
        self._end_block()
        for caption in table.iterchildren("caption"):
            self._add(caption, style)
        entries, taken_until, heads = list[Entry](), dict[int, int](), 0
        rows = sorted(
            table.iter("tr"), key=lambda row: next(row.iterancestors("tfoot"), None) is not None
        )
        for at, row in enumerate(rows):
            column, cells = 0, list(row.iterchildren("td", "th"))
            heads += at == heads and (
                all(c.tag == "th" or not len(c) + len(c.text or "") for c in cells)
                or next(row.iterancestors("thead"), None) is not None
            )
            for cell in cells:
                while taken_until.get(column, 0) > at:
                    column += 1
                down, across = (
                    min(max(_whole(cell, name, 1), 1), WIDEST_SPAN)
                    for name in ("rowspan", "colspan")
                )
                across = next(
                    (n for n in range(1, across) if taken_until.get(column + n, 0) > at), across
                )
                self._is_flat = True
                self._add_children(cell, self._style(cell, self._style(row, style)))
                runs, self._runs, self._is_flat = self._runs, [], False
                entries.append(Entry(at, column, down, across, self._leaves.shown(runs)))
                taken_until |= dict.fromkeys(range(column, column + across), at + down)
                column += across
        self._leaves.add_table(entries, heads if heads < len(rows) else 1)
        self._end_block()


def _holds_data(table: Element) -> bool:
    """Other tables only arrange a page, or have text outside their cells. They give blocks."""
    inside = sum(
        len("".join("".join(each.itertext()).split()))
        for each in table.xpath("caption|tr/td|tr/th|*/tr/td|*/tr/th")
    )
    is_whole = inside == len("".join("".join(table.itertext()).split()))
    is_frame = (
        table.get("role") == "presentation"
        or next(table.iterdescendants("table", "h1", "h2"), None) is not None
    )
    return is_whole and not is_frame and any(len(row) > 1 for row in table.iter("tr"))


def _list_form(element: Element) -> str:
    styled = re.search(r"list-style[\w-]*\s*:\s*(lower|upper)-(\w)", element.get("style", ""))
    if styled:
        letter = "i" if styled[2] == "r" else "a"
        return letter.upper() if styled[1] == "upper" else letter
    return element.get("type", "1") if element.tag == "ol" else ""


def _field_value(field: Element) -> str:
    if field.tag == "select":
        options = list(field.iter("option"))
        chosen = [each for each in options if each.get("selected") is not None] or options[:1]
        return ", ".join(each.text or "" for each in chosen)
    kind = field.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return "☐" if field.get("checked") is None else "☒"
    return "" if kind in ("hidden", "password") else field.get("value", "")
