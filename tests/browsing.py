"""Opens the review app in Chromium, and does what a clerk does there."""

import csv
import io
import re
import shutil
import subprocess
from contextlib import closing

import pytest
from conftest import WINDOWS
from playwright.sync_api import expect, sync_playwright
from reviewing import Server

HOSTILE = "Offerors must type <script>document.title='run'</script> and =1+1 here."
A_LOOK_MS = 350  # that a person takes; an Enter that comes sooner is a double press
SAVES = re.compile(r"/pages/\d+$")
NOTICE = [
    *("Opportunity Number: ABC-27-001", "", "Application Due Date: March 12, 2027", ""),
    *("Application Due Date: October 5, 2027", "", "Award Ceiling: $500,000", ""),
    "Applicants must register before they apply.",
]


@pytest.fixture(scope="module")
def browser():
    if WINDOWS and not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(Server(tmp_path_factory.mktemp("store"))) as running:
        yield running


@pytest.fixture
def open_tab(browser, server):
    problems = []

    def opened(place="", name="Ada", at=server):
        tab = context.new_page()
        tab.on("pageerror", problems.append)
        own = (at.address, "blob:")
        tab.on("request", lambda each: each.url.startswith(own) or problems.append(each.url))
        tab.goto(f"{at.link}&{place}")
        tab.get_by_label("Your name").fill(name)
        tab.keyboard.press("Enter")
        return tab

    with closing(browser.new_context(viewport={"width": 1366, "height": 650})) as context:
        yield opened
    assert not problems


@pytest.fixture
def open_page(open_tab):
    def opened(document, name="Ada"):
        tab = open_tab(f"view=page&document={document}&page=1", name)
        expect(tab.locator("#approve")).to_be_enabled()
        return tab

    return opened


def enter(tab, *texts):
    for text in texts:
        tab.keyboard.type(text) if text else tab.wait_for_timeout(A_LOOK_MS)
        tab.keyboard.press("Enter")


def all_saved(tab):
    expect(tab.locator("#saving")).to_have_text("All saved")


def press(tab, name, within="body"):
    tab.locator(within).get_by_role("button", name=name, exact=True).click()


def give(tab, files, to="#files"):
    given = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    tab.set_input_files(to, given)


def downloaded(tab, label, then=lambda: None):
    with tab.expect_download() as download:
        press(tab, "Download", "header")
        press(tab, label, "#downloads")
        then()
    return download.value.path()


def hold_posts(tab, pattern=SAVES):
    """Keep saves waiting, and return a function that lets them all through."""
    waiting, is_open = [], []

    def handle(route):
        route.continue_() if is_open or route.request.method != "POST" else waiting.append(route)

    def release():
        is_open.append(True)
        for route in waiting:
            route.continue_()

    tab.route(pattern, handle)
    return release


def text_of(path, *options):
    return subprocess.run(["pdftotext", *options, path, "-"], capture_output=True, text=True).stdout


def rows_in_libreoffice(path, folder):
    shutil.copy(path, folder / "book.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "csv", "book.xlsx"]
    subprocess.run(command, cwd=folder, check=True)
    return list(csv.reader(io.StringIO((folder / "book.csv").read_text("latin-1"))))


def drag(tab, x0, top, x1, bottom):
    """The box is in points on the upright page."""
    frame = tab.locator("#sheet").bounding_box()
    scale = frame["width"] / 612
    tab.mouse.move(frame["x"] + x0 * scale, frame["y"] + top * scale)
    tab.mouse.down()
    tab.mouse.move(frame["x"] + x1 * scale, frame["y"] + bottom * scale, steps=2)
    tab.mouse.up()
