import json
import os
import subprocess
from unittest.mock import patch

import pikepdf
import pytest
from conftest import COMMAND, WINDOWS, posix_only, wait_for
from pages import AMOUNT, BODY, edited, pdf, saved, scan
from ray_cluster import NODE, private_cluster


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file()
    }


def outcomes(folder):
    return {
        file["path"]: file["status"]
        for file in json.loads((folder / "manifest.json").read_text())["files"]
    }


def test_tree_is_mirrored_and_one_bad_file_stops_nothing(cli, put, tmp_path):
    for name, data in {
        "a.pdf": pdf([AMOUNT]),
        "a.tif": saved(scan(), "TIFF"),
        "deep/bad.pdf": b"<html>",
        "deep/scan": pdf(BODY),
        "notes.bin": b"\0\1",
    }.items():
        put(f"in/{name}", data)
    done = cli("batch", "in", "-o", "in/out")
    assert (done.returncode, "5 files: 3 trusted, 1 failed, 1 skipped" in done.errors) == (1, True)
    assert list(tree(tmp_path / "in/out")) == [
        "a.pdf.md",
        "a.tif.md",
        "deep/scan.md",
        "manifest.json",
    ]
    assert outcomes(tmp_path / "in/out") == {
        "a.pdf": "trusted",
        "a.tif": "trusted",
        "deep/bad.pdf": "failed",
        "deep/scan": "trusted",
        "notes.bin": "skipped",
    }


def test_second_run_redoes_only_what_changed(cli, put, tmp_path):
    for name in "abc":
        put(f"in/{name}.pdf", pdf([name * 3], [AMOUNT]))

    def read_again(*options):
        (tmp_path / "log").unlink(missing_ok=True)
        cli("batch", "in", "-o", "out", "--log", "log", *options)
        return sorted(
            {json.loads(line)["path"] for line in (tmp_path / "log").read_text().splitlines()}
        )

    assert (read_again(), read_again("--workers", "1")) == (["a.pdf", "b.pdf", "c.pdf"], [])
    put("in/a.pdf", pdf(["Changed"]))
    (tmp_path / "out/b.pdf.md").unlink()
    assert (read_again(), len(read_again("--pages", "1"))) == (["a.pdf", "b.pdf"], 3)
    assert list(tree(tmp_path / "out")) == ["a.pdf.md", "b.pdf.md", "c.pdf.md", "manifest.json"]


def test_files_that_people_keep_among_the_results_are_left_alone(cli, put, tmp_path):
    theirs = {"README.md": b"ours", "a.pdf.md": b"my notes", "manifest.json": b'{"files": 3}'}
    for name, data in theirs.items():
        put(f"out/{name}", data)
    put("in/README", b"\0\1 not a document")
    for text in ("First", "Second"):
        put("in/a.pdf", pdf([text]))
        done = cli("batch", "in", "-o", "out")
    found = tree(tmp_path / "out")
    assert found.keys() - theirs.keys() == {"a.pdf (2).md", "manifest (2).json"}
    assert theirs.items() <= found.items()
    assert b"Second" in found["a.pdf (2).md"]
    assert "manifest (2).json" in done.errors
    put("out/a.pdf (2).md", "edited by hand")
    put("in/a.pdf", pdf(["The third"]))
    cli("batch", "in", "-o", "out")
    assert tree(tmp_path / "out")["a.pdf (2).md"] == b"edited by hand"


def test_failure_keeps_the_last_good_output(cli, put, tmp_path):
    put("in/a.pdf", edited(pdf([AMOUNT]), id, encryption=pikepdf.Encryption(user="pw", owner="o")))
    for options, status in (["--password", "pw"], 0), (["--force-ocr"], 1):
        assert cli("batch", "in", "-o", "out", *options).returncode == status
        assert "48,250" in (tmp_path / "out/a.pdf.md").read_text()
    (result,) = json.loads((tmp_path / "out/manifest.json").read_text())["files"]
    assert (result["status"], result["earlier_output"]) == ("failed", "a.pdf.md")
    cli("batch", "in", "-o", "out", "--password", "pw", "--pages", "1")
    assert list(tree(tmp_path / "out")) == ["a.pdf.md", "manifest.json"]


def test_folder_with_a_journal_and_no_ledger_is_carried_on(cli, put, tmp_path):
    put("in/a.pdf", pdf(["First"]))
    cli("batch", "in", "-o", "out")
    (tmp_path / "out/.everypage-outputs").unlink()
    put("in/a.pdf", pdf(["Second"]))
    cli("batch", "in", "-o", "out")
    assert list(found := tree(tmp_path / "out")) == ["a.pdf.md", "manifest.json"]
    assert b"Second" in found["a.pdf.md"]


def test_what_is_left_out_is_named_and_is_no_success(cli, put, tmp_path):
    for name in ("Thumbs.db", "._a.pdf", "~$draft.docx"):
        put(f"in/{name}", b"\0\5\26\7")
    put("in/~$100k award.pdf", pdf([AMOUNT]))
    assert cli("batch", "in", "-o", "out").returncode == 0
    assert (tmp_path / "out/~$100k award.pdf.md").exists()
    names = ["photo.heic"] if WINDOWS else ["photo.heic", "linked"]
    put("in/photo.heic", b"\0\0\0\x18ftypheic")
    if not WINDOWS:
        (tmp_path / "in/linked").symlink_to(put("elsewhere/b.pdf", pdf(BODY)).parent)
    for _ in range(2):
        done = cli("batch", "in", "-o", "out")
        assert (done.returncode, all(name in done.errors for name in names)) == (4, True)


