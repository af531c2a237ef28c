import io
import json
import socket
import subprocess
import zipfile
from contextlib import closing

import pikepdf
import pytest
from conftest import needs
from pages import BODY, at, edited, pdf, saved, scan, together
from reviewing import LINES, Server, held, on_disk

import everypage
from everypage.review.queue import queue
from everypage.review.store import Store


@pytest.fixture
def server(tmp_path):
    with closing(Server(tmp_path / "store")) as running:
        yield running


@pytest.fixture
def api(server):
    return server.api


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


@pytest.mark.parametrize("password", ["", "pw"])
def test_download_has_the_files_title_and_a_locked_one_is_stored_encrypted(server, password):
    def name(document):
        document.docinfo.Title = "Harbour dues"

    encryption = pikepdf.Encryption(user=password, owner="boss") if password else None
    data = edited(pdf(BODY), name, encryption=encryption)
    document = server.add(data, **{"X-Password": password})
    metadata = server.api.get(f"/api/documents/{document}/export/json").json()["metadata"]
    assert metadata == everypage.read(data, password=password or None).metadata._asdict()
    assert metadata["title"] == "Harbour dues"
    assert (b"Harbour dues" in on_disk(server.folder)) == (not password)


def test_scripts_are_served_as_scripts(api):
    assert api.get("/app.js").headers["content-type"].startswith("text/javascript")


def test_removed_document_leaves_one_line_and_its_number_is_not_used_again(server, api):
    kept, gone = server.add(pdf(BODY)), server.held(name="gone.pdf")
    server.correct(gone, "Aprll", "Quayside")
    assert b"quayside" in on_disk(server.folder).lower()
    line = api.delete(f"/api/documents/{gone}?reviewer=Ada").json()
    assert (api.get("/api/removals").json(), line["name"]) == ([line], "gone.pdf")
    assert [part in on_disk(server.folder).lower() for part in (b"quayside", b"jfif")] == [
        False
    ] * 2
    assert len(list((server.folder / "originals").iterdir())) == 1
    assert server.held() == gone + 1
    assert [api.get(f"/api/documents/{id}").status_code for id in (kept, gone)] == [200, 404]
    assert api.delete(f"/api/documents/{gone}").status_code == 404


def test_duplicate_says_so_and_messages_name_no_option(api):
    jobs = [api.post("/api/jobs?wait=true", content=pdf(BODY)).json() for _ in range(2)]
    assert [(job["document"], job["duplicate"]) for job in jobs] == [(1, False), (1, True)]
    locked = edited(pdf(BODY), id, encryption=pikepdf.Encryption(user="pw", owner="boss"))
    job = api.post("/api/jobs?name=a.pdf&wait=true", content=locked).json()
    assert (job["needs_password"], job["error"]) == (True, "a.pdf: the PDF needs a password")
    again = f"/api/jobs/{job['id']}/password?wait=true"
    answers = [api.post(again, headers={"X-Password": each}).json() for each in ("no", "pw")]
    assert [(each["error"], each["document"]) for each in answers] == [
        ("a.pdf: the password is wrong", None),
        (None, 2),
    ]


def test_locked_document_is_searched_and_rescanned_with_nothing_in_the_clear(server, api):
    locked = edited(pdf(BODY), id, encryption=pikepdf.Encryption(user="pw", owner="boss"))
    base = f"/api/documents/{server.add(locked, **{'X-Password': 'pw'})}"
    api.post(
        f"{base}/pages/1/scan?reviewer=Ada&anyway=true",
        content=pdf(["Offerors must list Quayside staff."]),
    )
    server.correct(1, "staff.", "stevedores.")
    cell = {"reviewer": "Ada", "row": "R001", "column": "owner", "value": "Gwendolyn"}
    assert api.post(f"{base}/rows", json=cell).status_code == 200
    assert api.get("/api/queue?show=all&search=stevedores").json()["counts"]["all"] == 1
    with pikepdf.open(io.BytesIO(api.get(f"{base}/export/pdf").content), password="pw") as copy:
        assert (copy.is_encrypted, len(copy.pages)) == (True, 1)
    secrets = (b"awardee", b"quayside", b"stevedores", b"gwendolyn", b"jfif", b"reportlab")
    assert [part for part in secrets if part in on_disk(server.folder).lower()] == []


