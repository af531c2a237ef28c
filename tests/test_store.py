import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pikepdf
import pytest
from conftest import COMMAND, WINDOWS, posix_only
from pages import BODY, blotted, edited, pdf, scan

import everypage
from everypage.model.options import checked_options
from everypage.review import corrections, current, pages
from everypage.review.database import Conflict
from everypage.review.decisions import decide, take_back
from everypage.review.queue import queue
from everypage.review.store import Store
from everypage.run.inputs import named
from everypage.run.session import Session

STORED = Path(__file__).with_name("stored")
HELD = pdf(BODY, blotted())


@pytest.fixture
def store(tmp_path):
    everypage.read(HELD, store=tmp_path / "store")
    return Store(tmp_path / "store")


def state(store, view=current.summary):
    with store.reading() as db:
        return view(db, 1)


def correct(store, word, text, reviewer="Ada"):
    detail = {"box": word[1:5], "before": word.text, "after": text}
    return decide(store, 1, 2, reviewer, "correct", detail).event


def words(store):
    return state(store, current.current_document).pages[1].words


def test_held_page_becomes_a_task_with_its_picture_in_a_private_store(store):
    assert [(task["page"], task["state"]) for task in state(store)["tasks"]] == [(2, "open")]
    with store.reading() as db:
        assert [(row[0], row[1][:2]) for row in db.execute("SELECT page, jpeg FROM pictures")] == [
            (2, b"\xff\xd8")
        ]
    assert WINDOWS or not any(
        path.stat().st_mode & 0o077 for path in [store.folder, *store.folder.rglob("*")]
    )


def test_reading_again_makes_no_duplicate_and_keeps_corrections(store):
    first = words(store)[0]
    correct(store, first, "Corrected twice")
    decide(store, 1, 2, "Ada", "approve", {})
    page = everypage.read(HELD, store=store.folder).pages[1]
    assert (page.status, page.reviewer, page.text[:15]) == ("trusted", "Ada", "Corrected twice")
    assert [task["state"] for task in state(store)["tasks"]] == ["done"]
    audit = state(store, current.audit_record)
    assert [reading["text"].split()[0] for reading in audit["readings"]] == [
        BODY[0].split()[0],
        first.text,
    ]
    assert [(e["action"], e["reviewer"]) for e in audit["events"] if e["reviewer"]] == [
        ("correct", "Ada"),
        ("approve", "Ada"),
    ]


def test_page_left_unread_is_filled_in_by_a_later_reading(tmp_path):
    for no_ocr, status in [(True, "unread"), (False, "trusted"), (True, "trusted")]:
        assert everypage.read(pdf(scan()), store=tmp_path, no_ocr=no_ocr).status == status
    assert [task["state"] for task in state(Store(tmp_path))["tasks"]] == ["done"]


def test_field_problems_and_spot_checks_become_tasks(tmp_path, put):
    everypage.read_notice(
        pdf(BODY), store=tmp_path / "store", profile=put("all.toml", "spot_check = 1")
    )
    assert {task["kind"] for task in state(Store(tmp_path / "store"))["tasks"]} == {
        "field",
        "spot-check",
    }


def test_two_reviewers_at_once_lose_nothing(store):
    before = words(store)[:20]
    with ThreadPoolExecutor(4) as reviewers:
        list(
            reviewers.map(
                lambda at: correct(store, before[at], f"a{at} b{at}", f"R{at % 2}"), range(20)
            )
        )
    assert [word.text for word in words(store)[:40]] == [
        f"{part}{at}" for at in range(20) for part in "ab"
    ]
    with pytest.raises(Conflict):
        correct(store, before[0], "late")
    with pytest.raises(Conflict):
        decide(store, 1, 2, "Ada", "approve", {}, revision=1)


def test_audit_record_cannot_be_rewritten(store):
    for statement in ("DELETE FROM events", "UPDATE readings SET data = ''"):
        with pytest.raises(everypage.OutputError, match="append-only"), store.writing() as db:
            db.execute(statement)


