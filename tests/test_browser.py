"""The review app in Chromium, used as a clerk would use it."""

import io
import subprocess
from contextlib import closing
from itertools import pairwise

import docx
import openpyxl
import pikepdf
import pytest
from browsing import (
    HOSTILE,
    SAVES,
    all_saved,
    downloaded,
    drag,
    enter,
    give,
    hold_posts,
    press,
    rows_in_libreoffice,
    text_of,
)
from conftest import needs
from offices import stored
from pages import BODY, at, blotted, edited, pdf, saved, scan, table, together
from playwright.sync_api import expect
from reviewing import LINES, Server, on_disk, unique
from signing import signed

pytest_plugins = ["browsing"]


def test_long_stretch_by_keyboard_with_slow_refused_and_cut_saves(server, open_page):
    tab, posts = open_page(document := server.held(pages=6)), []

    def unreliable(route):
        if route.request.method != "POST":
            return route.continue_()
        posts.append(route)
        if len(posts) in (2, 11):
            route.fulfill(status=500, body="no")
        elif len(posts) == 7:
            route.fetch()  # it is saved, and only the answer is lost
            route.abort()
        elif len(posts) == 16:
            route.abort()
        else:
            route.continue_()

    tab.route(SAVES, unreliable)
    for number in range(1, 7):
        expect(tab.locator("#page-title")).to_contain_text(f"Page {number} Needs review")
        expect(tab.locator("#approve")).to_be_enabled()
        enter(tab, "$48,250", "$3,192", "April")
        expect(tab.locator("#saving")).not_to_have_text("Saving…")
        if tab.get_by_role("button", name="Try again").count():
            press(tab, "Try again")
        all_saved(tab)
        tab.keyboard.press("Control+Enter")
    expect(tab.locator("#next")).to_contain_text("Nothing in this document is waiting")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Search")).to_be_focused()
    assert (len(posts), len(server.decisions(document))) == (28, 24)
    for number in range(1, 7):
        page = server.page(document, number)
        assert (page["text"].split(), page["reviewer"]) == (" ".join(LINES).split(), "Ada")


@pytest.mark.parametrize("status", [409, 422, 500, None])
def test_failed_save_shows_and_stops_the_approval_behind_it(server, open_page, status):
    tab = open_page(document := server.held(doubts={"$3,192": "$3\ufffd,192"}))
    waiting = []
    tab.route(SAVES, lambda route: waiting.append(route), times=1)
    enter(tab, "$3,192")
    tab.keyboard.press("Control+Enter")
    while not waiting:
        tab.wait_for_timeout(10)
    waiting[0].fulfill(status=status, json={"detail": "no"}) if status else waiting[0].abort()
    expect(tab.locator("#tray")).to_contain_text("Not saved: “$3,192”")
    expect(tab.locator("#tray")).to_contain_text("Page 1 of held.pdf was not approved")
    assert server.decisions(document) == []


def test_keys_typed_during_a_save_stay_and_approve_takes_what_is_in_the_box(server, open_page):
    tab = open_page(document := server.held())
    release = hold_posts(tab)
    enter(tab, "$48,250 net", "$3,192")
    tab.keyboard.type("Ap")
    release()
    expect(tab.locator("#saving")).to_have_text("Not saved")
    tab.keyboard.type("ril")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#page-title")).to_contain_text("Approved by Ada")
    assert [each[2] for each in server.decisions(document)] == [
        "$48,250 net",
        "$3,192",
        "April",
        None,
    ]


def test_double_enter_and_double_click_act_once(server, open_page):
    tab = open_page(document := server.held(pages=2, doubts={"April": "Aprll", "Rent": "Rant"}))
    tab.keyboard.type("Rent")
    tab.evaluate(
        """() => { for (const _ of [1, 2]) entry.dispatchEvent(
            new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true })) }"""
    )
    expect(tab.locator("#entry")).to_have_value("Aprll")
    enter(tab, "April")
    tab.dblclick("#approve")
    expect(tab.locator("#page-title")).to_contain_text("Page 2")
    all_saved(tab)
    assert [each[1:] for each in server.decisions(document)] == [
        *(("correct", "Rent"), ("correct", "April"), ("approve", None))
    ]


