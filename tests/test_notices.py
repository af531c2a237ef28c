import csv
import io
import json

import openpyxl
import pytest
from pages import at, pdf, scan, together

import everypage

HEAD = ["Funding Opportunity Number: HRT-27-014", "Application Due Date: March 12, 2027"]
FACTS = [
    *HEAD,
    "Opportunity Title: Harbor Restoration Grants",
    "Federal Agency: Department of Coastal Affairs",
    "Assistance Listing Numbers: 11.463, 11.473",
    "UEI: ZQGGHJH74DW7",
    "Posted Date: 01/04/2027",
    "Questions Due: 2 FEBRUARY 2027",
    "Letter of Intent Due Date: 2/12/2027; 5:00pm ET",
    "Funding range: $750K to $1.5M",
    "Estimated Total Funding: $12 million",
    "Expected Number of Awards: 8",
    "Cost Sharing or Matching Requirement: No",
    "Page limit: 25",
    "Email: grants@example.org",
]
DUTIES = together(
    at(400, ["Eligibility"], font="Helvetica-Bold", size=15),
    at(
        425,
        [
            "The U.S. Harbor Fund helps towns. Applicants must be registered in SAM.gov.",
            "",
            "Each recipient shall:",
        ],
    ),
    at(475, ["(a) file a yearly report; and", "(b) keep its budget under $9,000."], x=90),
    at(530, ["=1+1 must be the title of your application."]),
)


def values(notice):
    return {name: [each.value for each in found] for name, found in notice.fields.items()}


@pytest.mark.parametrize("force_ocr", [False, True])
def test_every_field_is_found_with_its_place(force_ocr):
    notice = everypage.read_notice(
        pdf(at(90, FACTS, font="Vera", size=10, step=17)), force_ocr=force_ocr
    )
    assert values(notice) == {
        "opportunity_number": ["HRT-27-014"], "title": ["Harbor Restoration Grants"],
        "agency": ["Department of Coastal Affairs"], "assistance_listing": ["11.463", "11.473"],
        "uei": ["ZQGGHJH74DW7"], "posted": ["2027-01-04"], "questions_due": ["2027-02-02"],
        "letter_of_intent_due": ["2027-02-12T17:00"], "application_due": ["2027-03-12"],
        "award_floor": [750_000], "award_ceiling": [1_500_000], "total_funding": [12_000_000],
        "expected_awards": [8], "cost_share": ["not required"], "page_limit": [25],
        "contact_email": ["grants@example.org"],
    }  # fmt: skip
    due = notice.fields["application_due"][0]
    assert (due.page, due.text, due.source) == (1, HEAD[1], "ocr" if force_ocr else "native")
    assert due.box[1] < 107 < due.box[3]
    assert force_ocr or notice.status == "trusted"


@pytest.mark.parametrize(
    ("lines", "field", "code"),
    [
        ([HEAD[0], "Application Due Date: February 30, 2027"], "application_due", "invalid"),
        ([*HEAD, "Award Ceiling: $25O,000"], "award_ceiling", "invalid"),
        ([*HEAD, "Award Ceiling: $25,00"], "award_ceiling", "invalid"),
        ([*HEAD, "Award Floor: $900,000", "Award Ceiling: $500,000"], "award_floor", "invalid"),
        (["Funding Opportunity Number: PAR-27-1O5", HEAD[1]], "opportunity_number", "invalid"),
        ([*HEAD, "UEI: 0QGGHJH74DW7"], "uei", "invalid"),
        ([*HEAD, "", "Applications are due by April 2, 2027."], "application_due", "conflict"),
        (HEAD[:1], "application_due", "missing"),
    ],
)
def test_value_that_breaks_its_contract_goes_to_review(lines, field, code):
    notice = everypage.read_notice(pdf(lines))
    assert (field, code) in [(problem.field, problem.code) for problem in notice.problems]
    assert notice.status == "review"


