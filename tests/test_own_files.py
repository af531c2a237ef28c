"""The user's files are theirs: we replace only what we wrote, and say what we leave out."""

import csv
import hashlib
import io
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pikepdf
import psutil
import pytest
from conftest import COMMAND, WINDOWS, posix_only
from pages import AMOUNT, BODY, at, edited, pdf, saved, scan, together

import everypage
from everypage.disk.marks import is_ours
from everypage.model.options import checked_options
from everypage.run.bench import bench, cores
from everypage.run.inputs import named
from everypage.run.progress import Watcher
from everypage.run.session import Session

DUTIES = ["Applicants must register.", "Each applicant must name an auditor for the project."]


@pytest.mark.parametrize(
    "arguments",
    [
        "a.pdf --metrics a.pdf",
        "a.pdf --log a.pdf",
        "a.pdf --log b.pdf",
        "a.pdf --metrics notes.txt",
        "a.pdf --log a.pdf --overwrite",
        "a.pdf -o x.md --log x.md",
        "-o a.pdf b.pdf",
        "a.pdf --profile p.toml -o p.toml --format md",
    ],
)
def test_no_option_destroys_a_file(cli, put, tmp_path, arguments):
    files = {"a.pdf": pdf(["A"]), "b.pdf": pdf(["B"]), "notes.txt": b"n", "p.toml": b"spot_check=0"}
    for name, data in files.items():
        put(name, data)
    assert cli("read", *arguments.split()).returncode == 2
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_standard_input_is_an_input_too(put):
    path = put("i.png", data := saved(scan()))
    with path.open("rb") as file:
        command = [*COMMAND, "read", "-", "--format", "md", "-o", path]
        assert subprocess.run(command, stdin=file, capture_output=True).returncode == 2
    assert path.read_bytes() == data


def test_own_result_is_replaced_until_someone_changes_it(cli, put, tmp_path):
    put("a.pdf", pdf(["A"])), put("b.pdf", pdf(["B"]))
    assert [cli("read", "a.pdf", "-o", "out.pdf").returncode for _ in range(2)] == [0, 0]
    if is_ours(tmp_path / "out.pdf"):  # not every file system keeps the note
        assert cli("read", "b.pdf", "-o", "out.pdf").returncode == 0
    put("out.pdf", pdf(["Signed by the dean"]))
    assert cli("read", "a.pdf", "-o", "out.pdf").returncode == 2
    assert cli("read", "a.pdf", "-o", "out.pdf", "--overwrite").returncode == 0