def test_typing_decides_nothing_and_survives_an_upload_and_a_reload(server, open_page):
    tab = open_page(document := server.held())
    tab.click("#page-title")
    tab.keyboard.type("Mar")
    tab.evaluate(
        """() => { const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["Staff must sign."], "dropped.txt"));
            dataTransfer.items.add(new File(["Staff must sign."], "again.txt"));
            dispatchEvent(new DragEvent("drop", { dataTransfer })) }"""
    )
    expect(tab.locator("#tray")).to_contain_text("again.txt was already here")
    tab.keyboard.type("ch")
    expect(tab.locator("#name")).to_have_text("held.pdf")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.reload()
    expect(tab.locator("#entry")).to_have_value("March")
    assert server.decisions(document) == []


def test_one_key_does_not_trust_unread_digits_or_unchecked_doubts(server, open_page):
    tab = open_page(document := server.held(doubts={"Rent": "Rant", "$3,192": "$3\ufffd,192"}))
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#tray")).to_contain_text("still unread")
    enter(tab, "$3,192")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("dialog")).to_contain_text("1 doubt on this page was not checked")
    tab.keyboard.press("Enter")
    expect(tab.locator("dialog")).to_have_count(0)
    all_saved(tab)
    assert server.page(document)["status"] == "review"


def test_doubts_come_in_reading_order_and_one_that_is_passed_comes_round_again(server, open_page):
    tab = open_page(server.held())
    for key, doubt in (("ArrowDown", "$3,792"), ("ArrowDown", "Aprll"), ("ArrowUp", "$3,792")):
        tab.keyboard.press(key)
        expect(tab.locator("#entry")).to_have_value(doubt)
    enter(tab, "$3,192", "April")
    expect(tab.locator("#entry")).to_have_value("$48,260")
    expect(tab.locator("#spot-title")).to_contain_text("1 doubt left")


def test_two_tabs_keep_their_names_and_a_change_withdraws_the_approval(server, open_page):
    document = server.held(doubts={"April": "Aprll"})
    ada, bo = open_page(document), open_page(document, "Bo")
    ada.reload()
    expect(ada.locator("#approve")).to_be_enabled()
    enter(ada, "April")
    ada.keyboard.press("Control+Enter")
    expect(ada.locator("#page-title")).to_contain_text("Approved by Ada")
    enter(bo, "May")
    expect(bo.locator("#tray")).to_contain_text("Someone else has changed this word to “April”")
    press(bo, "Discard")
    bo.locator("#text").get_by_text("Travel").click()
    enter(bo, "Food")
    expect(bo.locator("#reasons")).to_contain_text("Bo changed this page after Ada approved it")
    assert [each[:2] for each in server.decisions(document)] == [
        *(("Ada", "correct"), ("Ada", "approve"), ("Bo", "correct"))
    ]


def test_decisions_are_taken_back_by_key_and_from_the_history(server, open_page):
    tab = open_page(document := server.held(doubts={"April": "Aprll"}))
    enter(tab, "April")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#page-title")).to_contain_text("Approved")
    tab.keyboard.press("Control+z")
    expect(tab.locator("#page-title")).to_contain_text("Needs review")
    tab.get_by_role("link", name="History").click()
    press(tab, "Take back")
    expect(tab.locator("tr.undone")).to_have_count(2)
    tab.go_back()
    expect(tab.locator("#entry")).to_have_value("Aprll")
    assert [each[1] for each in server.decisions(document)] == [
        "correct",
        "approve",
        "undo",
        "undo",
    ]


def test_typing_stays_in_its_box_when_a_slow_undo_moves_the_words(server, open_page):
    tab = open_page(document := server.held(doubts={"Rent": "Rant", "April": "Aprll"}))
    enter(tab, "The yearly rent")
    all_saved(tab)
    release = hold_posts(tab, "**/undo")
    tab.keyboard.press("Control+z")
    tab.keyboard.type("Ap")
    release()
    expect(tab.locator("#tray")).to_contain_text("Taken back")
    enter(tab, "ril")
    all_saved(tab)
    assert server.decisions(document)[-1] == ("Ada", "correct", "April")


