"""One page's work, as a record that can be sent to another process or machine."""

from dataclasses import dataclass

from everypage.model.geometry import Box
from everypage.model.options import Options
from everypage.model.records import Finding, Page
from everypage.ocr.provider import EngineChoice
from everypage.profiles.profile import Profile
from everypage.sources.source import Place

LETTER = (612.0, 792.0)  # the size given to a page whose own could not be learnt


@dataclass(frozen=True, slots=True)
class PageJob:
    place: Place
    options: Options
    profile: Profile
    engine: EngineChoice
    refusal: tuple[str, str] | None = None  # the reason code and sentence, if OCR is not allowed


def unread_page(place: Place, code: str, message: str, size: tuple[float, float] = LETTER) -> Page:
    page = Page(
        place.number, *size, "ocr", "unread", "the page was not read", attachment=place.attachment
    )
    page.findings.append(Finding(code, message, Box(0, 0, *size)))
    return page
