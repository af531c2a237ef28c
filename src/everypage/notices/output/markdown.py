"""A notice as Markdown: a brief of one page, and then every list."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from everypage.export.markdown.inline import escaped
from everypage.export.markdown.tables import piped
from everypage.model.wording import counted
from everypage.notices.models import FieldValue, Notice, spoken
from everypage.notices.output import listings
from everypage.notices.output.typed import Row
from everypage.notices.output.wording import DATES, headline, in_words, place

BRIEF = (  # in the order in which an office decides whether to bid
    *("title", "agency", "opportunity_number", "application_due", "letter_of_intent_due"),
    *("questions_due", "award_floor", "award_ceiling", "total_funding", "expected_awards"),
    *("project_period", "cost_share", "limited_submission", "set_aside", "naics", "page_limit"),
    "contact_email",
)
LONGEST_BRIEF_LIST, MOST_BRIEF_VALUES = 12, 4  # so that the brief keeps to a page


def markdown(notice: Notice, typed: Sequence[Row]) -> bytes:
    parts = [
        f"# Compliance matrix: {escaped(Path(notice.path).name)}",
        f"> **{escaped(headline(notice))}**",
        "## Brief",
        "\n".join(f"- {line}" for line in _brief(notice)),
    ]
    tables = {
        "Pages to check": listings.pages_to_check(notice),
        "Fields": listings.fields(notice),
        "Documents to submit": listings.documents(notice),
        "Evaluation criteria": listings.criteria(notice),
        "Changes": listings.changes(notice),
        "Requirements": listings.matrix(notice, typed),  # last, since it is read back to the end
    }
    for title, (columns, rows) in tables.items():
        if rows or title in ("Fields", "Requirements"):
            lines: list[Sequence[object]] = [list(columns), *(cells for cells, _ in rows)]
            parts += [f"## {title}", piped([[escaped(str(c)) for c in line] for line in lines])]
    return ("\n\n".join(parts) + "\n").encode()


def _brief(notice: Notice) -> Iterator[str]:
    missing = {problem.field for problem in notice.problems if problem.code == "missing"}
    for name in BRIEF:
        values = notice.fields.get(name, [])
        shown = [each for each in values if each is values[0] or each.in_force][:MOST_BRIEF_VALUES]
        if shown or name in missing:
            said = "; ".join(_value(name, each, notice) for each in shown) or "**not found**"
            said += "".join(
                f" {escaped(each)}" for v in values[:1] if name in DATES for each in v.problems
            )
            yield f"**{spoken(name)[0].upper()}{spoken(name)[1:]}:** {said}"
    documents = [
        each.name + (f" ({counted(each.page_limit, 'page')})" if each.page_limit else "")
        for each in notice.documents
    ]
    yield _listed("To submit", documents)
    criteria = [each.name + f" ({each.points})" * bool(each.points) for each in notice.criteria]
    yield _listed("Judged on", criteria)
    if amendments := [each.name for each in notice.files if each.role == "amendment"]:
        yield f"{_listed('Amendments', amendments)} ({counted(len(notice.changes), 'change')})"
    now = sum(row.party == "applicant" for row in notice.requirements)
    yield f"**Requirements:** {now} for the offer, {len(notice.requirements) - now} after award"


def _value(name: str, value: FieldValue, notice: Notice) -> str:
    by = f"set by {value.reviewer}" if value.reviewer else ""
    where = ", ".join(filter(None, [place(value, notice), by]))
    said = escaped(f"{in_words(name, value)} ({where})")
    return said + " **CHECK**" * (value.status != "trusted")


def _listed(title: str, names: list[str]) -> str:
    more = len(names) - LONGEST_BRIEF_LIST
    said = "; ".join(names[:LONGEST_BRIEF_LIST]) + f"; and {more} more" * (more > 0)
    return f"**{title}:** {escaped(said) or 'no list was found'}"
