import json
import subprocess

import anyio
import psutil
import pytest
from conftest import COMMAND, wait_for
from mcp import Client, StdioServerParameters
from pages import BODY, blotted, pdf, scan, sentences
from test_notices import HEAD

from everypage import InputError
from everypage.mcp.library import Library
from everypage.mcp.results import RESULT_BYTES
from everypage.model.options import Options


def test_agent_reads_pages_through_a_long_document_and_stays_in_its_folder(put, tmp_path):
    put("served/long.pdf", pdf(blotted(), *(sentences(40, seed) for seed in range(14))))
    put("served/notice.pdf", pdf([*HEAD, "", "Applicants must register."], blotted()))
    (tmp_path / "served/link.pdf").symlink_to(put("private.pdf", pdf(BODY)))
    progress = []

    async def note(done, total, message):
        progress.append((done, total))

    async def session():
        async with Client(
            StdioServerParameters(
                command=COMMAND[0], args=[*COMMAND[1:], "mcp", str(tmp_path / "served")]
            )
        ) as client:
            parts, cursor = [], 0
            while cursor is not None:
                result = await client.call_tool(
                    "read_document", {"path": "long.pdf", "cursor": cursor}, progress_callback=note
                )
                parts.append(result.structured_content)
                cursor = parts[-1]["next_cursor"]
            assert len(parts) > 1
            assert {part["coverage"]["pages_held"] for part in parts} == {"1"}
            assert {
                page for part in parts for chunk in part["chunks"] for page in chunk["pages"]
            } == set(range(1, 16))
            assert progress == [(done, 15) for done in range(1, 16)]

            notice = (
                await client.call_tool("read_notice", {"path": "notice.pdf", "ocr": "off"})
            ).structured_content
            assert (notice["coverage"]["pages_unread"], notice["requirements"][-1]["text"]) == (
                "2",
                "Applicants must register.",
            )
            assert notice["fields"]["application_due"][0]["value"] == "2027-03-12"

            assert (await client.call_tool("view_page", {"path": "long.pdf", "page": 1})).content[
                0
            ].mime_type == "image/jpeg"
            for path in ("../private.pdf", str(tmp_path / "private.pdf"), "link.pdf"):
                for tool, more in (("read_document", {}), ("view_page", {"page": 1})):
                    refused = await client.call_tool(tool, {"path": path, **more})
                    assert (refused.is_error, "no such file or" in refused.content[0].text) == (
                        True,
                        True,
                    )

    anyio.run(session)


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_reading_stops_with_its_call(put, tmp_path, fake_tesseract, how):
    fake_tesseract(f"open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid())); time.sleep(600)")
    put("a.pdf", pdf(scan().resize((2200, 1700))))
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "", "version": ""},
    }
    call = {"name": "read_document", "arguments": {"path": "a.pdf", "engine": "tesseract"}}
    with subprocess.Popen(
        [*COMMAND, "mcp", tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:

        def send(**message):
            run.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            run.stdin.flush()

        send(id=1, method="initialize", params=hello)
        run.stdout.readline()
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=call)
        wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text(), run)
        engine = psutil.Process(int((tmp_path / "pid").read_text()))
        if how == "cancel":
            send(method="notifications/cancelled", params={"requestId": 2})
        else:
            run.stdin.close()
        left = psutil.wait_procs([engine], 20)[1]
        assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)


def test_path_outside_the_folders_is_refused_before_it_is_resolved(tmp_path, monkeypatch):
    library = Library([tmp_path], Options())
    monkeypatch.setattr("os.path.realpath", lambda path: pytest.fail("it was resolved"))
    with pytest.raises(InputError):
        library.located("//localhost/share/a.pdf")


def test_agent_finds_a_deadline_among_many_packages_and_no_result_is_too_large(put, tmp_path):
    for number in range(20):
        text = (
            f"# Call {number}\n\n## Dates\n\nBids are due May {number + 1}, 2027.\n\n## Terms\n\n"
        )
        put(f"served/call-{number}/notice.md", text + 'Bidders must sign "Łódź". ' * number)
    put("served/call-7/map.pdf", pdf(["The Skerry lighthouse is to be painted."]))
    rules = "".join(f'Bidders must sign form "Ł{n}".\n\n' for n in range(1500))
    put("served/long.md", f"# Rules\n\n{rules}")

    async def session():
        command = [*COMMAND[1:], "mcp", str(tmp_path / "served")]
        async with Client(StdioServerParameters(command=COMMAND[0], args=command)) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert len(result.model_dump_json().encode()) <= RESULT_BYTES
                return result.structured_content or result

            assert len((await call("list_files"))["entries"]) == 21
            (hit,) = (await call("search", path=".", query="skerry light"))["hits"]
            assert (hit["file"], hit["file_page"]) == ("call-7/map.pdf", 1)
            zoom = await call("view_page", path=hit["file"], page=1, box=hit["box"])
            assert zoom.content[0].mime_type == "image/jpeg"
            headings = (await call("get_outline", path="call-7"))["headings"]
            assert [each["title"] for each in headings] == ["Call 7", "Dates", "Terms"]
            (chunk,) = (await call("read_section", path="call-7", section=2))["chunks"]
            assert chunk["text"] == "## Dates\n\nBids are due May 8, 2027."
            assert (await call("read_section", path="call-7", section=9)).is_error
            for tool, more in (
                ("read_document", {"chunk_size": 24_000}),
                ("read_notice", {}),
                ("search", {"query": "sign", "limit": 999}),
            ):
                assert (await call(tool, path="long.md", **more))["next_cursor"]

    anyio.run(session)
