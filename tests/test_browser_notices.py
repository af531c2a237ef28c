"""The notice screen in Chromium."""

from browsing import (
    A_LOOK_MS,
    NOTICE,
    all_saved,
    downloaded,
    enter,
    give,
    hold_posts,
    press,
    rows_in_libreoffice,
)
from conftest import needs
from pages import pdf
from playwright.sync_api import expect
from reviewing import unique

pytest_plugins = ["browsing"]


def field(tab, name):
    return tab.locator(f"[data-field={name}]")


def test_doubtful_field_waits_in_the_queue_until_it_is_settled(open_tab):
    tab = open_tab("show=fields&search=unnumbered")
    give(tab, {"unnumbered.pdf": unique(NOTICE[2:4] + NOTICE[6:])})
    tab.locator("#documents").get_by_role("link", name="opportunity number").click()
    press(tab, "There is none")
    expect(field(tab, "opportunity_number")).to_contain_text("None, says Ada")
    tab.go_back()
    expect(tab.get_by_role("link", name="Done 1")).to_be_visible()
    expect(tab.get_by_role("link", name="Fields 0")).to_be_visible()


def test_guessed_name_is_marked_as_in_the_download_and_the_matrix_is_filtered(server, open_tab):
    lines = ["Harbour Repair Program", "", "The Department of Transportation invites bids.", ""]
    lines += [NOTICE[-1], "", "Applicants must submit a budget."]
    tab = open_tab(f"view=notice&document={server.add(unique(lines))}")
    marked = downloaded(tab, "Brief and matrix (Markdown)").read_text("utf-8").count("**CHECK**")
    assert marked
    expect(tab.locator(".field.held .badge")).to_have_text(["Check"] * marked)
    tab.get_by_role("link", name="Matrix").click()
    tab.get_by_label("Filter the matrix").press_sequentially("BUDGET must")
    expect(tab.locator(".item")).to_contain_text(["submit a budget"])
    expect(tab.locator(".item")).to_have_count(1)


def test_checklist_and_criteria_are_shown_in_their_places(server, open_tab):
    lines = [
        *("Required Documents", "", "The application must include the following:", ""),
        *("1. Project Narrative (20 pages)", "2. Budget Justification", "3. Work Plan", ""),
        *("Evaluation Criteria", "", "1. Approach (60 points)", "2. Budget (40 points)"),
    ]
    tab, tops = open_tab(f"view=notice&document={server.add(unique(lines))}"), []
    for name, item in (("Checklist", "At most 20 pages"), ("Criteria", "Approach60")):
        tab.get_by_role("link", name=name).click()
        expect(tab.locator(".item.chosen")).to_contain_text(item)
        tops.append(float(tab.locator(".place rect.current").get_attribute("y")))
    assert tops[0] < tops[1]


def test_confirming_a_field_keeps_all_else_and_missed_ones_are_added(server, open_tab):
    tab = open_tab(f"view=notice&document={(document := server.add(unique(NOTICE)))}")
    field(tab, "award_ceiling").get_by_role("textbox").fill("600,000")
    field(tab, "application_due").get_by_role("button", name="Confirm").first.click()
    expect(field(tab, "application_due")).to_contain_text("Checked by Ada")
    expect(field(tab, "application_due").get_by_role("textbox")).to_have_count(2)
    expect(field(tab, "application_due")).to_contain_text("Application Due Date: March 12, 2027")
    expect(field(tab, "award_ceiling").get_by_role("textbox")).to_have_value("600,000")
    press(tab, "Save")
    typed = {"agency": "NSF", "opportunity_number": "RFP #12", "expected_awards": "1,200"}
    for name, text in (typed | {"questions_due": "March 1, 2027 5:00 PM ET"}).items():
        field(tab, name).get_by_role("textbox").fill(text)
        tab.keyboard.press("Enter")
    all_saved(tab)
    fields = server.api.get(f"/api/documents/{document}/notice").json()["fields"]
    assert [fields[name][0]["value"] for name in (*typed, "award_ceiling", "questions_due")] == [
        *("NSF", "RFP #12", 1200, 600_000, "2027-03-01T17:00")
    ]
    assert fields["questions_due"][0]["time_zone"] == "America/New_York"


