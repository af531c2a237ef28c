import json
import re
import shutil
import socket
import subprocess

import httpx
import pikepdf
import pytest
from conftest import COMMAND, WINDOWS, needs
from pages import BODY, at, blotted, edited, pdf, poor_fax, saved, scan, together
from playwright.sync_api import expect, sync_playwright

import everypage

HOSTILE = "Offerors must type <script>document.title='run'</script> and =1+1 here."


@pytest.fixture
def link(tmp_path):
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", "0", "--store", tmp_path / "store"],
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        yield next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        server.terminate()
        assert "Traceback" not in server.stderr.read()


@pytest.fixture
def api(link):
    address, token = link.split("/#token=")
    with httpx.Client(
        base_url=address, headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False
    ) as client:
        yield client


@pytest.fixture
def tab(link):
    if WINDOWS and not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
        )
        page, problems = browser.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: (
                request.url.startswith((link[:17], "blob:")) or problems.append(request.url)
            ),
        )
        expect.set_options(timeout=60_000)
        page.goto(link)
        yield page
        assert not problems


def drop(tab, name, data):
    tab.set_input_files(
        "#files", {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    )


def downloaded(tab, what):
    with tab.expect_download() as download:
        tab.select_option("#download", what)
    return download.value.path().read_text("utf-8")


def test_poor_scan_is_corrected_and_approved_by_keyboard(tab):
    drop(tab, "fax.png", saved(poor_fax()))
    expect(tab.locator("#page-title")).to_contain_text("Needs review")
    tab.fill("#reviewer", "Ada Reviewer")
    tab.locator("#reviewer").blur()
    tab.keyboard.press("n")
    tab.keyboard.press("e")
    tab.keyboard.type("Quayside")
    tab.keyboard.press("Enter")
    expect(tab.locator("#text .human")).to_have_text("Quayside")
    tab.keyboard.press("Escape")
    tab.keyboard.press("a")
    expect(tab.locator("#page-title")).to_contain_text("Approved by Ada Reviewer")
    markdown = downloaded(tab, "export/md")
    assert ("Quayside" in markdown, "needs review" in markdown) == (True, False)
    events = [
        event
        for event in json.loads(downloaded(tab, "audit"))["events"]
        if event["reviewer"] == "Ada Reviewer"
    ]
    assert [(event["action"], event["detail"].get("after")) for event in events] == [
        ("correct", "Quayside"),
        ("approve", None),
    ]


def test_text_stays_text_in_the_browser(tab):
    drop(tab, "<img src=x>.pdf", pdf([HOSTILE]))
    expect(tab.locator("#text")).to_contain_text(HOSTILE)
    expect(tab.locator("#name")).to_have_text("<img src=x>.pdf")
    tab.click("#show-notice")
    expect(tab.locator("#notice")).to_contain_text(HOSTILE)
    assert (tab.title(), tab.locator("main script, aside img").count()) == ("everypage", 0)


def test_region_is_typed_in_and_a_page_marked_for_rescanning(tab):
    drop(tab, "a.pdf", pdf(blotted()))
    expect(tab.locator("#page-title")).to_contain_text("Needs review")
    frame = tab.locator("#sheet").bounding_box()
    tab.mouse.move(frame["x"] + 60, frame["y"] + 300)
    tab.mouse.down()
    tab.mouse.move(frame["x"] + 300, frame["y"] + 330)
    tab.mouse.up()
    tab.keyboard.type("Staff must sign here.")
    tab.keyboard.press("Enter")
    expect(tab.locator("#text")).to_contain_text("Staff must sign here.")
    tab.click("#rescan")
    expect(tab.locator("#reasons")).to_contain_text("rescanning")
    assert "Staff must sign here." in downloaded(tab, "matrix/csv")


@needs("pdftotext")
def test_corrections_reach_every_export_through_the_api(api):
    job = api.post(
        "/api/jobs?name=a.pdf&wait=true",
        content=pdf(scan(together(BODY, at(400, ["Staff must sign."])))),
    ).json()
    base = f"/api/documents/{job['document']}"
    word = api.get(f"{base}/pages/1").json()["words"][-1]
    box = [word[edge] for edge in ("x0", "top", "x1", "bottom")]
    correction = {
        "action": "correct",
        "reviewer": "Ada",
        "box": box,
        "before": word["text"],
        "after": "countersign.",
    }
    assert [api.post(f"{base}/pages/1", json=correction).status_code for _ in range(2)] == [
        200,
        409,
    ]
    for path in [
        *(
            f"export/{name}"
            for name in ("md", "text", "json", "chunks", "graph", "hocr", "alto", "html")
        ),
        "matrix/md",
        "audit",
    ]:
        assert "countersign" in api.get(f"{base}/{path}").text
    text = subprocess.run(
        ["pdftotext", "-", "-"], input=api.get(f"{base}/export/pdf").content, capture_output=True
    ).stdout
    assert b"countersign" in text
    assert 'everypage_pages_total{source="ocr",status="trusted"} 1.0' in api.get("/metrics").text


def test_reviewer_sets_a_missing_field(api):
    api.post("/api/jobs?wait=true", content=pdf(BODY))
    decision = {"reviewer": "Ada", "field": "application_due"}
    assert (
        api.post("/api/documents/1/fields", json=decision | {"value": "2/30/2027"}).status_code
        == 422
    )
    notice = api.post("/api/documents/1/fields", json=decision | {"value": "March 1, 2027"}).json()
    assert (
        notice["fields"]["application_due"][0]["value"],
        [p["field"] for p in notice["problems"] if p["code"] == "missing"],
    ) == ("2027-03-01", ["opportunity_number"])


def test_bad_upload_and_missing_things_get_clear_answers(api):
    assert "no document" in api.post("/api/jobs?wait=true", content=b"\0\1").json()["error"]
    assert [
        api.get(f"/api/documents/{path}").status_code
        for path in ("7", "7/pages/1", "7/pages/1/image", "7/audit")
    ] == [404] * 4
    assert (
        "/api/documents/{document}/pages/{number}" in api.get("/api/openapi.json").json()["paths"]
    )


def test_strangers_are_refused(api):
    for headers, status in [
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "example.org"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({}, 200),
    ]:
        assert [
            api.get(path, headers=headers).status_code for path in ("/api/documents", "/metrics")
        ] == [status] * 2


def test_upload_past_the_limit_is_refused_unread(api):
    with socket.create_connection(("127.0.0.1", api.base_url.port)) as connection:
        head = ["POST /api/jobs HTTP/1.1", "Host: localhost", f"Content-Length: {2**31}"]
        head += [f"Authorization: {api.headers['Authorization']}", "", ""]
        connection.sendall("\r\n".join(head).encode())
        assert b" 413 " in connection.recv(100)


def stored_locked(tmp_path):
    data = edited(pdf(BODY), id, encryption=pikepdf.Encryption(user="pä", owner="boss"))
    everypage.read(data, password="pä", store=tmp_path / "store")


def test_locked_document_opens_only_with_its_password(api, tmp_path):
    stored_locked(tmp_path)
    assert api.get("/api/documents").json()[0]["locked"]
    for part in ("pages/1", "pages/1/image", "export/md", "notice", "audit"):
        for headers in {}, {"X-Password": "wrong"}:
            assert api.get(f"/api/documents/1/{part}", headers=headers).status_code == 423
    assert BODY[0] in api.get("/api/documents/1/export/md", headers={"X-Password": "p%C3%A4"}).text
    assert api.get("/api/documents/1/pages/1/image").content[:2] == b"\xff\xd8"


def test_app_asks_for_a_stored_documents_password(tab, tmp_path):
    tab.on("dialog", lambda dialog: dialog.accept("pä"))
    stored_locked(tmp_path)
    tab.reload()
    expect(tab.locator("#text")).to_contain_text(BODY[0])


def test_scripts_are_served_as_scripts(api):
    assert api.get("/app.js").headers["content-type"].startswith("text/javascript")