def test_better_scan_is_checked_and_can_be_taken_back(server, api):
    base = f"/api/documents/{server.held()}"
    before, picture = server.page(1), api.get(f"{base}/pages/1/image").content
    for wrong in (b"\0\1", b"Only text.", pdf(BODY, BODY), pdf([])):
        assert api.post(f"{base}/pages/1/scan?reviewer=Ada", content=wrong).status_code == 422
    better = saved(scan(LINES), dpi=(200, 200))
    page = api.post(f"{base}/pages/1/scan?reviewer=Ada", content=better).json()
    assert (page["status"], api.get(f"{base}/pages/1/image").content == picture) == (
        "trusted",
        False,
    )
    api.post(f"{base}/undo", json={"reviewer": "Ada", "event": page["event"]})
    assert (server.page(1)["text"], api.get(f"{base}/pages/1/image").content) == (
        before["text"],
        picture,
    )
    assert [task["state"] for task in api.get(base).json()["tasks"]] == ["open"]


def test_scan_that_costs_corrections_or_is_of_another_page_is_taken_only_when_confirmed(
    server, api
):
    base = f"/api/documents/{server.held()}"

    def given(lines, **more):
        params = {"reviewer": "Ada"} | more
        return api.post(f"{base}/pages/1/scan", params=params, content=pdf(lines)).json()

    def superseded():
        return [each["is_superseded"] for each in api.get(f"{base}/history").json()["decisions"]]

    assert "does not look like this page" in given(["Thank you for dining here."])["detail"]
    server.correct(1, "Aprll", "April")
    assert given(LINES) == {
        "detail": "The 1 correction on this page will no longer apply.",
        "needs_anyway": True,
    }
    event = given(LINES, anyway=True)["event"]
    assert superseded() == [False, True]
    api.post(f"{base}/undo", json={"reviewer": "Ada", "event": event})
    assert superseded() == [False, False]


def test_second_reviewer_of_a_spot_or_a_word_is_shown_what_the_first_typed(server):
    seen = {"revision": server.page(document := server.held())["revision"], "text": "Signed"}
    boxes = [[72, 300, 300, 316], [80, 302, 290, 318], [72, 315, 300, 331]]
    answers = [server.decide(document, "type", box=box, **seen) for box in boxes]
    assert [each.status_code for each in answers] == [200, 409, 200]
    assert "Bo: Typed in “Signed”" in answers[1].json()["detail"]
    sheet = server.add(b"Item,Cost\nRent,5\n", "a.csv")
    seen = {"revision": server.page(sheet)["revision"], "word": 0}
    seen["before"] = server.page(sheet)["words"][0]["text"]
    answers = [server.decide(sheet, "correct", after=text, **seen) for text in ("Thing", "Part")]
    assert "to “Thing”" in answers[1].json()["detail"]


def test_second_server_on_a_store_is_refused_until_the_first_has_died(server, cli):
    second = cli("serve", "--port", 0, "--store", server.folder)
    assert (second.returncode, "another everypage is serving" in second.errors) == (1, True)
    server.stop(is_killed=True)
    server.start()


def test_command_writes_what_was_typed_in_the_app_beside_what_was_typed_in_its_file(
    server, api, cli, put, tmp_path
):
    duty = "Applicants must register before they apply."
    data, matrix = pdf([duty]), tmp_path / "matrix.csv"
    base = f"/api/documents/{server.add(data)}"
    matrix.write_text(f"ID,Requirement,Status,Owner\nR001,{duty},Begun,Al")
    cell = {"reviewer": "Ada", "row": "R001", "column": "owner", "value": "Gwendolyn"}
    api.post(f"{base}/rows", json=cell)
    cli("notice", put("a.pdf", data), "--store", server.folder, "-o", matrix)
    (row,) = [line for line in matrix.read_text("utf-8").splitlines() if "register" in line]
    assert "Gwendolyn,,Begun" in row


class Deadlines:
    """Decides about the application deadline of a stored notice."""

    def __init__(self, server, data):
        self.api, self.base = server.api, f"/api/documents/{server.add(data)}"

    def decide(self, how, day, value=""):
        values = [each["value"] for each in self.notice()["fields"]["application_due"]]
        decision = {"reviewer": "Ada", "field": "application_due", "value": value, "how": how}
        answer = self.api.post(f"{self.base}/fields", json=decision | {"index": values.index(day)})
        return answer.json()

    def undo(self, decided):
        self.api.post(f"{self.base}/undo", json={"reviewer": "Ada", "event": decided["event"]})

    def notice(self):
        return self.api.get(f"{self.base}/notice").json()

    def in_calendar(self):
        lines = self.api.get(f"{self.base}/matrix/ics").text.splitlines()
        return sorted(line[-4:] for line in lines if line.startswith("DTSTART"))


