"""Pages as JSON-ready data, and back. The JSON output and the store both use this form."""

from typing import Any

from everypage.model.geometry import NOWHERE, Box, edges_or_none
from everypage.model.records import Block, Cell, Finding, Mark, Page, Table, Word

SCHEMA = 1
Data = dict[str, Any]


def page_data(page: Page) -> Data:
    unplaced = {} if page.has_look else dict.fromkeys(Box._fields)
    return {
        "number": page.number,
        "width": page.width or None,
        "height": page.height or None,
        "source": page.source,
        "status": page.status,
        "reasons": page.reasons,
        "confidence": page.confidence,
        "rotation": page.rotation,
        "skew": page.skew,
        "route": page.route,
        "engine": page.engine,
        "attachment": page.attachment,
        "reviewer": page.reviewer,
        "findings": [f._asdict() | {"box": edges_or_none(f.box)} for f in page.findings],
        "marks": [mark._asdict() for mark in page.marks],
        "text": page.text,
        "words": [word._asdict() | unplaced for word in page.words],
        "blocks": [
            {
                "kind": b.kind,
                "level": b.level,
                "continues": b.continues,
                "box": edges_or_none(page.box_of(b)),
                "lines": b.lines,
                **({"verbatim": b.verbatim} if b.verbatim else {}),
            }
            for b in page.blocks
        ],
        "tables": [
            {
                "box": edges_or_none(page.box_of(block)),
                "header_rows": block.table.header_rows,
                "continues": block.continues,
                "repeats_header": block.table.repeats_header,
                "cells": [cell._asdict() for cell in block.table.cells],
            }
            for block in page.blocks
            if block.table
        ],
    }


def page_from(data: Data) -> Page:
    tables = (
        Table(
            [Cell(**cell | {"words": tuple(cell["words"])}) for cell in t["cells"]],
            t["header_rows"],
            t["repeats_header"],
        )
        for t in data["tables"]
    )
    plain = (
        "number",
        "source",
        "status",
        "route",
        "rotation",
        "skew",
        "engine",
        "attachment",
        "reviewer",
    )
    unplaced = {} if data["width"] else NOWHERE._asdict()
    return Page(
        width=data["width"] or 0,
        height=data["height"] or 0,
        words=[Word(**word | unplaced) for word in data["words"]],
        blocks=[
            Block(
                b["kind"],
                [(s, e) for s, e in b["lines"]],
                b["level"],
                b["continues"],
                next(tables) if b["kind"] == "table" else None,
                NOWHERE if unplaced else Box(*b["box"]) if b["kind"] == "figure" else None,
                b.get("verbatim"),
            )
            for b in data["blocks"]
        ],
        findings=[
            Finding(f["code"], f["message"], Box(*f["box"] or NOWHERE)) for f in data["findings"]
        ],
        marks=[Mark(each["kind"], Box(*each["box"])) for each in data.get("marks", ())],
        **{name: data[name] for name in plain},
    )
