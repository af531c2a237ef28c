"""Pages as JSON-ready data, and back. The JSON output and the store both use this form."""

from typing import Any

from everypage.model.geometry import Box, around
from everypage.model.records import Block, Cell, Finding, Mark, Page, Table, Word

SCHEMA = 1
Data = dict[str, Any]


def page_data(page: Page) -> Data:
    return {
        "number": page.number,
        "width": page.width,
        "height": page.height,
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
        "findings": [finding._asdict() for finding in page.findings],
        "marks": [mark._asdict() for mark in page.marks],
        "text": page.text,
        "words": [word._asdict() for word in page.words],
        "blocks": [
            {
                "kind": b.kind,
                "level": b.level,
                "continues": b.continues,
                "box": page.box_of(b),
                "lines": b.lines,
            }
            for b in page.blocks
        ],
        "tables": [
            {
                "box": around(page.words[block.words]),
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
        "width",
        "height",
        "source",
        "status",
        "route",
        "rotation",
        "skew",
        "engine",
        "attachment",
        "reviewer",
    )
    return Page(
        words=[Word(**word) for word in data["words"]],
        blocks=[
            Block(
                b["kind"],
                [(s, e) for s, e in b["lines"]],
                b["level"],
                b["continues"],
                next(tables) if b["kind"] == "table" else None,
                Box(*b["box"]) if b["kind"] == "figure" else None,
            )
            for b in data["blocks"]
        ],
        findings=[Finding(f["code"], f["message"], Box(*f["box"])) for f in data["findings"]],
        marks=[Mark(each["kind"], Box(*each["box"])) for each in data.get("marks", ())],
        **{name: data[name] for name in plain},
    )
