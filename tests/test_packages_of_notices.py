"""A notice with its attachments and amendments, and what an office needs from them."""

import csv
import io
import json
from datetime import UTC, date, datetime

import icalendar
import openpyxl
import pytest
from pages import pdf, scan

import everypage

NOTICE = """# Harbor Restoration Grants

Funding Opportunity Number: HRT-27-014

Questions are due February 2, 2027.

Applications are due March 12, 2027. Applications must be received by 5:00 p.m. Eastern Time.

Award Ceiling: $500,000

## Application contents

Your application must include the following:

1. Project Narrative (no more than twenty-five (25) pages)
2. Budget Justification
3. Letters of support
4. Work Plan

The work plan may not exceed 3 pages. Use a font no smaller than 11 point.
Applicants must name a project director who has at least five years of experience.

## Review criteria

| Criterion | Points |
|---|---|
| Need | 25 |
| Approach | 45 |
| Capacity | 30 |
| Total | 100 |

## After the award

Recipients must file a report each year. We will notify successful applicants by mail.
"""
FIRST = """# Amendment 1

The application deadline is extended to March 19, 2027 at 2:00 p.m. Pacific Time.

Applicants must name a project director who has at least three years of experience.
"""
SECOND = """# Amendment 2

| Information | From | To |
|---|---|---|
| Response due date | 19 Mar 2027 | 26 Mar 2027 |

Question 4: Can the deadline be moved to April 30, 2027?

Answer: No.
"""


@pytest.fixture
def files(put):
    return [put("in/z.md", FIRST), put("in/a.md", SECOND), put("in/m.md", NOTICE)]


def read(text, **options):
    return everypage.read_notice(text.encode(), **options)


@pytest.mark.parametrize(
    ("text", "field", "value", "more"),
    [
        ("The narrative is limited to twenty-five (25) pages.", "page_limit", 25, {}),
        ("Cost sharing of 12.5% is required.", "cost_share", "12.5%", {}),
        ("Award Ceiling: $500,000\n\nB. Eligibility", "award_ceiling", 500_000, {}),
        ("Maximum grant: EUR 1.500.000", "award_ceiling", 1_500_000, {"currency": "EUR"}),
        ("Closing date: 03/04/2027\n\nPosted: 25/01/2027", "application_due", "2027-04-03", {}),
        ("Closing date: 03/04/2027", "application_due", "2027-03-04", {"status": "review"}),
        ("Bids are due 05 September 2027.", "application_due", "2027-09-05", {}),
        (
            "Proposals are due May 3, 2027, by 5 p.m. submitter's local time.",
            "application_due",
            "2027-05-03T17:00",
            {"time_zone": "applicant"},
        ),
        ("The NAICS code for this acquisition is 541330.", "naics", "541330", {}),
        (
            "This acquisition is a total small business set-aside.",
            "set_aside",
            "small business",
            {},
        ),
        ("Letters of inquiry are due May 3, 2027.", "letter_of_intent_due", "2027-05-03", {}),
        ("Awards of up to $350k per year.", "award_ceiling", 350_000, {"label": "per year"}),
        ("You can apply for between £30k and £250k.", "award_ceiling", 250_000, {}),
        ("Total fund: ₹6 Cr", "total_funding", 60_000_000, {"currency": "INR"}),
        (
            "The maximum request is $5,000 for individuals and $15,000 for organizations.",
            "award_ceiling",
            5000,
            {"status": "review"},
        ),
        ("Project period: three years", "project_period", "3 years", {}),
        ("Only one application per institution is allowed.", "limited_submission", 1, {}),
    ],
)
def test_value_is_read_as_written(text, field, value, more):
    wanted = {"value": value, "status": "trusted"} | more
    assert read(text).fields[field][0].model_dump(include=set(wanted)) == wanted


def test_standard_clause_gives_no_deadline_and_no_contact():
    clause = (
        "52.225-99 Sanctions (Jun 2020)\n\nOffers submitted by December 31, 2023 are exempt. "
        "Send questions to sanctions@example.gov.\n\n(End of clause)"
    )
    assert not {"application_due", "contact_email"} & read(clause).fields.keys()