def test_kill_in_the_middle_of_a_write_loses_nothing(store):
    correct(store, words(store)[0], "Kept")
    before = state(store, current.audit_record)
    script = f"""
import os, pathlib
from everypage.review.events import record
from everypage.review.store import Store
with Store(pathlib.Path({str(store.folder)!r})).writing() as db:
    record(db, 1, None, None, "read", {{"filler": "x" * 9_000_000}})
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode in (9, -9)
    assert state(store, current.audit_record) == before


@posix_only("needs a limit on file size")
def test_full_disk_is_an_error_that_loses_nothing(store, put):
    import resource

    before, room = (
        state(store, current.audit_record),
        (store.folder / "everypage.sqlite").stat().st_size,
    )
    command = [*COMMAND, "read", put("more.pdf", pdf(*[BODY] * 20)), "--store", store.folder]
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, "the change was not made" in done.stderr) == (1, True)
    assert state(store, current.audit_record) == before


def test_store_from_a_newer_version_is_refused(store):
    sqlite3.connect(store.folder / "everypage.sqlite").execute(
        "PRAGMA user_version = 99"
    ).connection.close()
    with pytest.raises(everypage.OutputError, match="newer"):
        Store(store.folder)


LOCKED = edited(HELD, id, encryption=pikepdf.Encryption(user="pw", owner="boss"))


def is_in_the_clear(folder):
    data = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return [part in data for part in (b"awardee", b"Amended", b"JFIF")]


def test_encrypted_file_is_stored_encrypted(tmp_path):
    with Session(checked_options(store=tmp_path, password="pw")) as session:
        session.notice(session.document(named(LOCKED)))
        correct(session.store, words(session.store)[0], "Amended")
    assert is_in_the_clear(tmp_path) == [False] * 3
    assert state(Store(tmp_path))["locked"]
    with pytest.raises(everypage.PasswordError):
        words(Store(tmp_path))
    assert everypage.read(LOCKED, store=tmp_path, password="boss").pages[1].text[:7] == "Amended"


def test_store_of_format_1_opens_whole_and_is_encrypted_once_the_password_is_given(tmp_path):
    """The fixture is a dump of a store that version 0.1.0 wrote."""
    data = (STORED / "locked.pdf").read_bytes()
    with closing(sqlite3.connect(tmp_path / "everypage.sqlite")) as db:
        db.executescript((STORED / "format-1.sql").read_text("utf-8"))
    before = state(Store(tmp_path), current.current_document).pages[0]
    assert (before.text[:7], before.reviewer) == ("Amended", "Ada")
    assert is_in_the_clear(tmp_path)[:2] == [True, True]
    assert everypage.read(data, store=tmp_path, password="pw").pages[0] == before
    assert is_in_the_clear(tmp_path) == [False] * 3
    with pytest.raises(everypage.OutputError, match="append-only"), Store(tmp_path).writing() as db:
        db.execute("DELETE FROM events")


def test_store_of_format_2_opens_as_it_was_written(tmp_path):
    """The fixture is a dump. Both its documents were typed in, approved, and then corrected."""
    with closing(sqlite3.connect(tmp_path / "everypage.sqlite")) as db:
        db.executescript((STORED / "format-2.sql").read_text("utf-8"))
    with Store(tmp_path).reading() as db:
        listed = [(each["locked"], each["pages"][0]["reviewer"]) for each in current.overview(db)]
        assert (listed, queue(db, "all", "quayside", 0)["counts"]["all"]) == (
            [(True, "Ada"), (False, "Ada")],
            1,
        )
        page = current.current_document(db, 1).pages[0]
    assert page.text == "Staff must sign.\n\nat Quayside"
    notice = everypage.read_notice(STORED / "locked.pdf", store=tmp_path, password="pw")
    assert (notice.fields["agency"][0].value, notice.doubted_pages) == ("Port Authority", [])
    read = everypage.read(STORED / "locked.pdf", store=tmp_path, password="pw")
    assert "at Quayside" in read.pages[0].text


def test_correction_does_not_replay_the_ones_before_it(store, monkeypatch):
    applied, apply = [], corrections.apply
    monkeypatch.setattr(corrections, "apply", lambda *given: applied.append(apply(*given)))
    for number in range(30):
        correct(store, words(store)[0], f"word{number}")
    assert len(applied) == 30
    with store.reading() as db:
        assert pages.replayed(db, 1, 2) == pages.standing_of(db, 1, 2)


def test_taking_back_respects_what_was_built_on_a_decision(store):
    def standing():
        page = state(store, current.current_document).pages[1]
        return page.words[0].text, page.reviewer, state(store)["tasks"][0]["state"]

    first = correct(store, words(store)[0], "One")
    second = correct(store, words(store)[0], "Two")
    decide(store, 1, 2, "Ada", "approve", {})
    third = correct(store, words(store)[0], "Three", "Bo")
    assert standing() == ("Three", None, "open")
    take_back(store, 1, third, "Bo")
    assert standing() == ("Two", "Ada", "done")
    with pytest.raises(Conflict, match="later change"):
        take_back(store, 1, first, "Bo")
    take_back(store, 1, second, "Bo")
    assert standing() == ("One", None, "open")


def test_command_removes_a_document_or_nothing(store, cli):
    assert cli("remove", 1, "nothing.pdf", "--store", store.folder).returncode == 1
    assert is_in_the_clear(store.folder) == [True, False, True]
    assert cli("remove", 1, "--store", store.folder).returncode == 0
    assert (is_in_the_clear(store.folder), list(store.originals.iterdir())) == ([False] * 3, [])
    assert "no store" in cli("remove", 1, "--store", "elsewhere").errors
    with pytest.raises(everypage.OutputError, match="append-only"), store.writing() as db:
        db.execute("DELETE FROM removals")