@needs("soffice")
def test_words_typed_into_a_sentence_and_a_cell_reach_the_downloads(server, open_page, tmp_path):
    rows = [["Item", "Year 1", "Year 2"], ["Rent", "", "$900"], ["Travel", "$40", "$50"]]
    gap = together(["Applicants must"], at(90, ["before they apply."], x=200), table(rows))
    tab = open_page(server.add(unique(gap)))
    drag(tab, 154, 80, 198, 93)
    enter(tab, "register")
    drag(tab, 224, 224, 290, 238)
    enter(tab, "$800")
    matrix = downloaded(tab, "Matrix (CSV)").read_text("utf-8")
    assert "Applicants must register before they apply." in matrix
    book = rows_in_libreoffice(downloaded(tab, "Tables (Excel)"), tmp_path)
    assert any(row[:1] == ["Rent"] and "800" in row[1] for row in book)


def test_turned_page_is_shown_upright_zoomed_and_typed_in_order(server, open_page):
    turned = edited(unique(LINES), lambda document: document.pages[0].rotate(180, relative=True))
    tab = open_page(document := server.add(turned))
    first, last = (tab.locator("rect.word").nth(at).bounding_box() for at in (0, -1))
    assert (first["x"] < last["x"], first["y"] < last["y"]) == (True, True)
    drag(tab, 72, 300, 300, 316)
    enter(tab, "Staff must sign")
    all_saved(tab)
    typed = server.page(document)["words"][-3:]
    assert [word["text"] for word in sorted(typed, key=lambda w: -w["x0"])] == [
        "Staff",
        "must",
        "sign",
    ]
    tab.keyboard.press("Alt+Equal")
    assert tab.locator("rect.word").first.bounding_box()["width"] > 1.4 * first["width"]
    fits = "() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert tab.evaluate(fits) == [1366, 650]


@needs("pdftotext")
def test_page_marked_for_rescanning_is_given_its_better_scan(server, open_tab):
    tab = open_tab(f"view=page&document={server.add(pdf(LINES, blotted()))}")
    expect(tab.locator("#page-title")).to_contain_text("Page 2 Needs review")
    press(tab, "New scan")
    enter(tab, "A blot")
    tab.locator("#text .word").first.click()
    enter(tab, "Mended")
    for answer in ("Keep the page", "Use it anyway"):
        all_saved(tab)
        give(tab, {"better.png": saved(scan([*BODY, "Quayside"]), dpi=(200, 200))}, "#scan")
        expect(tab.locator("dialog")).to_contain_text("1 correction on this page will no longer")
        press(tab, answer)
    expect(tab.locator("#page-title")).to_contain_text("Page 2 Trusted")
    pages = text_of(downloaded(tab, "Searchable PDF")).split("\f")
    assert (len(pages), "Travel" in pages[0], "Quayside" in pages[1]) == (3, True, True)
    tab.get_by_role("link", name="History").click()
    expect(tab.locator("tr", has_text="Mended")).to_contain_text("Superseded")


def test_many_figures_are_checked_at_once(server, open_tab):
    tab = open_tab(f"view=figures&document={(document := server.held(pages=3))}")
    expect(tab.locator("#figures image")).to_have_count(6)
    enter(tab, "$48,250", "$3,192")
    press(tab, "Confirm 4 figures as shown")
    press(tab, "Next figures")
    expect(tab.locator("main")).to_contain_text("No doubtful figure is left")
    assert [each[2] for each in server.decisions(document)] == [
        *("$48,250", "$3,192", "$48,260", "$3,792", "$48,260", "$3,792")
    ]


def test_one_undo_takes_back_figures_confirmed_together_and_its_message_passes(server, open_tab):
    tab = open_tab(f"view=figures&document={(document := server.held(pages=2))}")
    tab.clock.install()
    expect(tab.locator("#figures image")).to_have_count(4)
    enter(tab, "$48,250")
    press(tab, "Confirm 3 figures as shown")
    press(tab, "Undo")
    expect(tab.locator("#tray")).to_contain_text("Taken back: 3 figures")
    expect(tab.locator("#figures li")).to_have_count(3)
    assert [each[1] for each in server.decisions(document)].count("undo") == 3
    tab.clock.fast_forward("01:00")
    assert tab.locator("#tray li").count() == 0


