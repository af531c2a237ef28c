"""Puts a notice together from a document that has been read."""

from dataclasses import replace

from everypage.export.notes import omissions, why
from everypage.model.editing import without_struck
from everypage.model.records import DocumentRecord
from everypage.model.wording import page_list
from everypage.notices.duties import changes as altered
from everypage.notices.duties.requirements import requirements_of
from everypage.notices.fields.amended import Doubts
from everypage.notices.fields.checks import missing_sections, out_of_order, problems_of
from everypage.notices.fields.finding import mentions_in
from everypage.notices.fields.ranking import ranked
from everypage.notices.lists.criteria import criteria_of
from everypage.notices.lists.documents import documents_of
from everypage.notices.lists.runs import runs_in
from everypage.notices.models import Change, DoubtedPage, FieldValue, Notice, Problem
from everypage.notices.package import package_of
from everypage.notices.places import Places
from everypage.notices.statements import Statement, statements_of
from everypage.profiles.names import FIELD_NAMES
from everypage.profiles.profile import Profile

NAMES = ("title", "agency")


def notice_of(document: DocumentRecord, profile: Profile) -> Notice:
    in_force, places = (
        replace(document, pages=list(map(without_struck, document.pages))),
        Places(document),
    )
    package = package_of(statements_of(in_force), places)
    mentions = mentions_in(package)
    fields, problems, changes = dict[str, list[FieldValue]](), list[Problem](), list[Change]()
    unread = page_list(page.number for page in document.pages if page.status == "unread")
    doubts, outdated = Doubts(package, unread), dict[Statement, str]()
    for field in FIELD_NAMES:
        found, changed = ranked(field, mentions.get(field, []), package)
        own = list(problems_of(field, found, profile, doubts))
        # A guess at a name is marked as one, and is no reason to stop an office.
        if field not in NAMES or field in profile.required_fields:
            problems += own
        changes += changed
        for old in (mention for each in found[1:] if each.is_replaced for mention in each.mentions):
            outdated[old.statement] = found[0].value.file or ""
        if values := [each.value for each in found]:
            fields[field] = values
    problems += [*out_of_order(fields), *missing_sections(in_force, profile)]
    rows, runs = requirements_of(package, profile.trigger_words), runs_in(package.statements)
    changes += [
        *altered.announced(package),
        *altered.reworded(rows, package),
        *altered.struck(document, places),
    ]
    altered.mark_outdated(rows, outdated, package)
    requirements = [row for _, row in rows]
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
            DoubtedPage(**places.of_page(p), status=p.status, reasons=p.reasons, message=why(p))
            for p in document.pages
            if p.status != "trusted"
        ],
        problems=problems,
        fields=fields,
        requirements=requirements,
        files=list(package.files.values()),
        documents=documents_of(runs, rows, package),
        criteria=criteria_of(runs, package),
        changes=changes,
    )
