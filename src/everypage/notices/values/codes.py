"""Identifiers, addresses and names, each known by its form."""

import re
from collections.abc import Callable, Iterator

from everypage.notices.values.found import DIGIT, Found
from everypage.profiles.profile import load_profile

Finder = Callable[[str], Iterator[Found]]
AGENCY_FORMS = {  # by how they start
    start: load_profile(agency).patterns["opportunity_number"]
    for agency, start in {"nih": r"PA[RS]?-|RFA-[A-Z]{2}-", "nsf": "NSF ", "doe": "DE-FOA"}.items()
}
FEDERAL_NUMBER = r"[A-Z\d]{6}-?\d\d-?[BQRS]-?[A-Z\d]{4,8}"
IDENTIFIER = re.compile(
    r"NSF \w{2}-\w{3,4}\b|(?<![\w/$.-])(?=[\w./\ufffd-]*\d[\w./\ufffd-]*\d)"
    r"[A-Z\d][\w./\ufffd-]{1,45}[\w\ufffd](?![\w/])"
)
_NAME = r"(?:(?!(?:IS|TO|BY|IN|INTO|THIS|FOR|OR)\b)[A-Z][A-Za-zÀ-ž'’.&-]*(?!\w))"
_BODIES = (
    "Department|Ministry|Office|Bureau|City|County|Town|Township|Village|Borough|State|Government"
    "|Commonwealth|University|Administration|Institutes?|Centers?|Centre|Board|Port|Division"
)
_ENDINGS = (
    "Administration|Agency|Foundation|Authority|Commission|Council|Service|Laboratory|Court"
    "|District|Institute|Center|Centre|Command|University|Department|Exchange|Board|Corporation"
    "|Fund|County|Trust|Energy"
)
ORGANISATION = re.compile(
    rf"\b(?:(?:U\.?S\.?|National|NATIONAL) )?(?=[A-Z])(?i:(?:{_BODIES}) (?:of|for|on) "
    rf"(?:the )?){_NAME}(?: (?:(?i:and|of|the|&) )?{_NAME}){{0,4}}"
    rf"|\b(?!(?i:the|this|by|of|for)\b)(?:{_NAME} (?:(?i:and|in|&) )?){{1,5}}(?=[A-Z])"
    rf"(?i:{_ENDINGS})\b(?!-| (?i:of|for) [A-Z])"
)


def _finder(pattern: str, form: str = "", what: str = "") -> Finder:
    """What fits `pattern` and not `form` is a misread or mistyped value."""
    compiled = re.compile(pattern)

    def finder(text: str) -> Iterator[Found]:
        for found in compiled.finditer(text):
            if form and not re.fullmatch(form, found[0]):
                yield Found(*found.span(), None, f'"{found[0]}" does not have the form of {what}.')
            else:
                yield Found(*found.span(), found[0])

    return finder


def identifiers_in(text: str) -> Iterator[Found]:
    for found in IDENTIFIER.finditer(text):
        is_misformed = any(
            re.match(start, found[0]) and not re.fullmatch(form, found[0])
            for start, form in AGENCY_FORMS.items()
        )
        if is_misformed or "\ufffd" in found[0]:
            yield Found(
                *found.span(),
                None,
                f'"{found[0]}" does not have the form of that agency\'s numbers.',
            )
        else:
            yield Found(*found.span(), found[0])


listings_in = _finder(
    rf"(?<![\w.$]){DIGIT}{{2}}\.[\w\ufffd]{{3}}\b(?![.-]\w)",
    r"\d{2}\.(?!.*[OI])[\dA-Z]{3}",
    "an Assistance Listing, like 93.859",
)
ueis_in = _finder(
    r"\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{10,14}\b",
    r"(?!0)[A-HJ-NP-Z\d]{12}",
    "a UEI: 12 characters, with no I, O or leading 0",
)
naics_in = _finder(r"(?<![\dA-Z$,.-])[1-9]\d{5}(?![\w-]|[.,]\d)")
emails_in = _finder(r"(?<![\w.+-])[\w.+'-]+@[\w-]+(?:\.[A-Za-z\d-]+)+")
organisations_in = _finder(ORGANISATION.pattern)