def test_drop_folder_keeps_each_document_of_one_name(cli, put, tmp_path):
    (tmp_path / "in").mkdir()
    command = [*COMMAND, "batch", "in", "-o", "out", "--watch"]
    results = [tmp_path / "out/scan.pdf.md", tmp_path / "out/scan.pdf (2).md"]
    with subprocess.Popen(command, cwd=tmp_path) as run:
        try:
            for text, result in zip(("Monday", "Tuesday"), results, strict=True):
                put("in/scan.pdf", pdf(scan([f"Received on {text}", *BODY])))
                wait_for(result.exists, run)
                (tmp_path / "in/scan.pdf").unlink()
            manifest = tmp_path / "out/manifest.json"
            wait_for(lambda: "(2)" in manifest.read_text(), run)
        finally:
            run.terminate()
    put("in/scan.pdf", pdf(["Wednesday"]))
    cli("batch", "in", "-o", "out")
    assert ("Monday" in results[0].read_text(), "Tuesday" in results[1].read_text()) == (True, True)
    assert len(json.loads(manifest.read_text())["files"]) == 3


def test_killed_batch_ends_with_the_same_output(cli, put, tmp_path):
    for number in range(30):
        put(f"in/{number:02}.pdf", pdf([f"File {number}"], scan(dpi=120)))
    cli("batch", "in", "-o", "whole", "--format", "json")
    for done in (3, 9, 15):
        with subprocess.Popen(
            [*COMMAND, "batch", "in", "-o", "out", "--format", "json"], cwd=tmp_path
        ) as run:
            wait_for(lambda done=done: len(list(tmp_path.glob("out/*.pdf.json"))) >= done, run)
            run.kill()
    assert "done before" in cli("batch", "in", "-o", "out", "--format", "json").errors
    assert tree(tmp_path / "out") == tree(tmp_path / "whole")


def test_drop_folder_waits_for_a_file_to_be_complete(put, tmp_path):
    data = pdf(scan())
    put("in/slow.pdf", data[: len(data) // 2])
    put("in/quick.pdf", data)
    with subprocess.Popen([*COMMAND, "batch", "in", "-o", "out", "--watch"], cwd=tmp_path) as run:
        try:
            wait_for((tmp_path / "out/manifest.json").exists, run)
            assert outcomes(tmp_path / "out") == {"quick.pdf": "trusted"}
            put("in/slow.pdf", data)
            wait_for(lambda: outcomes(tmp_path / "out").get("slow.pdf") == "trusted", run)
        finally:
            run.terminate()


@pytest.fixture
def cluster(fake_tesseract, tmp_path):
    fake_tesseract("os.kill(os.getppid(), signal.SIGKILL)")
    with private_cluster(tmp_path / "home") as started:
        started.second = started.add_node(**NODE)
        started.wait_for_nodes()
        yield started


@posix_only("Ray has no clusters on Windows")
def test_cluster_survives_a_lost_node_and_a_file_that_kills_workers(cli, put, tmp_path, cluster):
    for number in range(24):
        put(f"in/{number:02}.pdf", pdf([f"File {number}"], scan(dpi=120), scan(dpi=150)))
    cli("batch", "in", "-o", "local", "--format", "json")
    with subprocess.Popen(
        [*COMMAND, "batch", "in", "-o", "ray", "--format", "json", "--ray", cluster.address],
        cwd=tmp_path,
    ) as run:
        wait_for((tmp_path / "ray/02.pdf.json").exists, run)
        cluster.remove_node(cluster.second, allow_graceful=False)
        assert run.wait(300) == 0
    assert tree(tmp_path / "ray") == tree(tmp_path / "local")
    put("deadly/a.pdf", pdf(scan().resize((2200, 1700)), BODY))
    assert (
        cli(
            "batch", "deadly", "-o", "out", "--engine", "tesseract", "--ray", cluster.address
        ).returncode
        == 4
    )
    assert json.loads((tmp_path / "out/manifest.json").read_text())["files"][0]["unread"] == [1]


@posix_only("Ray has no clusters on Windows")
def test_cluster_that_dies_leaves_a_manifest(put, tmp_path):
    for number in range(60):
        put(f"in/{number:02}.pdf", pdf([f"File {number}"], scan(dpi=120)))
    with private_cluster(tmp_path / "home") as cluster:
        command = [*COMMAND, "batch", "in", "-o", "out", "--ray", cluster.address]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
            wait_for((tmp_path / "out/02.pdf.md").exists, run)
            cluster.head_node.kill_gcs_server()
            cluster.head_node.kill_raylet()
            said = run.communicate(timeout=200)[1]
    assert (run.returncode, "stopped answering" in said) == (1, True), said
    assert {"trusted", "waiting"} <= set(outcomes(tmp_path / "out").values())


@posix_only("Ray has no clusters on Windows")
def test_what_is_wrong_with_a_cluster_is_named(cli, put, tmp_path):
    put("in/a.pdf", pdf(BODY))
    assert "HOST:PORT" in cli("batch", "in", "-o", "out", "--ray", "ray://127.0.0.1:1").errors
    # Only the nodes get this module, which hides everypage from them.
    put("bare/sitecustomize.py", "import sys; sys.modules['everypage'] = None")
    put("older/sitecustomize.py", "import ray; ray.__version__ = '2.40.0'")
    with (
        patch.dict(os.environ, PYTHONPATH=str(tmp_path / "bare")),
        private_cluster(tmp_path / "home") as cluster,
    ):
        for folder, cause in ("", "lacks everypage"), ("older", "another version of Ray"):
            surroundings = {"PYTHONPATH": str(tmp_path / folder)}
            done = cli("batch", "in", "-o", "out", "--ray", cluster.address, env=surroundings)
            assert (done.returncode, cause in done.errors) == (1, True), done.errors