def test_typing_goes_on_in_one_field_while_another_is_saved_and_moves(server, open_tab):
    tab = open_tab(f"view=notice&document={server.add(unique(NOTICE))}")
    release = hold_posts(tab, "**/fields")
    field(tab, "agency").get_by_role("textbox").click()
    enter(tab, "NSF")
    field(tab, "expected_awards").get_by_role("textbox").click()
    tab.keyboard.type("1,2")
    release()
    expect(field(tab, "agency")).to_contain_text("Checked by Ada")
    tab.keyboard.type("00")
    expect(field(tab, "expected_awards").get_by_role("textbox")).to_have_value("1,200")


def test_stale_confirm_is_refused_and_shows_the_colleagues_value(server, open_tab):
    tab = open_tab(f"view=notice&document={(document := server.add(unique(NOTICE)))}")
    expect(box := field(tab, "award_ceiling").get_by_role("textbox")).to_have_value("$500,000")
    theirs = {"reviewer": "Bo", "field": "award_ceiling", "value": "$750K"}
    server.api.post(f"/api/documents/{document}/fields", json=theirs)
    field(tab, "award_ceiling").get_by_role("button", name="Confirm").click()
    expect(tab.locator("#tray")).to_contain_text("Someone else has changed this field")
    expect(box).to_have_value("$750,000")


def test_slow_answer_never_shows_under_another_documents_name(server, open_tab):
    slow, other = server.add(unique(NOTICE)), server.add(unique(["Award Ceiling: $7"]), "other.pdf")
    tab, waiting = open_tab(), []
    tab.route(f"**/documents/{slow}/notice", lambda route: waiting.append(route))
    tab.goto(f"{server.address}/#view=notice&document={slow}")
    while not waiting:
        tab.wait_for_timeout(10)
    tab.goto(f"{server.address}/#view=notice&document={other}")
    expect(box := field(tab, "award_ceiling").get_by_role("textbox")).to_have_value("$7")
    with tab.expect_event("requestfinished", lambda each: f"/{slow}/notice" in each.url):
        waiting[0].continue_()
    tab.wait_for_timeout(A_LOOK_MS)
    assert (box.input_value(), tab.inner_text("#name")) == ("$7", "other.pdf")


@needs("soffice")
def test_package_shows_each_item_in_its_place_and_its_matrix_is_filled_in(open_tab, tmp_path):
    amendment = ["Amendment 1", "", "The application due date is extended to April 9, 2027."]
    tab = open_tab()
    give(
        tab,
        {"call.pdf": pdf(NOTICE[:4] + NOTICE[6:]), "amendment 1.pdf": pdf(amendment)},
        "#package",
    )
    enter(tab, "Harbour call")
    tab.locator("#jobs li", has_text="Harbour call.zip").get_by_role("link", name="Open").click()
    tab.get_by_title("Page 1 of call.pdf").click()
    expect(tab.locator("#page-title")).to_have_text("Page 1 Trustedcall.pdf")
    expect(tab.locator("#downloads section").first).to_contain_text("DocumentTables (Excel)")
    tab.get_by_role("link", name="Notice").click()
    tab.get_by_role("link", name="Changes").click()
    expect(tab.locator(".item.chosen")).to_contain_text("2027-04-09")
    expect(tab.locator(".place")).to_contain_text("amendment 1.pdf, page 1")
    expect(tab.locator(".place rect.current")).to_be_visible()
    tab.get_by_role("link", name="Matrix").click()
    tab.locator(".item", has_text="must register").get_by_placeholder("Owner").click()
    expect(tab.locator(".place")).to_contain_text("call.pdf, page 1")
    for text in ("Grace", "=1+1", "Done"):
        tab.keyboard.type(text)
        tab.keyboard.press("Tab")
    rows = rows_in_libreoffice(downloaded(tab, "Matrix (Excel)"), tmp_path)
    assert [row[9:12] for row in rows if NOTICE[-1] in row] == [["Grace", "=1+1", "Done"]]
