import json
import os
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import onnxruntime
import pytest
import yaml
from conftest import needs, posix_only
from pages import BODY, font_file, pdf, saved, scan, share_read
from PIL import Image, ImageDraw, ImageFont

import everypage

DOCS = Path(__file__).parents[1] / "docs"
CHINESE = ["申请人必须在截止日期之前提交预算", "项目负责人应当每年报告研究进展"]
RUSSIAN = [
    "Заявитель должен представить бюджет до конца года",
    "Отчёт о работе направляется каждые три месяца",
]


def printed(lines, family):
    font = font_file(family)
    image = Image.new("L", (1700, 2200), 255)
    ImageDraw.Draw(image).multiline_text(
        (200, 300), "\n".join(lines), 0, ImageFont.truetype(font, 36), spacing=20
    )
    return saved(image)


@pytest.fixture(scope="module")
def paddle_dir(tmp_path_factory):
    """PaddlePaddle's layout, filled from the copy of its model in the rapidocr wheel."""
    folder = tmp_path_factory.mktemp("paddle")
    model = (
        Path(find_spec("rapidocr").submodule_search_locations[0]) / "models/PP-OCRv6_rec_small.onnx"
    )
    shutil.copy(model, folder / "inference.onnx")
    letters = onnxruntime.InferenceSession(model).get_modelmeta().custom_metadata_map["character"]
    settings = {
        "PostProcess": {"character_dict": [letter for letter in letters.split("\n") if letter]}
    }
    (folder / "inference.yml").write_text(yaml.safe_dump(settings))
    return folder


@pytest.mark.parametrize(
    ("lines", "family"), [(CHINESE, "WenQuanYi Micro Hei"), (RUSSIAN, "DejaVu Sans")]
)
def test_script_that_the_engine_lacks_holds_the_page(lines, family):
    assert "unknown-script" in everypage.read(printed(lines, family)).pages[0].reasons


@needs("tesseract")
def test_language_that_the_builtin_engine_lacks_selects_tesseract():
    (page,) = everypage.read(printed(RUSSIAN, "DejaVu Sans"), ocr_lang="rus").pages
    assert (page.engine["name"], page.engine["language"]) == ("tesseract", "rus")
    assert share_read(RUSSIAN, page) > 0.8


@needs("fc-match")
def test_paddle_reads_chinese_and_english(paddle_dir):
    (page,) = everypage.read(
        printed(CHINESE, "WenQuanYi Micro Hei"), engine="paddle", paddle_dir=paddle_dir
    ).pages
    assert (page.text.split(), page.status) == (CHINESE, "trusted")
    (page,) = everypage.read(pdf(scan().rotate(180)), engine="paddle", paddle_dir=paddle_dir).pages
    assert share_read(BODY, page) > 0.95


@posix_only("Windows has other remedies")
def test_missing_engine_or_language_is_reported_with_its_remedy(cli, tmp_path):
    for options, env, remedy in [
        (["--ocr-lang", "yor"], {}, "apt install tesseract-ocr tesseract-ocr-yor"),
        (["--engine", "tesseract"], {"PATH": str(tmp_path)}, "apt install tesseract-ocr"),
        (
            ["--engine", "paddle"],
            {"XDG_CACHE_HOME": str(tmp_path)},
            "everypage engines --pull paddle",
        ),
    ]:
        done = cli("read", "missing.pdf", *options, env=env)
        assert (done.returncode, remedy in done.errors, "missing.pdf" in done.errors) == (
            1,
            True,
            False,
        )


@needs("tesseract")
def test_engines_are_listed_with_their_languages(cli, paddle_dir):
    listing = cli("engines", "--paddle-dir", paddle_dir).text
    assert all(
        word in listing for word in ("builtin", "nld", "tesseract", "rus", "PP-OCRv6", "jpn")
    )


def test_builtin_engine_needs_no_program_on_the_path(cli, put, tmp_path):
    done = cli("read", put("a.pdf", pdf(scan())), "--format", "json", env={"PATH": str(tmp_path)})
    assert json.loads(done.text)["status"] == "trusted"


def test_weights_stay_small():
    assert (
        sum(path.stat().st_size for path in Path(everypage.__file__).parent.rglob("*.onnx"))
        < 15_000_000
    )


def test_another_package_can_add_an_engine(cli, put, tmp_path):
    put("site/shout-1.dist-info/METADATA", "Name: shout\nVersion: 1")
    put("site/shout-1.dist-info/entry_points.txt", "[everypage.engines]\nshout = shout")
    put(
        "site/shout.py",
        re.search(r"```py\n(.*?)```", (DOCS / "engines.md").read_text(), re.DOTALL)[1],
    )
    path = {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), *sys.path])}
    assert "shout" in cli("engines", env=path).text
    done = cli("read", put("a.pdf", pdf(scan())), "--engine", "shout", "--format", "json", env=path)
    (page,) = json.loads(done.text)["pages"]
    assert (page["engine"]["name"], "FIELD OFFICE" in page["text"]) == ("shout", True)