def test_words_are_added_at_the_clicked_word_of_a_sheet_which_has_no_pdf(server, open_page):
    book = openpyxl.Workbook()
    for row in (["Item", "Cost"], ["Desk", "Five"], ["Chair", "Six"]):
        book.active.append(row)
    book.save(data := io.BytesIO())
    tab = open_page(document := server.add(data.getvalue(), "a.xlsx"))
    release = hold_posts(tab)
    for word, text in (("Desk", "lamp shade"), ("Chair", "leg")):
        tab.locator("#text").get_by_text(word).click()
        tab.keyboard.press("Alt+KeyW")
        enter(tab, text)
    release()
    all_saved(tab)
    cells = [cell["text"] for cell in server.page(document)["tables"][0]["cells"]]
    assert cells[2:] == ["Desk lamp shade", "Five", "Chair leg", "Six"]
    expect(tab.locator("#downloads section").first).to_contain_text("DocumentTables (Excel)")


def test_word_file_is_corrected_by_numbers_while_saves_are_slow(server, open_page):
    source = docx.Document()
    source.add_paragraph("Pay the fee and the fee again.")
    grid = source.add_table(2, 2)
    for place, text in {(0, 0): "Item", (0, 1): "Cost", (1, 1): "$5"}.items():
        grid.cell(*place).text = text
    tab = open_page(document := server.add(stored(source), "a.docx"))
    release = hold_posts(tab)
    tab.get_by_label("Fill this cell").click()
    enter(tab, "Desk lamp")
    for number, text in ((2, "first small fee"), (5, "tax"), (9, "$6")):
        tab.locator("#text .word").nth(number).click()
        enter(tab, text)
    release()
    all_saved(tab)
    page = server.page(document)
    assert page["text"].startswith("Pay the first small fee and the tax again.")
    assert [cell["text"] for cell in page["tables"][0]["cells"]] == [
        "Item",
        "Cost",
        "Desk lamp",
        "$6",
    ]


def test_queue_is_searched_and_filtered_and_a_document_removed(server, open_tab):
    server.held(name="Zebra held.pdf")
    server.add(unique(["The zebra crossing is closed."]), "road.pdf")
    tab = open_tab()
    tab.keyboard.type("zebr")
    expect(tab.locator("#documents .name")).to_have_text(["road.pdf", "Zebra held.pdf"])
    tab.get_by_role("link", name="Needs a person 1").click()
    expect(tab.locator("#documents .name")).to_have_text(["Zebra held.pdf"])
    tab.get_by_role("link", name="All 2").click()
    tab.reload()
    expect(tab.locator("#documents .name")).to_have_text(["road.pdf", "Zebra held.pdf"])
    press(tab, "Remove road.pdf")
    press(tab, "Remove for good")
    expect(tab.locator("#documents .name")).to_have_text(["Zebra held.pdf"])
    tab.get_by_role("link", name="Removed documents").click()
    expect(tab.locator("tbody")).to_contain_text("Adaroad.pdf")
    assert b"crossing" not in on_disk(server.folder)


def test_messages_cover_nothing_and_are_dismissed(open_tab):
    tab = open_tab("show=all")
    give(tab, {f"bad{number}.bin": bytes([0, number]) for number in range(3)})
    expect(tab.locator("#jobs .bad")).to_have_count(3)
    boxes = [each.bounding_box() for each in tab.locator("#jobs .bad").all()]
    assert all(a["y"] + a["height"] <= b["y"] for a, b in pairwise(boxes))
    listing = tab.locator(".listing").bounding_box()
    assert listing["x"] + listing["width"] <= boxes[0]["x"]
    for left in (2, 1, 0):
        tab.locator("#jobs .bad button").first.click()
        expect(tab.locator("#jobs .bad")).to_have_count(left)


def test_cut_upload_page_and_download_say_so_and_can_be_tried_again(open_tab):
    tab = open_tab()
    for path in ("jobs?*", "documents/*/pages/1", "documents/*/export/text"):
        tab.route(f"**/api/{path}", lambda route: route.abort(), times=1)
    give(tab, {"cut.pdf": unique(LINES)})
    press(tab, "Try again", "#tray")
    tab.locator("#jobs li", has_text="cut.pdf").get_by_role("link", name="Open").click()
    press(tab, "Try again", "main")
    expect(tab.locator("#text")).to_contain_text(LINES[0])
    press(tab, "Download", "header")
    press(tab, "Text", "#downloads")
    expect(tab.locator("#tray")).to_contain_text("The download failed")
    assert LINES[0] in downloaded(tab, "Text").read_text("utf-8")
    expect(tab.locator("#tray li")).to_have_count(0)


