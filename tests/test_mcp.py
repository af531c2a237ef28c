import anyio
from conftest import COMMAND
from mcp import Client, StdioServerParameters
from pages import BODY, blotted, pdf, sentences
from test_notices import HEAD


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
            assert (notice["coverage"]["pages_unread"], notice["requirements"][0]["text"]) == (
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
                    assert (refused.is_error, "no such file under" in refused.content[0].text) == (
                        True,
                        True,
                    )

    anyio.run(session)
