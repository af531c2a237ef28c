"""Reads a page of any file. What only a page with a look needs is loaded when one comes."""

from everypage.model.errors import InputError
from everypage.model.records import Page
from everypage.page.job import LETTER, PageJob, unread_page
from everypage.page.leaves import page_of
from everypage.sources.files import sheet_at
from everypage.sources.markup.leaves import Leaf
from everypage.sources.sheet import PageError, Sheet
from everypage.sources.source import Source


def read_page(source: Source, job: PageJob) -> Page:
    size = LETTER
    try:
        with sheet_at(source, job.place) as sheet:
            if isinstance(sheet, Leaf):
                return page_of(sheet, job, _read_sheet)
            size = (sheet.width, sheet.height)
            return _read_sheet(sheet, job)
    except PageError as error:
        return unread_page(job.place, error.args[0], error.args[1], size)
    except InputError as error:
        return unread_page(job.place, "damaged", f"This page was not read: {error}.", size)


def _read_sheet(sheet: Sheet, job: PageJob) -> Page:
    from everypage.page.pipeline import read_sheet

    return read_sheet(sheet, job)