def test_files_that_are_not_on_the_server_are_not_saved_and_are_tried_again_together(open_tab):
    tab, waiting = open_tab("show=all&search=unsent"), []
    tab.route("**/api/jobs?*", lambda route: waiting.append(route), times=1)
    give(tab, {f"unsent{number}.txt": f"Note {number}.".encode() for number in range(3)})
    expect(tab.locator("#saving")).to_have_text("Saving…")
    tab.route("**/api/jobs?*", lambda route: route.abort(), times=2)
    while not waiting:
        tab.wait_for_timeout(10)
    waiting[0].abort()
    expect(tab.locator("#tray")).to_contain_text("Not added: unsent0.txt and 2 other files")
    expect(tab.locator("#saving")).to_have_text("Not saved")
    with tab.expect_event("dialog") as warning:
        tab.close(run_before_unload=True)
    warning.value.dismiss()
    press(tab, "Try again")
    expect(tab.locator("#documents .name")).to_have_count(3)
    all_saved(tab)


@needs("pdftotext")
def test_uploads_outlast_a_killed_server_and_locked_files_download(open_tab, tmp_path):
    locked = edited(pdf(scan(LINES)), id, encryption=pikepdf.Encryption(user="pä", owner="boss"))
    with closing(Server(tmp_path)) as own:
        tab = open_tab("show=all", at=own)
        give(tab, {"locked.pdf": locked})
        expect(tab.locator("#jobs .bad p")).to_have_text("The PDF needs a password.")
        tab.get_by_label("Password for locked.pdf").fill("pä")
        tab.keyboard.press("Enter")
        expect(tab.locator("#documents .name")).to_have_text(["locked.pdf"])
        give(tab, {"long.pdf": pdf(*[scan()] * 300), "short.pdf": pdf(LINES)})
        expect(tab.locator("#jobs li", has_text="short.pdf")).to_contain_text("Waiting")
        own.stop(is_killed=True)
        expect(tab.get_by_role("alert")).to_contain_text("everypage has stopped")
        own.start()
        expect(tab.get_by_role("alert")).to_have_count(0)
        press(tab, "Cancel", "#jobs li:has-text('long.pdf')")
        expect(tab.locator("#documents .name")).to_have_text(["short.pdf", "locked.pdf"])
        tab.get_by_role("link", name="locked.pdf").click()
        tab.get_by_label("Password").fill("pä")
        tab.keyboard.press("Enter")
        expect(tab.locator("#text")).to_contain_text("Reports")
        copy = downloaded(tab, "Searchable PDF")
        assert (text_of(copy), "Reports" in text_of(copy, "-upw", "pä")) == ("", True)
        assert list((tmp_path / "uploads").iterdir()) == []


@needs("pdfsig")
def test_signed_file_downloads_whole_or_searchable(server, open_page):
    tab = open_page(server.add(signed(pdf(scan(LINES)))))
    whole = downloaded(tab, "Searchable PDF", lambda: press(tab, "The signed original"))
    verdict = subprocess.run(["pdfsig", whole], capture_output=True, text=True).stdout
    assert "Signature is Valid" in verdict
    copy = downloaded(tab, "Searchable PDF", lambda: press(tab, "A searchable copy"))
    assert "Reports" in text_of(copy)


def test_text_stays_text(server, open_page):
    tab = open_page(server.add(unique([HOSTILE]), "<img src=x>.pdf"))
    expect(tab.locator("#text")).to_contain_text(HOSTILE)
    expect(tab.locator("#name")).to_have_text("<img src=x>.pdf")
    tab.get_by_role("link", name="Notice").click()
    tab.get_by_role("link", name="Matrix").click()
    expect(tab.locator("#notice")).to_contain_text(HOSTILE)
    assert (tab.title(), tab.locator("body script, body img").count()) == ("everypage", 0)
