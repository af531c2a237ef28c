import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from conftest import posix_only

from everypage.model.options import Options, flag
from everypage.profiles.profile import load_profile

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEVER_ENDS = re.compile(r"serve|--watch|--ray")


def blocks(doc, language):
    return re.findall(rf"```{language}\n(.*?)```", doc.read_text("utf-8"), re.DOTALL)


@posix_only("the examples are for a POSIX shell")
@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_examples_run_and_links_lead_somewhere(doc, tmp_path):
    for folder in (tmp_path, tmp_path / "examples", tmp_path / "scans"):
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    for profile in blocks(doc, "toml"):
        (tmp_path / profile.split()[1]).write_text(profile)
    surroundings = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    for line in "".join(blocks(doc, "sh")).splitlines():
        if line.startswith("everypage ") and not NEVER_ENDS.search(line):
            done = subprocess.run(
                line, shell=True, cwd=tmp_path, env=surroundings, capture_output=True
            )
            assert done.returncode in (0, 3, 4), (line, done.stderr)
    for code in blocks(doc, "python"):
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    for target in re.findall(r"\]\(([^)#:]+)[#)]", doc.read_text("utf-8")):
        assert (doc.parent / target).exists()


def test_examples_give_what_the_readme_says(cli):
    assert cli("read", ROOT / "examples/notice.pdf").returncode == 0
    done = cli("read", ROOT / "examples/blotted.pdf")
    assert (done.returncode, "page 3 needs review" in done.errors) == (3, True)


def test_every_option_and_floor_is_documented():
    assert all(
        flag(option.name) in (ROOT / "docs/reading.md").read_text("utf-8")
        for option in fields(Options)
    )
    for p in map(load_profile, ("default", "nih", "nsf", "doe", "dod")):
        assert (
            f"| `{p.name}` | {p.confidence_floor} | {p.value_floor} | {p.identifier_floor} |"
            in (ROOT / "docs/gate.md").read_text("utf-8")
        )
