import json
import subprocess
import time

import pytest
from conftest import COMMAND
from pages import AMOUNT, BODY, pdf, saved, scan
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


def wait_for(condition, run):
    for _ in range(6000):
        if condition():
            return
        assert run.poll() is None
        time.sleep(0.02)
    pytest.fail("it never happened")


def test_tree_is_mirrored_and_one_bad_file_stops_nothing(cli, put, tmp_path):
    for name, data in {
        "a.pdf": pdf([AMOUNT]),
        "a.tif": saved(scan(), "TIFF"),
        "deep/bad.pdf": b"<html>",
        "deep/scan": pdf(BODY),
        "notes.txt": b"hi",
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
        "notes.txt": "skipped",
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
    put("in/a.pdf", b"")
    read_again("--pages", "1")
    assert not (tmp_path / "out/a.pdf.md").exists()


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
