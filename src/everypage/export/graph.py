"""The document as nodes and edges: document, then sections, then blocks."""

from collections.abc import Iterator
from itertools import count, groupby
from statistics import fmean
from typing import Any

from everypage.export.formats import Settings
from everypage.export.json_lines import compact
from everypage.layout.document.flow import Flow
from everypage.layout.document.trail import under_headings
from everypage.model.geometry import edges_or_none
from everypage.model.records import ASIDES, RUNNING, Block, DocumentRecord, Page, source_of
from everypage.model.serialise import SCHEMA


def write(document: DocumentRecord, settings: Settings) -> Iterator[bytes]:
    flow, sections = Flow(document.pages), count(1)
    facts = {"path": document.path, "sha256": document.sha256, "status": document.status}
    pages = [
        {
            "number": p.number,
            "source": p.source,
            "status": p.status,
            "reasons": p.reasons,
            "attachment": p.attachment,
        }
        for p in document.pages
    ]
    nodes: list[dict[str, Any]] = [
        {
            "id": "document",
            "type": "document",
            **facts,
            "attachments": document.attachments,
            "pages": pages,
        }
    ]
    edges, body = [], ""
    blocks = under_headings(document.pages, lambda *_: f"section-{next(sections)}")
    for _, own in groupby(blocks, lambda each: each[0].number):
        for number, (page, block, trail) in enumerate(own, start=1):
            node = _block_node(page, block, f"block-{page.number}-{number}", flow)
            above = ["document", *trail]
            if block.kind == "heading":
                place = {key: node[key] for key in ("page", "box", "provenance")}
                title = {"title": node["text"], "level": block.level}
                nodes.append({"id": above[-1], "type": "section", **title, **place})
                edges.append({"from": above[-2], "to": above[-1], "type": "contains"})
            nodes.append(node)
            owner = above[0 if block.kind in RUNNING else -1]
            edges.append({"from": owner, "to": node["id"], "type": "contains"})
            if block.continues and body:
                edges.append({"from": node["id"], "to": body, "type": "continues"})
            body = body if block.kind in ASIDES else node["id"]
    yield compact({"schema": SCHEMA, "nodes": nodes, "edges": edges}) + b"\n"


def _block_node(page: Page, block: Block, name: str, flow: Flow) -> dict[str, Any]:
    words = page.words[block.words]
    sources = {word.source for word in words}
    provenance: dict[str, Any] = {"source": source_of(sources or [page.source])}
    if "ocr" in sources and page.engine:
        provenance |= {
            "engine" if key == "name" else key: value for key, value in page.engine.items()
        }
    if "human" in sources:
        provenance["corrected"] = True
    return {
        "id": name,
        "type": "block",
        "kind": block.kind,
        "page": page.number,
        "box": edges_or_none(page.box_of(block)),
        "status": page.status,
        "confidence": round(fmean([word.confidence for word in words] or [100]), 1),
        "provenance": provenance,
        "text": flow.text(page.lines_of(block)),
        **({"rows": block.table.rows()} if block.table else {}),
    }
