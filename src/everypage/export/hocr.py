"""hOCR 1.2. A page's verdict is in its `x_status` and `x_reasons` properties."""

from collections.abc import Iterator

from everypage.export.formats import Settings
from everypage.export.markup import DPI, in_pixels, quoted
from everypage.model.geometry import Box, Placed, around, edges_or_none
from everypage.model.records import DocumentRecord, Page
from everypage.model.version import VERSION

CAPABILITIES = "ocr_page ocr_carea ocr_par ocr_line ocr_photo ocrx_word ocrp_wconf"


def write(document: DocumentRecord, settings: Settings) -> Iterator[str]:
    yield f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<title>{quoted(document.path)}</title>
<meta http-equiv="Content-Type" content="text/html;charset=utf-8"/>
<meta name="ocr-system" content="everypage {VERSION}"/>
<meta name="ocr-capabilities" content="{CAPABILITIES}"/>
<meta name="ocr-number-of-pages" content="{len(document.pages)}"/>
</head>
<body>
"""
    yield from ("".join(_page(page)) for page in document.pages)
    yield "</body>\n</html>\n"


def _bbox(box: Placed) -> str:
    return "bbox {} {} {} {}".format(*in_pixels(box)) if edges_or_none(box) else "x_unplaced 1"


def _page(page: Page) -> Iterator[str]:
    number, reasons = page.number, f"; x_reasons {' '.join(page.reasons)}" if page.reasons else ""
    facts = (
        f"{_bbox(Box(0, 0, page.width, page.height))}; ppageno {number - 1}; scan_res {DPI} {DPI}"
    )
    yield (
        f'<div class="ocr_page" id="page_{number}" title="{facts}; '
        f'x_status {page.status}{reasons}">\n'
    )
    for block in page.blocks:
        name, box = f"{number}_{block.words.start}", _bbox(page.box_of(block))
        if not block.lines:
            yield f'<div class="ocr_photo" title="{box}"></div>\n'
            continue
        yield (
            f'<div class="ocr_carea" id="block_{name}" title="{box}"><p class="ocr_par" '
            f'id="par_{name}" title="{box}">\n'
        )
        for start, end in block.lines:
            words = page.words[start:end]
            turn = -round(words[0].angle / 90) % 4 * 90
            facts = _bbox(around(words)) + (f"; textangle {turn}" if turn else "")
            yield f'<span class="ocr_line" id="line_{number}_{start}" title="{facts}">'
            for at, word in enumerate(words, start):
                facts = f"{_bbox(word)}; x_wconf {round(word.confidence)}"
                yield (
                    f'<span class="ocrx_word" id="word_{number}_{at}" '
                    f'title="{facts}">{quoted(word.text)}</span> '
                )
            yield "</span>\n"
        yield "</p></div>\n"
    yield "</div>\n"
