"""One self-contained web page: each page's picture, its words by confidence, and its verdict."""

import base64
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from everypage.export.formats import Settings
from everypage.export.markup import quoted
from everypage.export.notes import omissions
from everypage.model.geometry import Placed
from everypage.model.records import DocumentRecord, Page, Word
from everypage.model.wording import counted

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
LABELS = {"trusted": "Trusted", "review": "Needs review", "unread": "Not read"}


def write(document: DocumentRecord, settings: Settings) -> Iterator[str]:
    pictures = deque(settings.original.picture(page.number) for page in document.pages)
    trusted = sum(page.status == "trusted" for page in document.pages)
    links = "".join(
        f'<a class="{p.status}" href="#page-{p.number}">{p.number}</a>' for p in document.pages
    )
    yield f"""<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{quoted(Path(document.path).name)}</title>
<style>{Path(__file__).with_name("report.css").read_text("utf-8")}</style>
<h1>{quoted(Path(document.path).name)}</h1>
<p>{trusted} of {counted(len(document.pages), "page")} trusted.
Words are marked when their confidence is
<span class="unsure">under 90</span> or <span class="doubtful">under 60</span>.</p>
<p class="key"><label><input type="checkbox" checked>
Outline other ink, as what it was taken for:</label>
<u class="writing">writing, read again</u> <u class="box">a mark</u> <u class="figure">a figure</u>
<u class="rule">a rule</u> <u class="clutter">clutter</u> <u class="smear">left over</u></p>
<nav>{links}</nav>
"""
    for note in omissions(document):
        yield f"<p>{quoted(note)}</p>\n"
    for page in document.pages:
        picture = pictures.popleft()
        yield "".join(_page(page, None if picture.exception() else picture.result()))
    yield "</html>\n"


def _page(page: Page, picture: bytes | None) -> Iterator[str]:
    yield (
        f'<section id="page-{page.number}"><h2>Page {page.number} <span '
        f'class="{page.status}">{LABELS[page.status]}</span>'
    )
    name = f"{quoted(page.attachment)}, " if page.attachment else ""
    yield f" <small>{name}{page.source}, confidence {page.confidence:g}</small></h2>\n"
    yield (
        "<ul>"
        + "".join(f"<li>{quoted(m)}</li>" for m in dict.fromkeys(f.message for f in page.findings))
        + "</ul>"
    )
    yield "<figure>"
    if picture:
        yield (
            f'<img alt="Page {page.number}" '
            f'src="data:image/jpeg;base64,{base64.b64encode(picture).decode()}">'
        )
    if picture and page.has_look:
        yield "".join(
            f'<i class="{_grade(w)}" style="{_place(w, page)}"></i>'
            for w in page.words
            if _grade(w) != "sure"
        )
        yield "".join(
            f'<u class="{kind}" title="{kind}" style="{_place(box, page)}"></u>'
            for kind, box in page.marks
        )
        yield "".join(f'<b style="{_place(finding.box, page)}"></b>' for finding in page.findings)
    yield "</figure>\n<article>"
    for block in page.blocks:
        lines = (" ".join(map(_word, page.words[start:end])) for start, end in block.lines)
        between = "<br>" if block.table else " "
        yield f'<p class="{block.kind}">{between.join(lines)}</p>\n'
    yield "</article></section>\n"


def _grade(word: Word) -> str:
    return "sure" if word.confidence >= 90 else "unsure" if word.confidence >= 60 else "doubtful"


def _word(word: Word) -> str:
    text = f"<s>{quoted(word.text)}</s>" if word.struck else quoted(word.text)
    return f'<span class="{_grade(word)}" title="{word.confidence:g}">{text}</span>'


def _place(box: Placed, page: Page) -> str:
    across = f"left:{box.x0 / page.width:.2%};width:{(box.x1 - box.x0) / page.width:.2%}"
    return (
        f"{across};top:{box.top / page.height:.2%};"
        f"height:{(box.bottom - box.top) / page.height:.2%}"
    )