def test_confirming_a_deadline_puts_out_its_rival_and_keeps_its_further_cycles(server):
    lines = ["Application Due Dates: March 12, 2027 and July 12, 2027", ""]
    due = Deadlines(server, pdf([*lines, "Application Due Date: October 5, 2027"]))
    assert due.in_calendar() == ["0312", "0712", "1005"]
    for day in ("2027-03-12", "2027-07-12"):
        decided = due.decide("confirm", day)
        assert due.in_calendar() == ["0312", "0712"]
        brief = due.api.get(f"{due.base}/matrix/md").text.split("## Fields")[0]
        assert ("October" in brief, "CHECK" in brief) == (False, False)
        due.undo(decided)
    assert due.in_calendar() == ["0312", "0712", "1005"]


def test_overruled_amendment_leaves_the_earlier_deadline_in_force_and_no_change(server):
    files = {
        "call.pdf": ["Applications must be submitted by March 12, 2027."],
        "amendment 1.pdf": ["Amendment 1", "", "The due date is extended to April 9, 2027."],
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        for name, lines in files.items():
            package.writestr(name, pdf(lines))
    due = Deadlines(server, data.getvalue())

    def standing():
        notice = due.notice()
        changes = [each["after"] for each in notice["changes"] if each["before"]]
        file = notice["fields"]["application_due"][0]["file"]
        return due.in_calendar(), changes, file, notice["requirements"][0]["amended_by"]

    amended = (["0409"], ["2027-04-09"], "amendment 1.pdf", "amendment 1.pdf")
    for decision in [
        ("remove", "2027-04-09"),
        ("confirm", "2027-03-12"),
        ("set", "2027-04-09", "March 12, 2027"),
    ]:
        decided = due.decide(*decision)
        assert standing() == (["0312"], [], "call.pdf", None)
        due.undo(decided)
    due.decide("confirm", "2027-04-09")
    assert standing() == amended


def test_decision_sent_twice_under_one_name_is_made_once(server):
    typing = {"box": [72, 300, 300, 316], "text": "Staff must sign.", "request": "one"}
    answers = [server.decide(document, "type", **typing).json() for document in [server.held()] * 2]
    assert (answers[0], len(server.decisions(1))) == (answers[1], 1)


@pytest.mark.parametrize("search", ['"', "a AND (", "*", "text:x", "\0", "%", "'; --", "-x NEAR"])
def test_search_takes_any_text_as_text(tmp_path, search):
    held(store := Store(tmp_path), pdf(LINES), {})
    with store.reading() as db:
        assert queue(db, "all", search, 0)["documents"] == []


def test_typed_cells_follow_a_corrected_requirement_into_every_download(server, api):
    base = f"/api/documents/{server.add(pdf(['Applicants must register before they aply.']))}"
    cell = {"reviewer": "Ada", "row": "R001", "column": "owner", "before": ""}
    statuses = [
        api.post(f"{base}/rows", json=cell | {"value": name}).status_code for name in ("Al", "Di")
    ]
    assert statuses == [200, 409]
    server.correct(1, "aply.", "apply.")
    api.post(f"{base}/rows", json=cell | {"before": "Al", "value": "Gwendolyn"})
    for format in ("md", "csv", "json"):
        assert api.get(f"{base}/matrix/{format}").text.count("Gwendolyn") == 1
    (response,) = json.loads(api.get(f"{base}/matrix/json").text)["responses"]
    assert (response["id"], response["text"][-6:]) == ("R001", "apply.")


def test_field_decisions_move_one_value_and_can_be_taken_back(server, api):
    lines = [
        "Award Floor: $900",
        "",
        "Award Ceiling: $500",
        "",
        "Application Due Date: May 3, 2027",
    ]
    base = f"/api/documents/{server.add(pdf(lines))}"

    def changed(field, value="", **more):
        decision = {"reviewer": "Ada", "field": field, "value": value} | more
        return api.post(f"{base}/fields", json=decision).json()

    def dates(notice):
        return [each["value"] for each in notice["fields"]["application_due"]]

    assert "award_floor" in [each["field"] for each in api.get(f"{base}/notice").json()["problems"]]
    notice = changed("award_ceiling", "5,000", index=0)
    ceiling = notice["fields"]["award_ceiling"][0]
    assert notice["fields"]["award_floor"][0]["status"] == "trusted"
    assert (ceiling["value"], ceiling["page"], ceiling["text"]) == (5000, None, "")
    added = changed("application_due", "June 1, 2027", how="add")
    removed = changed("application_due", how="remove", index=0)
    assert (dates(added), dates(removed)) == (["2027-05-03", "2027-06-01"], ["2027-06-01"])
    undos = [{"reviewer": "Bo", "event": each["event"]} for each in (added, removed, added, added)]
    assert [api.post(f"{base}/undo", json=each).status_code for each in undos] == [
        409,
        200,
        200,
        409,
    ]
    assert dates(api.get(f"{base}/notice").json()) == ["2027-05-03"]
    assert "no such value" in changed("application_due", how="confirm", index=4)["detail"]
