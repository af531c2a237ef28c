"""What workers are asked to do.

A task is sent by name, so the sender imports this module. The libraries are imported within each
task, so that only workers load them.
"""

from everypage.model.geometry import Box
from everypage.model.records import Page
from everypage.page.job import PageJob
from everypage.sources.source import Contents, Source


def list_pages(source: Source) -> Contents:
    from everypage.sources.files import contents

    return contents(source)


def read_page(job: PageJob, source: Source) -> Page:
    from everypage.page import reading

    return reading.read_page(source, job)


def draw_page(number: int, part: Box | None, source: Source) -> bytes:
    from everypage.sources.preview import preview

    return preview(source, number, part)


def make_searchable(
    pages: list[Page], decrypt: bool, break_signature: bool, source: Source
) -> bytes:
    from everypage.export.searchable.build import searchable_pdf

    return searchable_pdf(source, pages, decrypt, break_signature)


def let_go(source: Source) -> None:
    from everypage.sources.files import close_all

    close_all()
