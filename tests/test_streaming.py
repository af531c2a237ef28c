"""A long file is written out while it is read, and a batch's workers finish whole files."""

import json
import subprocess

import pytest
from conftest import COMMAND
from pages import at, pdf, sentences, together

import everypage
from everypage.layout.document.parts import LONG_PAGES


def chapter(number):
    title = at(90, [f"{number // 5 + 1}.{number % 5} Harbor works"], font="Helvetica-Bold", size=16)
    footer = at(760, [f"Harbor Trust, page {number + 1}"], size=8)
    return together(title, at(130, sentences(4, number)), footer)


@pytest.fixture(scope="module")
def long_file():
    return pdf(*map(chapter, range(LONG_PAGES + 11)))


def test_first_pages_are_printed_before_the_last_are_read(long_file, put, tmp_path):
    path, log = put("long.pdf", long_file), tmp_path / "log"
    command = [*COMMAND, "read", path, "--log", log, "--workers", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        first = run.stdout.readline()
        read_by_then = len(log.read_bytes().splitlines())
        printed = first + run.stdout.read()
    assert read_by_then < LONG_PAGES
    assert printed.decode() == everypage.read(path).to_markdown()
    assert printed.count(b"Harbor Trust") == 1
    assert json.loads(log.read_bytes().splitlines()[-1])["pages"] == LONG_PAGES + 11


def test_pages_can_be_taken_one_by_one(long_file):
    pages = everypage.read(long_file, pages="1-20").pages
    assert list(everypage.iter_pages(long_file, pages="1-20")) == pages
    assert next(everypage.iter_pages(long_file)) == pages[0]
    with pytest.raises(everypage.InputError):
        list(everypage.iter_pages(b"\0\1"))


@pytest.mark.parametrize("format", ["md", "json"])
def test_batch_gives_what_read_gives_however_a_file_was_spread(cli, put, tmp_path, format):
    sizes = [1, 70, 2, 3, 1]
    for n, size in enumerate(sizes):
        put(f"in/{n}.pdf", pdf(*map(chapter, range(size))))
    assert cli("batch", "in", "-o", "out", "--format", format, "--workers", 2).returncode == 0
    manifest = json.loads((tmp_path / "out/manifest.json").read_bytes())
    assert [each["pages"] for each in manifest["files"]] == sizes
    for n in range(len(sizes)):
        document = everypage.read(tmp_path / f"in/{n}.pdf")
        document.path = f"{n}.pdf"
        wanted = document.to_markdown() if format == "md" else document.to_json()
        assert (tmp_path / f"out/{n}.pdf.{format}").read_bytes().decode() == wanted
