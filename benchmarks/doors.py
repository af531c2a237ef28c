"""Times every door and format on 1 page and on many: `python -m benchmarks.doors [PAGES]`."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

import everypage
from benchmarks import drawn
from benchmarks.measure import EVERYPAGE, measured, table_head, table_row, timed
from benchmarks.serving import served
from everypage.export.formats import FORMATS


def through_web(file: Path) -> float:
    with served(file.with_suffix(".store")) as api:
        seconds = timed(lambda: api.post("/api/jobs?wait=true", content=file.read_bytes()))
        return seconds + timed(lambda: api.get("/api/documents/1/export/md").raise_for_status())


async def through_mcp(file: Path) -> float:
    server = StdioServerParameters(
        command=EVERYPAGE[0], args=[*EVERYPAGE[1:], "mcp", str(file.parent)]
    )
    async with Client(server) as client:
        started, cursor = time.perf_counter(), 0
        while cursor is not None:
            result = await client.call_tool("read_document", {"path": file.name, "cursor": cursor})
            cursor = result.structured_content["next_cursor"]
        return time.perf_counter() - started


def doors(file: Path) -> Iterator[tuple[str, float]]:
    yield "`read`", measured([*EVERYPAGE, "read", file]).wall
    everypage.read(file, pages="1-2")
    documents = []
    yield (
        "Python, second call",
        timed(lambda: documents.append(everypage.read(file)) or documents[0].to_markdown()),
    )
    yield "`batch`", measured([*EVERYPAGE, "batch", file.parent, "-o", file.parent / "out"]).wall
    yield "`notice`", measured([*EVERYPAGE, "notice", file]).wall
    yield "Web API, upload and download", through_web(file)
    yield "MCP, all parts", anyio.run(through_mcp, file)
    for format in FORMATS:
        yield (
            f"Writing {format} alone",
            timed(lambda f=format: documents[0].save(file.with_name("saved"), f)),
        )


if __name__ == "__main__":
    many, columns = int(sys.argv[1]) if sys.argv[1:] else 1000, {}
    makers = {
        "typed": lambda count: drawn.typed(list(drawn.texts(count))),
        "scanned": drawn.scanned,
    }
    for kind, count in ((kind, count) for kind in makers for count in (1, many)):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "pages.pdf").write_bytes(makers[kind](count))
            columns[f"{count:,} {kind}"] = dict(doors(path))
    table_head("Wall seconds", *columns)
    for door in columns["1 typed"]:
        table_row(door, *(f"{column[door]:.2f}" for column in columns.values()))