@pytest.mark.parametrize(
    ("lines", "field", "expected", "status"),
    [
        (
            ["Reissue of PAR-21-001", "Funding Opportunity Number: PAR-27-002", HEAD[1]],
            "opportunity_number",
            ["PAR-27-002"],
            "trusted",
        ),
        (
            [HEAD[0], "Application Due Dates: June 5, 2027; October 5, 2027"],
            "application_due",
            ["2027-06-05", "2027-10-05"],
            "trusted",
        ),
        (
            [HEAD[0], "The application deadline is changed from May 3, 2027 to May 17, 2027."],
            "application_due",
            ["2027-05-17", "2027-05-03"],
            "trusted",
        ),
        (
            [HEAD[0], "Full Proposal Deadline(s): Proposals Accepted Anytime"],
            "application_due",
            ["anytime"],
            "trusted",
        ),
        (
            [*HEAD, "Pre-Application Due Date: January 5, 2027"],
            "application_due",
            ["2027-03-12"],
            "trusted",
        ),
    ],
)
def test_traps(lines, field, expected, status):
    notice = everypage.read_notice(pdf(lines))
    assert (values(notice)[field], notice.status) == (expected, status)


def test_matrix_has_one_obligation_a_row_with_its_lead_in():
    rows = everypage.read_notice(pdf(DUTIES)).requirements
    assert [(row.text, row.kind) for row in rows[:3]] == [
        ("Applicants must be registered in SAM.gov.", "eligibility"),
        ("Each recipient shall: (a) file a yearly report; and", "reporting"),
        ("Each recipient shall: (b) keep its budget under $9,000.", "budget"),
    ]
    assert (rows[1].section, rows[1].paragraph, rows[1].page) == ("Eligibility", "(a)", 1)


def test_every_format_opens_with_the_unread_pages_and_runs_no_formula(cli, put):
    path = put("notice.pdf", pdf(together(HEAD, DUTIES), scan()))
    runs = {
        format: cli("notice", path, "--no-ocr", "--format", format)
        for format in ("md", "json", "csv", "xlsx")
    }
    assert {run.returncode for run in runs.values()} == {4}
    assert "Pages not read: 2" in runs["md"].text.split("## Fields")[0]
    assert json.loads(runs["json"].text)["doubted_pages"][0]["page"] == 2
    rows = list(csv.DictReader(io.StringIO(runs["csv"].stdout.decode("utf-8-sig"))))
    assert (rows[0]["page"], rows[0]["check"], rows[-1]["requirement"][:5]) == (
        "2",
        "PAGE NOT READ",
        "'=1+1",
    )
    sheet = openpyxl.load_workbook(io.BytesIO(runs["xlsx"].stdout)).worksheets[0]
    assert "Pages not read: 2" in sheet["A1"].value
    assert "f" not in {cell.data_type for row in sheet for cell in row}


@pytest.mark.parametrize("name", ["nih", "nsf", "dod", "doe"])
def test_agency_profile_checks_the_number_and_the_sections(name):
    problems = everypage.read_notice(pdf(HEAD), profile=name).problems
    assert {"invalid", "missing-section"} <= {problem.code for problem in problems}


def test_own_profile_saved_by_notepad(put):
    profile = put("mine.toml", '\ufeffrequired_fields = ["uei"]\r\nconfidence_floor = 100\r\n')
    notice = everypage.read_notice(pdf(scan()), profile=profile)
    assert (notice.profile, notice.problems[0].field, notice.doubted_pages[0].reasons) == (
        "mine",
        "uei",
        ["low-confidence"],
    )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("confidence_flor = 90", "did you mean confidence_floor"),
        ("confidence_floor = 0.9", "confidence_floor"),
        ("confidence_floor = 90%", "confidence_floor"),
        ("spot_check = 5", "spot_check"),
        ('required_fields = ["deadline"]', "required_fields"),
        ("[patterns]\nuei = '('", "uei"),
    ],
)
def test_mistake_in_a_profile_names_the_key(put, text, named):
    with pytest.raises(everypage.UsageError, match=named):
        everypage.read(b"", profile=put("mine.toml", text))