def test_checklist_criteria_and_duties():
    notice = read(NOTICE)
    due = notice.fields["application_due"][0]
    assert (due.value, due.time_zone) == ("2027-03-12T17:00", "America/New_York")
    assert [(each.name.split(" (")[0], each.page_limit) for each in notice.documents] == [
        ("Project Narrative", 25),
        ("Budget Justification", None),
        ("Letters of support", None),
        ("Work Plan", 3),
    ]
    assert notice.documents[0].format == ["Use a font no smaller than 11 point."]
    assert [(c.name, c.points) for c in notice.criteria] == [
        ("Need", 25),
        ("Approach", 45),
        ("Capacity", 30),
    ]
    parties = {row.text: row.party for row in notice.requirements}
    assert parties["Use a font no smaller than 11 point."] == "applicant"
    assert parties["Recipients must file a report each year."] == "awardee"
    assert "We will notify successful applicants by mail." not in parties


def test_amendments_are_put_in_order_whatever_their_names(files):
    notice = everypage.read_notice(*files)
    assert [(each.name, each.amendment) for each in notice.files] == [
        ("m.md", None),
        ("z.md", 1),
        ("a.md", 2),
    ]
    due = notice.fields["application_due"][0]
    assert (due.value, due.time_zone) == ("2027-03-26T14:00", "America/Los_Angeles")
    assert (due.status, due.file, due.file_page) == ("trusted", "a.md", 1)
    changes = [(each.what, each.before, each.after) for each in notice.changes]
    assert changes[:2] == [
        ("application_due", "2027-03-12T17:00", "2027-03-19T14:00"),
        ("application_due", "2027-03-19T14:00", "2027-03-26T14:00"),
    ]
    old, new = (row for row in notice.requirements if "project director" in row.text)
    assert old.amended_by == new.id
    assert ("requirement", old.text, new.text) in changes
    assert everypage.read_notice(files[0].parent) == everypage.read_notice(files) == notice


@pytest.mark.parametrize(
    "amendment", ["Amendment 1\n\nThe due date is hereby extended by two weeks.", pdf(scan())]
)
def test_deadline_is_doubted_if_it_may_have_moved(put, amendment):
    files = put("notice.md", NOTICE), put("more", amendment)
    due = everypage.read_notice(*files, no_ocr=True).fields["application_due"][0]
    assert (due.value, due.status) == ("2027-03-12T17:00", "review")


def test_profile_adds_trigger_words(put):
    text = "The harbor lies to the north of the town."
    profile = put("mine.toml", 'trigger_words = ["Harbor"]')
    assert not read(text).requirements
    assert [row.text for row in read(text, profile=profile).requirements] == [text]


def test_missing_file_of_several_is_named(cli, files):
    run = cli("notice", *files, "lost.pdf")
    assert (run.returncode, b"lost.pdf" in run.stderr) == (1, True)


def test_every_format_has_the_deadline_in_force(cli, files):
    out = {
        format: cli("notice", *files, "--format", format).stdout
        for format in ("md", "json", "csv", "xlsx", "ics")
    }
    brief = out["md"].decode().split("## Fields")[0]
    assert "Friday, March 26, 2027, 2:00 p.m. Pacific time (a.md, page 1)" in brief
    assert "March 12" not in brief
    assert json.loads(out["json"])["criteria"][1]["points"] == 45
    rows = csv.DictReader(io.StringIO(out["csv"].decode("utf-8-sig")))
    dues = [row for row in rows if row["section"] == "application_due"]
    assert [bool(row["check"]) for row in dues] == [False, True, True]
    book = openpyxl.load_workbook(io.BytesIO(out["xlsx"]))
    assert (book["Documents"]["B2"].value, book["Criteria"]["A2"].value) == (25, "Need")
    assert book["Changes"]["A2"].value == "application deadline"
    assert [event.start for event in icalendar.Calendar.from_ical(out["ics"]).events] == [
        datetime(2027, 3, 26, 21, tzinfo=UTC),
        date(2027, 2, 2),
    ]


