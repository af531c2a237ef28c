"""Makes a page of a file that has no fixed look. Only its pictures and drawn forms need reading."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

from everypage.model.editing import shift
from everypage.model.geometry import NOWHERE, Box, around
from everypage.model.records import RUNNING, Block, Finding, Page, source_of
from everypage.page.job import PageJob
from everypage.sources.markup.leaves import Drawing, Leaf
from everypage.sources.sheet import Sheet

ROUTE = "the file's own markup was read"
UNDECODED = (
    "A picture here is a Windows drawing, or is damaged, and any text in it was not read. "
    "Save the file as a PDF and read that."
)
LOGO_WORDS = 5  # the mean confidence of fewer holds no typed page
SMALLEST_PIXELS = 16  # a side; a smaller picture is a bullet, a line or a spacer


def page_of(leaf: Leaf, job: PageJob, read_sheet: Callable[[Sheet, PageJob], Page]) -> Page:
    page = Page(job.place.number, 0, 0, "native", "trusted", ROUTE, attachment=job.place.attachment)
    page.words, page.findings, done = leaf.words, list(leaf.findings), 0
    if leaf.inserts:
        page.words = []
        for place, thing in leaf.inserts:
            _extend(page, leaf, leaf.blocks[done:place])
            inner = (
                _arranged(thing)
                if isinstance(thing, Drawing)
                else _recognised(thing, job, read_sheet)
            )
            _extend(page, inner, [_as_body(block) for block in inner.blocks])
            page.findings += [finding._replace(box=NOWHERE) for finding in inner.findings]
            page.engine, done = page.engine or inner.engine, place
            page.status = "unread" if inner.status == "unread" else page.status
        _extend(page, leaf, leaf.blocks[done:])
    else:
        page.blocks = leaf.blocks
    if page.findings and page.status == "trusted":
        page.status = "review" if page.words else "unread"
    page.source = source_of({word.source for word in page.words} or ["native"] * bool(page.blocks))
    page.route += ", and its pictures were recognised" * bool(page.engine)
    return page


def _extend(page: Page, origin: Page | Leaf, blocks: list[Block]) -> None:
    for block in map(deepcopy, blocks):
        words, moved = origin.words[block.words], len(page.words) - block.words.start
        page.words += [
            word._replace(**NOWHERE._asdict(), angle=0.0) if word.x1 else word for word in words
        ]
        shift(block, moved.__add__)
        page.blocks.append(replace(block, box=NOWHERE))


def _as_body(block: Block) -> Block:
    """What heads a picture or a form does not head the file."""
    return (
        replace(block, kind="paragraph", level=0) if block.kind in ("heading", *RUNNING) else block
    )


def _part(findings: list[Finding] | None = None) -> Page:
    return Page(0, 0, 0, "native", "trusted", "", findings=findings or [])


def _arranged(form: Drawing) -> Page:
    from everypage.layout.page.arrange import arrange

    extent = around([*form.words, *form.rules, Box(0, 0, 1, 1)])
    layout = arrange(form.words, lambda _: form.rules, extent)
    return replace(_part(), words=layout.words, blocks=layout.blocks)


def _recognised(picture: bytes, job: PageJob, read_sheet: Callable[[Sheet, PageJob], Page]) -> Page:
    from everypage.sources.image.file import sheets_in

    for sheet in sheets_in(picture):
        page = read_sheet(sheet, job) if min(sheet.image.size) >= SMALLEST_PIXELS else _part()
        if len(page.words) < LOGO_WORDS:
            page.findings = [each for each in page.findings if each.code != "low-confidence"]
        return page
    return replace(_part([Finding("unread-ink", UNDECODED, NOWHERE)]), blocks=[Block("figure", [])])
