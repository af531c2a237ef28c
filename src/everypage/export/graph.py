"""The document as nodes and edges: document, then sections, then blocks."""

from collections.abc import Iterator
from itertools import count
from statistics import fmean
from typing import Any

from everypage.export.formats import Settings
from everypage.export.json_lines import compact
from everypage.layout.document.flow import Flow
from everypage.model.geometry import edges_or_none
from everypage.model.records import ASIDES, Block, DocumentRecord, Page, source_of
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
    edges, trail, body = [], nodes[:], ""
    for before, page in zip([None, *document.pages], document.pages, strict=False):
        trail = trail if before and before.attachment == page.attachment else trail[:1]
        for number, block in enumerate(page.blocks, start=1):
            node = _block_node(page, block, f"block-{page.number}-{number}", flow)
            if block.kind == "heading":
                trail = [above for above in trail if above.get("level", 0) < block.level]
                place = {key: node[key] for key in ("page", "box", "provenance")}
                nodes.append(
                    {
                        "id": f"section-{next(sections)}",
                        "type": "section",
                        "title": node["text"],
                        "level": block.level,
                        **place,
                    }
                )
                edges.append({"from": trail[-1]["id"], "to": nodes[-1]["id"], "type": "contains"})
                trail.append(nodes[-1])
            nodes.append(node)
            is_running = block.kind in ("header", "footer")
            edges.append(
                {"from": trail[0 if is_running else -1]["id"], "to": node["id"], "type": "contains"}
            )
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
