import json
import os
import signal
import struct
import subprocess
import time
import zlib
from contextlib import closing, suppress

import pikepdf
import psutil
import pytest
from conftest import COMMAND, needs, posix_only
from pages import AMOUNT, BODY, edited, pdf, scan

import everypage
from everypage.model import limits
from everypage.run.pool import LocalPool
from everypage.sources.source import Source

WIDE = scan().resize((2200, 1700))


def statuses(document):
    return [page.reasons[0] if page.status == "unread" else "read" for page in document.pages]


@posix_only("the faults are made with POSIX signals and limits")
@pytest.mark.parametrize(
    ("misbehaviour", "reason"),
    [
        ("time.sleep(600)", "timeout"),
        ("os.abort()", "crashed"),
        ("os.kill(os.getppid(), signal.SIGKILL)", "crashed"),
        ("bytearray(8 << 30)", "crashed"),
    ],
    ids=["hangs", "crashes", "kills its worker", "exhausts memory"],
)
@pytest.mark.parametrize("workers", [1, 2])
def test_bad_page_costs_that_page_alone(fake_tesseract, misbehaviour, reason, workers):
    fake_tesseract(misbehaviour)
    document = everypage.read(
        pdf(scan(), WIDE, BODY, scan()), engine="tesseract", workers=workers, page_timeout=8
    )
    assert statuses(document) == ["read", reason, "read", "read"]
    assert "Page 2 was not read" in document.to_markdown()


def hoard(source):
    return bytearray(2 * limits.WORKER_BYTES)


@posix_only("only Linux bounds a worker's memory")
def test_worker_cannot_take_more_than_its_memory():
    with closing(LocalPool(1)) as pool:
        assert pool.submit(hoard, Source("", ""), 60).exception().code == "memory-limit"
        assert pool.submit(bool, Source("", ""), 60).result() is True


def test_page_limit_keeps_the_first_scans_and_all_typed_pages():
    document = everypage.read(
        pdf(scan(), BODY, scan(), scan(), BODY, scan()), ocr_max_pages=2, workers=2
    )
    assert statuses(document) == ["read", "read", "read", "page-limit", "read", "page-limit"]


def test_time_limit_keeps_what_was_read(fake_tesseract):
    fake_tesseract("time.sleep(600)")
    document = everypage.read(
        pdf(scan(), WIDE, scan(), BODY), engine="tesseract", ocr_timeout=8, workers=1
    )
    assert statuses(document) == ["read", "time-limit", "time-limit", "read"]


def test_size_limit_shrinks_a_page_or_leaves_it_unread():
    (page,) = everypage.read(pdf(scan(dpi=300)), ocr_max_dim=1650).pages
    assert (AMOUNT in page.text, "150 dpi" in page.route) == (True, True)
    assert statuses(everypage.read(pdf(scan(), BODY), ocr_max_dim=400)) == ["size-limit", "read"]


def test_image_past_the_limit_is_refused_from_its_header():
    header = b"IHDR" + struct.pack(">IIBBBBB", 90_000, 90_000, 1, 0, 0, 0, 0)
    png = (
        b"\x89PNG\r\n\x1a\n\0\0\0\x0d"
        + header
        + struct.pack(">I", zlib.crc32(header))
        + b"\0\0\0\0IDAT"
    )
    with pytest.raises(everypage.InputError, match="limit"):
        everypage.read(png)


def test_file_past_the_limit_is_refused(tmp_path):
    with (path := tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(everypage.InputError, match="limit"):
        everypage.read(path)


def test_page_past_a_limit_is_unread():
    def bomb(document):
        packed = zlib.compress(b" " * (limits.PAGE_CONTENT_BYTES + 1), 1)
        document.pages[1].Contents = document.make_stream(packed, Filter=pikepdf.Name.FlateDecode)

    data = edited(pdf([f"{n:04} " + "x" * 500 for n in range(500)], BODY, BODY), bomb)
    assert statuses(everypage.read(data)) == ["too-large", "too-large", "read"]


@posix_only("needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_interrupt_leaves_no_process_or_file(fake_tesseract, tmp_path, stop):
    fake_tesseract(f"open({str(tmp_path / 'busy')!r}, 'w'); time.sleep(600)")
    (temporary := tmp_path / "tmp").mkdir()
    command = [*COMMAND, "read", "-", "--engine", "tesseract", "-o", temporary / "out.md"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(temporary)},
    ) as run:
        run.stdin.write(pdf(WIDE, WIDE))
        run.stdin.close()
        while not (tmp_path / "busy").exists():
            assert run.poll() is None
            time.sleep(0.05)
        assert not list(temporary.iterdir())  # so that even SIGKILL leaves nothing
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, stop))
        assert (run.wait(60), run.stderr.read()) == (130, b"")
    assert all(
        child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, 3)[1]
    )
    assert not list(temporary.iterdir())


@needs("strace")
def test_reading_opens_no_network_socket(put, tmp_path):
    trace = tmp_path / "trace"
    command = [
        "strace",
        "-f",
        "-e",
        "trace=socket,execve",
        "-o",
        trace,
        *COMMAND,
        "read",
        put("a.pdf", pdf(BODY, scan())),
        "--format",
        "json",
    ]
    done = subprocess.run(
        command,
        capture_output=True,
        check=True,
        env=os.environ | {"ORT_DISABLE_TELEMETRY": "0", "HOME": str(tmp_path / "home")},
    )
    assert json.loads(done.stdout)["pages"][1]["source"] == "ocr"
    assert trace.read_text().count("execve") > 1  # the workers were followed too
    assert "AF_INET" not in trace.read_text()
    assert not (tmp_path / "home").exists()


def test_engine_that_hangs_does_not_outlive_its_page(fake_tesseract, tmp_path):
    fake_tesseract(f"open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid())); time.sleep(600)")
    assert statuses(everypage.read(pdf(WIDE), engine="tesseract", page_timeout=15)) == ["timeout"]
    with suppress(psutil.NoSuchProcess):
        left = psutil.wait_procs([psutil.Process(int((tmp_path / "pid").read_text()))], 10)[1]
        assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)


@posix_only("needs POSIX signals")
def test_interrupt_while_loading_is_quiet(cli, put, tmp_path):
    put("early/argparse.py", "import os, signal; os.kill(os.getpid(), signal.SIGINT)")
    done = cli("engines", env={"PYTHONPATH": str(tmp_path / "early")})
    assert (done.returncode, done.errors) == (130, "")