BASE = """Proposals are due March 1, 2027 at 2:00 p.m. Eastern Time. The maximum award is $200,000.

The project narrative is limited to 15 pages. Bidders must submit a bid bond."""
DUE = "application_due", "2027-03-01T14:00"


def amended(put, text):
    return everypage.read_notice(put("a.txt", BASE), put("b.txt", f"Addendum No. 1\n\n{text}"))


@pytest.mark.parametrize(
    ("text", "field", "value", "status"),
    [
        ("Proposals are now due at 10:00 a.m. that day.", DUE[0], "2027-03-01T10:00", "trusted"),
        ('Replace "March 1, 2027" with "March 8, 2027".', DUE[0], "2027-03-08T14:00", "trusted"),
        ("The page limit is increased from 15 to 20 pages.", "page_limit", 20, "trusted"),
        ("The maximum award has been lowered to $175k.", "award_ceiling", 175_000, "trusted"),
        ("The due date is not changed.", *DUE, "trusted"),
        ("RE: Received proposals of January 4 – February 5, 2027", *DUE, "trusted"),
        ("Proposals are due February 5, 2027.", DUE[0], "2027-02-05T14:00", "review"),
        ("Proposals are now due February 5, 2027.", DUE[0], "2027-02-05T14:00", "trusted"),
        ("This Request for Proposals is cancelled.", *DUE, "review"),
        ("Q1: Will the City extend the deadline to March 15, 2027?\n\nA1: Yes.", *DUE, "review"),
        ("Offerors have been given two more weeks to respond.", *DUE, "review"),
        ("The bid opening is postponed until further notice.", *DUE, "review"),
        ("The ceiling is raised by a tenth.", "award_ceiling", 200_000, "review"),
    ],
)
def test_amendment_is_followed_or_the_old_value_is_doubted(put, text, field, value, status):
    found = amended(put, text).fields[field][0]
    assert (found.value, found.status) == (value, status)


def test_rows_that_an_amendment_outdates_name_it(put):
    text = "The deadline is extended to March 22, 2027. The bid bond requirement is deleted."
    marked = [row.text[:13] for row in amended(put, text).requirements if row.amended_by]
    assert marked == ["Proposals are", "Bidders must "]


@pytest.mark.parametrize(
    "text",
    [
        "A firm qualifies if it has submitted an application for a licence before May 4, 2021.",
        "The boats shall be tested and delivered by close of business on June 1, 2027.",
        "Referees must send the questionnaire no later than June 1, 2027.",
        "10. THIS ACQUISITION IS UNRESTRICTED OR SET ASIDE: 100 % FOR",
        "The awards ranged from $2,000 to $90,000.",
        "Awards with a total value of $150,000 or under are issued as purchase orders.",
        "The port may elect to award a single contract or to award multiple contracts.",
    ],
)
def test_sentence_that_only_looks_like_an_answer_is_not_trusted(text):
    values = [value for own in read(text).fields.values() for value in own]
    assert [value.value for value in values if value.status == "trusted"] == []


def test_line_of_the_contents_gets_no_row():
    title = "Submit your application and sign the forms"
    rows = read(f"# Call\n\n- {title} 12\n\n## {title}\n\nBidders must sign.").requirements
    assert [row.text for row in rows if row.text.endswith("12")] == []
    assert rows[-1].text == "Bidders must sign."


def test_next_item_s_number_is_no_answer_to_an_empty_label():
    text = "Anticipated number of awards:\n\n11\\. Estimated total program funding: $900,000"
    fields = everypage.read_notice(f"# Call\n\n{text}".encode()).fields
    assert ("expected_awards" in fields, fields["total_funding"][0].value) == (False, 900_000)


def test_quote_of_a_long_sentence_has_whole_words():
    filler = "notwithstanding " * 20
    quote = (
        read(f"{filler}proposals are due March 1, 2027 {filler}.").fields["application_due"][0].text
    )
    assert set(quote.split()) == {
        "…",
        "notwithstanding",
        *["proposals", "are", "due", "March", "1,", "2027"],
    }