def typed_into(path):
    """Fill in a matrix as a person would, and return a function that gives its rows."""
    if path.suffix == ".xlsx":
        sheet = (book := openpyxl.load_workbook(path))["Matrix"]
        sheet["J3"], sheet["J4"], sheet["K4"] = "Bo", "Zoë", "See p. 4"
        sheet["O2"], sheet["O4"] = "Due", 5
        book.save(path)
        return lambda: list(openpyxl.load_workbook(path)["Matrix"].values)
    if path.suffix == ".csv":
        rows = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
        rows[0][4] = "Duty"
        rows[0].append("Due")
        rows[-2][9], rows[-1][9:11] = "Bo", ["Zoë", "See p. 4"]
        rows[-1].append("5")
        csv.writer(text := io.StringIO(), delimiter=";").writerows(rows)
        path.write_bytes(text.getvalue().encode("cp1252"))
        return lambda: list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
    *head, first, second = path.read_text("utf-8").splitlines()
    typed = [first.replace("|  |  |  | app", "| Bo |  |  | app")]
    typed += [second.replace("|  |  |  | app", "| Zoë | See p. 4 |  | app")]
    path.write_text("\n".join([*head, *typed]), "utf-8")
    return lambda: [line.split(" | ") for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("name", ["m.csv", "m.xlsx", "m.md"])
def test_what_people_typed_in_a_matrix_is_kept(cli, put, tmp_path, name):
    cli("notice", put("n.pdf", pdf([DUTIES[0], "", DUTIES[1]])), "-o", name)
    rows = typed_into(path := tmp_path / name)
    as_edited = path.read_bytes()
    amended = put("n.pdf", pdf(["Budgets must be signed.", "", DUTIES[1]]))
    for _ in range(2):
        cli("notice", amended, "-o", name)
        by_duty = {row[4]: " ".join(map(str, row)) for row in rows() if len(row) > 9}
        assert "Zoë See p. 4" in by_duty[DUTIES[1]]
        assert "NOT FOUND THIS TIME Bo" in by_duty[DUTIES[0]]
        assert name == "m.md" or by_duty[DUTIES[1]].endswith("5")
    assert path.with_stem("m (earlier 1)").read_bytes() == as_edited


def test_bytes_that_are_hashed_are_read_and_kept(put, tmp_path):
    first, gone = put("a.pdf", data := pdf(BODY, [AMOUNT])), put("b.pdf", pdf(["Moved"]))

    class Meddler(Watcher):
        def started(self, name, pages):
            first.write_bytes(pdf(["Another document"]))
            gone.unlink(missing_ok=True)

    options = checked_options(store=tmp_path / "store", workers=1)
    with Session(options, [Meddler()]) as session:
        inputs = map(named, [first, put("c.pdf", pdf(["C"])), gone, put("d.pdf", pdf(["D"]))])
        documents = [outcome.document for outcome in session.read(inputs)]
    assert [document and document.pages[-1].text for document in documents] == [
        AMOUNT,
        "C",
        None,
        "D",
    ]
    assert (tmp_path / "store/originals" / hashlib.sha256(data).hexdigest()).read_bytes() == data


def test_time_for_ocr_starts_anew_with_each_arrival(monkeypatch):
    with Session(checked_options(ocr_timeout=1000)) as session:
        later = time.time() + 2000
        monkeypatch.setattr("time.time", lambda: later)
        assert session.document(named(pdf(scan()))).status == "trusted"


def test_pages_past_the_end_and_attachments_are_no_success(cli, put):
    done = cli("read", put("a.pdf", pdf(BODY, BODY)), "--pages", "1,40-50")
    assert (done.returncode, "40-50" in done.errors, "40-50" in done.text) == (4, True, True)
    done = cli("read", "a.pdf", "--pages", "1-3")
    assert (done.returncode, "has 2 pages" in done.errors) == (0, True)
    attached = edited(pdf(BODY), lambda file: file.attachments.__setitem__("budget.bin", b"\0\1"))
    done = cli("read", put("b.pdf", attached))
    assert (done.returncode, "budget.bin" in done.errors) == (4, True)


def test_only_text_that_really_repeats_is_left_out():
    pages = [
        together(
            at(40, [f"Invoice {5120 + n}"]),
            at(200, BODY),
            at(730, [f"Total {total}"]),
            at(765, [f"Harbour Supplies, page {n}"]),
        )
        for n, total in enumerate((310, 311, 955), start=1)
    ]
    document = everypage.read(pdf(*pages))
    for text in (document.to_markdown(), " ".join(chunk["text"] for chunk in document.chunks())):
        assert all(figure in text for figure in ("5121", "5122", "5123", "310", "311", "955"))
        assert text.count("Harbour Supplies") == 1


@pytest.mark.parametrize("revision", [3, 4, 6])
def test_password_with_umlauts(revision):
    lock = pikepdf.Encryption(
        user="pässwörd", owner="o", R=revision, aes=revision > 3, metadata=revision > 3
    )
    data = edited(pdf([AMOUNT]), id, encryption=lock)
    for typed in ("pässwörd", "pa\u0308sswo\u0308rd"):
        assert everypage.read(data, password=typed).pages[0].text == AMOUNT


def test_chunk_size_of_zero_is_refused():
    with pytest.raises(everypage.UsageError):
        everypage.read(pdf(BODY)).chunks(0)


@posix_only("needs a POSIX shell and links")
def test_closed_streams_and_link_loops(put, tmp_path):
    put("a.pdf", pdf([AMOUNT]))
    (tmp_path / "loop.md").symlink_to("loop.md")

    def run(rest):
        line = f"{' '.join(COMMAND)} read a.pdf {rest}"
        done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done.returncode, "48,250" in done.stdout

    assert [run(">&-"), run("-o loop.md"), run("-o a.md >&- <&-")] == [(1, False)] * 2 + [
        (0, False)
    ]
    assert [run("gone.pdf 2>&-"), run("gone.pdf 2>/dev/full")] == [(1, True)] * 2


def test_broken_install_is_named(cli, put, tmp_path):
    put("broken/cv2.py", "raise ImportError('libGL.so.1 is missing')")
    put("worse/cv2.py", "import os; os.write(2, b'illegal instruction set'); os._exit(7)")
    for folder, cause in ("broken", "libGL.so.1"), ("worse", "illegal instruction set"):
        path = os.pathsep.join([str(tmp_path / folder), os.environ.get("PYTHONPATH", "")])
        done = cli("read", put("a.pdf", pdf(BODY)), env={"PYTHONPATH": path})
        assert (done.returncode, cause in done.errors) == (1, True)


def test_threads_share_one_worker_a_core():
    bench.dismiss()
    before, data = set(psutil.Process().children()), pdf(BODY, BODY, BODY)
    with ThreadPoolExecutor(8) as threads:
        assert {d.status for d in threads.map(everypage.read, [data] * 8)} == {"trusted"}
    assert len(set(psutil.Process().children()) - before) <= cores()


@pytest.mark.skipif(not WINDOWS, reason="only Windows locks open files and leaves * to programs")
def test_windows_patterns_and_open_outputs(cli, put, tmp_path):
    put("a.pdf", pdf(["One"])), put("b [1].pdf", pdf(["Two"]))
    with put("out.md", "open elsewhere").open():
        done = cli("read", "*.pdf", "-o", "out.md")
    assert (done.returncode, "out (2).md" in done.errors) == (1, True)
    assert all(word in (tmp_path / "out (2).md").read_text() for word in ("One", "Two"))
