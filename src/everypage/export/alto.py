"""ALTO 4. A page's verdict is its QUALITY_DETAIL."""

from collections.abc import Iterator

from everypage.export.formats import Settings
from everypage.export.markup import in_pixels, quoted
from everypage.model.geometry import Box, Placed, around, edges_or_none
from everypage.model.records import DocumentRecord, Page
from everypage.model.version import VERSION

QUALITY = {"trusted": "OK", "review": "Damaged", "unread": "Missing"}


def write(document: DocumentRecord, settings: Settings) -> Iterator[str]:
    yield f"""<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
<Description>
<MeasurementUnit>pixel</MeasurementUnit>
<sourceImageInformation><fileName>{quoted(document.path)}</fileName></sourceImageInformation>
<Processing ID="reading"><processingSoftware><softwareName>everypage</softwareName>\
<softwareVersion>{VERSION}</softwareVersion></processingSoftware></Processing>
</Description>
<Layout>
"""
    yield from ("".join(_page(page)) for page in document.pages)
    yield "</Layout>\n</alto>\n"


def _place(box: Placed) -> str:
    x0, top, x1, bottom = in_pixels(box)
    place = f'HPOS="{x0}" VPOS="{top}" WIDTH="{x1 - x0}" HEIGHT="{bottom - top}"'
    return place if edges_or_none(box) else ""


def _page(page: Page) -> Iterator[str]:
    number, whole = page.number, Box(0, 0, page.width, page.height)
    size = 'WIDTH="{2}" HEIGHT="{3}"'.format(*in_pixels(whole)) * page.has_look
    detail = " ".join([page.status, *page.reasons])
    verdict = f'QUALITY="{QUALITY[page.status]}" QUALITY_DETAIL="{detail}"'
    yield (
        f'<Page ID="page_{number}" PHYSICAL_IMG_NR="{number}" {size} {verdict} '
        f'PC="{page.confidence / 100:.3f}">\n'
    )
    yield f"<PrintSpace {_place(whole)}>\n"
    for at, block in enumerate(page.blocks):
        if not block.lines:
            yield f'<Illustration ID="figure_{number}_{at}" {_place(page.box_of(block))}/>\n'
            continue
        yield f'<TextBlock ID="block_{number}_{block.lines[0][0]}" {_place(page.box_of(block))}>\n'
        for start, end in block.lines:
            words = page.words[start:end]
            yield f'<TextLine ID="line_{number}_{start}" {_place(around(words))}>'
            yield "<SP/>".join(
                f'<String {_place(w)} WC="{w.confidence / 100:.3f}" CONTENT="{quoted(w.text)}"/>'
                for w in words
            )
            yield "</TextLine>\n"
        yield "</TextBlock>\n"
    yield "</PrintSpace>\n</Page>\n"
