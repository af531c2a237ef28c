import json
import os
import subprocess
import sys

import pytest
from conftest import COMMAND, posix_only
from pages import AMOUNT, BODY, blotted, pdf, scan
from prometheus_client.parser import text_string_to_metric_families


def test_exit_status_follows_the_pages(cli, put):
    good, held, missing = (
        put("good.pdf", pdf(BODY)),
        put("held.pdf", pdf(BODY, blotted())),
        "missing.pdf",
    )
    assert (cli("read", good).returncode, cli("read", good).errors) == (0, "")
    done = cli("read", held)
    assert (done.returncode, "page 2 needs review" in done.errors) == (3, True)
    done = cli("read", held, "--no-ocr")
    assert (done.returncode, "page 2 unread" in done.errors) == (4, True)
    done = cli("read", good, missing, held, "--format", "json")
    assert (done.returncode, missing in done.errors) == (1, True)
    assert [json.loads(line)["path"] for line in done.text.splitlines()] == [str(good), str(held)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        (b"PK\x03\x04", "damaged"),
        (b"%PDF-1.4\n1 0 obj", "damaged"),
    ],
)
def test_file_that_cannot_be_opened_gets_one_line(cli, put, tmp_path, data, cause):
    done = cli("read", put("bad.pdf", data), "-o", "out.md")
    assert (done.returncode, done.errors.count("\n")) == (1, 1)
    assert "bad.pdf" in done.errors
    assert cause in done.errors
    assert [path.name for path in tmp_path.iterdir()] == ["bad.pdf"]


@pytest.mark.parametrize(
    "arguments",
    [
        "--pages 3-1",
        "--pages x",
        "--ocr-max-pages 0",
        "--ocr-max-dim 5",
        "--ocr-timeout nan",
        "--workers -1",
        "--no-ocr --force-ocr",
        "--ocr-lang en",
        "--ocr-lang xyz",
        "--engine other",
        "--profile none",
        "--engine builtin --ocr-lang rus",
        "--chunk 5",
        "-o out.docx",
        "other.pdf --format pdf",
    ],
)
def test_wrong_usage_is_refused_before_any_work(cli, arguments):
    done = cli("read", "missing.pdf", *arguments.split())
    assert (done.returncode, done.text, "missing.pdf" in done.errors) == (2, "", False)


def test_standard_input_pages_and_variables(cli):
    done = cli(
        "read",
        "-",
        "--format",
        "json",
        input=pdf(["One"], ["Two"], ["Three"]),
        env={"EVERYPAGE_PAGES": "2-"},
    )
    assert [(page["number"], page["text"]) for page in json.loads(done.text)["pages"]] == [
        (2, "Two"),
        (3, "Three"),
    ]


def test_extension_picks_the_format(cli, put, tmp_path):
    cli("read", put("a.pdf", pdf([AMOUNT])), "-o", "a.txt")
    assert (tmp_path / "a.txt").read_text() == f"{AMOUNT}\n\f"


def test_log_and_metrics_hold_no_text_or_password(cli, put, tmp_path):
    cli(
        "read",
        put("a.pdf", pdf(BODY, blotted())),
        "gone.pdf",
        "--log",
        "a.log",
        "--metrics",
        "a.prom",
        "--password",
        "sesame",
    )
    log, metrics = (tmp_path / "a.log").read_text(), (tmp_path / "a.prom").read_text()
    events = [json.loads(line) for line in log.splitlines() if "a.pdf" in line]
    assert [event["event"] for event in events] == ["started", "page", "page", "finished"]
    assert events[2]["seconds"].keys() == {"route", "recognise", "layout", "gate"}
    counts = {
        (s.name, *s.labels.values()): s.value
        for family in text_string_to_metric_families(metrics)
        for s in family.samples
    }
    assert (
        counts["everypage_pages_total", "ocr", "review"]
        == counts["everypage_failures_total", "file"]
        == 1
    )
    assert not any(secret in log + metrics for secret in ("sesame", "awardee", "$48"))


def test_script_without_a_main_guard_works(put):
    put("a.pdf", pdf(BODY, scan(), scan()))
    script = put(
        "script.py", "import everypage\nprint(len(everypage.read('a.pdf', workers=2).pages))"
    )
    done = subprocess.run(
        [sys.executable, script], cwd=script.parent, capture_output=True, text=True, check=True
    )
    assert (done.stdout, done.stderr) == ("3\n", "")


@posix_only("needs a pseudo-terminal")
def test_terminal_gets_a_progress_bar(put, fake_tesseract):
    import pty

    fake_tesseract("time.sleep(1)")
    wide = scan().resize((2200, 1700))
    ours, theirs = pty.openpty()
    subprocess.run(
        [*COMMAND, "read", put("a.pdf", pdf(wide, wide)), "--engine", "tesseract"],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    )
    assert b"of 2 pages" in os.read(ours, 100_000)


def test_help_loads_no_heavy_library():
    code = (
        "import sys, everypage.cli.read; print({'numpy', 'cv2', 'pydantic', 'rich', 'PIL'} & "
        "set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
        == "set()\n"
    )
