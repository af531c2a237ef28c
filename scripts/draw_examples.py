"""Draws the examples, a made-up funding notice: `python -m scripts.draw_examples`."""

import textwrap
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter

from tests.pages import at, pdf, scan, table, together


def heading(top, text, size=14):
    return at(top, [text], font="Helvetica-Bold", size=size)


def prose(top, text):
    return at(top, textwrap.wrap(text, 92), font="Times-Roman", size=12)


COVER = together(
    heading(100, "Harbor Restoration Grants", 24),
    at(
        140,
        [
            "Federal Agency: Department of Coastal Affairs",
            "Funding Opportunity Number: DCA-27-014",
            "Application Due Date: March 12, 2027",
            "Funding range: $250,000 to $900,000",
            "Estimated Total Funding: $6,000,000",
            "Expected Number of Awards: 8",
        ],
        step=18,
    ),
    heading(290, "1. Eligibility"),
    prose(
        314,
        "Towns, tribes and port districts may apply. Each applicant must own the harbor that it "
        "proposes to restore, and must be registered for federal awards before it applies.",
    ),
    heading(380, "2. Application Format"),
    prose(404, "The project narrative may not exceed 20 pages. Each application shall include:"),
    at(
        426,
        ["• a survey of the harbor floor; and", "• a letter from the harbor master."],
        x=90,
        font="Times-Roman",
        size=12,
    ),
)
BUDGET = together(
    heading(100, "3. Budget"),
    prose(124, "Recipients must keep each kind of cost within the yearly limits in this table."),
    table(
        [
            ["Cost", "First year", "Second year"],
            ["Dredging", "$310,000", "$145,000"],
            ["Pilings and docks", "$188,500", "$96,000"],
            ["Water testing", "$12,400", "$12,900"],
        ],
        top=150,
    ),
)
AMENDMENT = together(
    heading(100, "4. Amendment No. 1"),
    prose(
        124,
        "This amendment answers the questions that were received before the site visit. All other "
        "terms of the notice stay as they were. Applicants shall acknowledge this amendment on the "
        "cover sheet of their application.",
    ),
    prose(
        196,
        "Equipment that costs more than $17,500 must be approved in writing before it is bought.",
    ),
    prose(
        232,
        "Work in the water may not begin until the state has issued its permit. Each recipient "
        "shall send a progress report within 30 days after the end of every quarter, and must keep "
        "its records for three years after the final payment.",
    ),
    prose(304, "Questions about this amendment may be sent to harbors@example.org."),
)


def faxed(page):
    image = scan(page, 204)
    ImageDraw.Draw(image).ellipse((724, 526, 752, 562), fill=0)
    coarse = image.rotate(0.8, Image.Resampling.BICUBIC, fillcolor=255).filter(
        ImageFilter.GaussianBlur(0.9)
    )
    bits = coarse.resize((image.width, image.height // 2)).point(lambda grey: 255 * (grey > 165))
    return bits.resize(image.size, Image.Resampling.NEAREST)


if __name__ == "__main__":
    sideways = scan(BUDGET).rotate(90, expand=True)
    folder = Path(__file__).parents[1] / "examples"
    (folder / "notice.pdf").write_bytes(pdf(COVER, sideways, scan(AMENDMENT)))
    (folder / "blotted.pdf").write_bytes(pdf(COVER, sideways, faxed(AMENDMENT)))
