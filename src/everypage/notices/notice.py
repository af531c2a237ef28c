"""Puts a notice together from a document that has been read."""

from collections.abc import Mapping
from dataclasses import replace

from everypage.export.notes import omissions, why
from everypage.model.editing import without_struck
from everypage.model.records import DocumentRecord
from everypage.model.wording import page_list
from everypage.notices.checks import problems_of
from everypage.notices.fields import Found, find_fields
from everypage.notices.labels import LABELLED
from everypage.notices.models import DoubtedPage, FieldValue, Notice
from everypage.notices.requirements import requirements_of
from everypage.profiles.profile import Profile


def notice_of(
    document: DocumentRecord, profile: Profile, decided: Mapping[str, FieldValue] | None = None
) -> Notice:
    """`decided` holds reviewers' values, which stand alone. An empty one says there is none."""
    document = replace(document, pages=list(map(without_struck, document.pages)))
    decided, fields = decided or {}, find_fields(document)
    fields |= {
        name: [Found(value, LABELLED, 0)] for name, value in decided.items() if name in fields
    }
    problems = [
        problem
        for problem in problems_of(document, fields, profile)
        if problem.field not in decided
    ]
    numbers = {page.number for page in document.pages}
    skipped = [number for number in range(1, document.page_count + 1) if number not in numbers]
    warnings = [f"Pages not asked for: {page_list(skipped)}"] if skipped else []
    warnings += omissions(document)
    return Notice(
        path=document.path,
        sha256=document.sha256,
        profile=profile.name,
        status="review" if problems and document.status == "trusted" else document.status,
        pages=len(document.pages),
        warnings=warnings,
        doubted_pages=[
            DoubtedPage(page=p.number, status=p.status, reasons=p.reasons, message=why(p))
            for p in document.pages
            if p.status != "trusted"
        ],
        problems=problems,
        fields={name: [each.value for each in found] for name, found in fields.items() if found},
        requirements=requirements_of(document),
    )
