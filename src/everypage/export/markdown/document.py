"""A whole document, with a marker before each page and a notice on each that is not trusted."""

from collections.abc import Iterable, Iterator
from itertools import count, zip_longest
from urllib.parse import quote

from everypage.export.formats import Settings
from everypage.export.markdown.blocks import FIGURE, block_of, code_lines, fenced, is_mentioned
from everypage.export.markdown.inline import escaped
from everypage.export.markdown.tables import table_of
from everypage.export.notes import omissions, verdict, why
from everypage.layout.document.flow import Flow
from everypage.layout.document.parts import is_long, parts_of
from everypage.layout.document.repeats import Printings
from everypage.model.records import ASIDES, Block, DocumentRecord, Page


def write(document: DocumentRecord, settings: Settings) -> Iterator[str]:
    return write_pages(document, document.pages, settings)


def of_page(page: Page) -> str:
    return "".join(write(DocumentRecord("", "", [page], 1), Settings(page_markers=False)))


def write_pages(
    document: DocumentRecord, pages: Iterable[Page], settings: Settings
) -> Iterator[str]:
    flow, printings = Flow(), Printings()

    def in_turn() -> Iterator[tuple[Page, Page | None]]:
        for part, ahead in parts_of(pages, is_long(document), 1):
            flow.learn(part)
            yield from zip_longest(part, part[1:] + ahead)

    attachment = None
    for page, following in in_turn():
        if settings.page_markers:
            yield f"<!-- page {page.number} -->\n" + ("" if _runs_in(page) else "\n")
        if page.attachment and page.attachment != attachment:
            yield f"> Embedded file: {escaped(page.attachment)}\n\n"
        attachment = page.attachment
        if page.status != "trusted":
            yield f"> **{verdict(page)}.** {escaped(why(page))}\n\n"
        runs_out = following is not None and _runs_in(following)
        passages = _passages(
            [b for b in page.blocks if printings.is_new(page, b)], _runs_in(page), runs_out
        )
        if text := "".join(
            _written(page, passages, flow, _placeholders(document, page, settings))
        ).lstrip("\n"):
            yield text + ("\n" if runs_out else "\n\n")
    for note in omissions(document):
        yield f"> {escaped(note)}\n"


def _runs_in(page: Page) -> bool:
    """Say whether a page starts in mid-paragraph, so that no blank line should part the two."""
    first = next((block for block in page.blocks if block.kind not in ASIDES), None)
    return bool(first and first.continues and not first.table and page.status == "trusted")


def _passages(blocks: list[Block], runs_in: bool, runs_out: bool) -> list[list[Block]]:
    """Join each paragraph's parts, and move what stands aside out of one that crosses a page."""
    passages: list[list[Block]] = []
    body: list[Block] = []
    for block in blocks:
        if block.continues and body and not block.table:
            body.append(block)
            continue
        passages.insert(
            0 if runs_in and not body and block.kind not in ASIDES else len(passages),
            own := [block],
        )
        body = body if block.kind in ASIDES else own
    if runs_out and not (runs_in and body is passages[0]):
        passages.sort(key=lambda each: each is body)
    return passages


def _placeholders(document: DocumentRecord, page: Page, settings: Settings) -> Iterator[str]:
    """Yield what stands for each of a page's figures, saving its picture if that was asked for."""
    numbers = count(1)
    for figure in (block for block in page.blocks if block.kind == "figure"):
        if not is_mentioned(page, figure):
            yield ""
        elif settings.keep_picture and page.has_look:
            name = f"{document.sha256[:8]}-page-{page.number}-{next(numbers)}.png"
            picture = settings.original.picture(page.number, page.box_of(figure)).result()
            yield f"{FIGURE}\n\n![Figure]({quote(settings.keep_picture(name, picture))})"
        else:
            yield FIGURE


def _written(
    page: Page, passages: list[list[Block]], flow: Flow, placeholders: Iterator[str]
) -> Iterator[str]:
    open_levels: list[int] = []  # a list may start deep, but Markdown's cannot
    for parts in passages:
        block = parts[0]
        if block.kind == "figure" and (placeholder := next(placeholders)):
            yield "\n\n" + placeholder
            open_levels = []
        if not block.lines:
            continue
        before = len(open_levels) - 1
        open_levels = [*(each for each in open_levels if each < block.level), block.level]
        open_levels *= block.kind == "item"
        depth, in_list = len(open_levels) - 1, before >= 0
        if block.table:
            text = table_of(page, block.table)
        elif block.kind == "code" and not any(word.struck for word in page.words[block.words]):
            text = fenced(code_lines(page, block))
        else:
            words = flow.words([(page, part) for part in parts])
            text = block_of(block.kind, depth if block.kind == "item" else block.level, words)
        # Within a paragraph, a numbered list can start only at 1.
        is_tight = (
            in_list
            and depth >= 0
            and (depth <= before or text.lstrip().startswith(("- ", "1.", "1)")))
        )
        yield ("\n" if is_tight else "\n\n") + text
