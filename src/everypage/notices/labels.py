"""How notices introduce each field."""

import re
from typing import NamedTuple

from everypage.notices import values
from everypage.notices.values import Form

LABELLED, STATED, HINTED = 3, 2, 1  # a label with its value, a sentence, or the form alone


class Cue(NamedTuple):
    """A value of `form` follows `lead`, after at most `reach` characters, and `tail` follows it."""

    lead: re.Pattern[str]
    form: Form
    strength: int = LABELLED
    reach: int = 4
    tail: re.Pattern[str] = re.compile("")


def _cue(lead: str, form: Form, strength: int = LABELLED, reach: int = 4, tail: str = "") -> Cue:
    spaced = lead.replace(" ", r"\s")
    return Cue(
        re.compile(rf"(?<!\w)(?:{spaced})", re.IGNORECASE),
        form,
        strength,
        reach,
        re.compile(tail, re.IGNORECASE),
    )


def _label(names: str, form: Form, reach: int = 4, tail: str = "") -> Cue:
    """A label may carry a plural, a bracketed remark or two, and a colon."""
    return _cue(
        rf"(?:{names})(?:s|\(s\))?(?!\w)(?: ?\([^)]{{1,90}}\)){{0,2}}(?: ?[:–—-])?(?: "
        r"(?:is|are)\b)?",
        form,
        LABELLED,
        reach,
        tail,
    )


_NUMBER = r" ?(?:number|no\.|#|id)"
_DUE = r"(?:due date|deadline(?: date)?|due(?: by| on)?)"
_PAPERS = r"(?:full )?(?:application|proposal|offer|bid|submission|response|quote)s?"
_INTENT = r"(?:letters?|notices?) of intent|LOI"
_UP_TO = r"(?: (?:up to|approximately|about))?"
_RANGE = r"(?:funding|award) (?:range|size|amount)s?(?: per award)?:?(?: from| between)?"
_MONEY = r"\$ ?[\w.,]+(?: million)?"
_TO = r" ?(?:to|-|–|and) ?"

CUES: dict[str, list[Cue]] = {
    "opportunity_number": [
        _label(
            r"(?:opportunity|announcement|solicitation|NOFO|FOA|RF[APQ]|BAA|IFB)"
            rf"(?: \(\w+\))?{_NUMBER}",
            values.IDENTIFIER,
        ),
        _cue(r"solicitation:|program solicitation", values.IDENTIFIER),
        _cue(r"(?=PA[RS]?-|RFA-|NSF \d|DE-FOA)", values.KNOWN_IDENTIFIER, HINTED, 0),
    ],
    "title": [
        _cue(
            r"(?:opportunity|program|solicitation|announcement|NOFO|FOA) (?:title|name)"
            r"(?::|(?=\n))|(?<![^\n])(?:title|description):",
            values.LINE,
        )
    ],
    "agency": [
        _cue(
            r"(?:(?:federal|awarding|issuing|funding) agency(?: name)?|agency name"
            r"|using governmental unit|participating organization\(s\))(?::"
            r"|(?=\n))|(?<![^\n])(?:agency|issued by):",
            values.LINE,
        ),
        _cue("", values.AGENCY, HINTED, 0),
    ],
    "assistance_listing": [
        _label(
            r"(?:assistance listings?|CFDA|ALN|catalog of federal domestic assistance)"
            rf"(?: \(\w+\))?(?:{_NUMBER})?",
            values.LISTING,
            12,
        )
    ],
    "uei": [_label(r"UEI|unique entity id(?:entifier)?", values.UEI)],
    "posted": [
        _label(
            r"(?:posted|posting|release|issue|issuance|publication) date"
            r"|date (?:issued|posted|of issuance)|(?:posted|issued)(?: on)?(?=:)",
            values.DATE,
        )
    ],
    "questions_due": [
        _label(
            rf"(?:questions?|inquiries) {_DUE}|deadline for (?:submitting )?questions"
            r"|questions must be received by",
            values.DATE,
        ),
        _cue(
            r"(?:questions|inquiries)\b[^.\n]{0,60}?(?:due|no later than|by)",
            values.DATE,
            STATED,
            45,
        ),
    ],
    "letter_of_intent_due": [
        _label(
            rf"(?:{_INTENT})(?: \(\w+\))? {_DUE}"
            rf"|(?:deadline|due date) for (?:optional |required )?(?:{_INTENT})",
            values.DATE,
        ),
        _cue(rf"(?:{_INTENT})\b[^.]{{0,70}}?(?:due|no later than|by)", values.DATE, STATED, 45),
    ],
    "application_due": [
        _label(
            rf"{_PAPERS} {_DUE}|(?:deadline|due date|closing date) for {_PAPERS}"
            r"|(?:closing|close|response) date|submit offer by|apply by"
            r"|(?<![^\n])(?:due date|deadline)(?=:)",
            values.DATE,
        ),
        _cue(
            rf"{_PAPERS} (?:{_DUE}|(?:are|is) due|must be (?:received|submitted)"
            r"|will be accepted until)",
            values.DATE,
            STATED,
            70,
        ),
    ],
    "award_floor": [
        _label(r"award floor|minimum (?:award|grant)(?: amount| size)?", values.AMOUNT),
        _cue(
            rf"{_RANGE}|awards? (?:will |may )?range (?:from|between)",
            values.AMOUNT,
            tail=rf"{_TO}\$".replace(" ", r"\s"),
        ),
    ],
    "award_ceiling": [
        _label(r"award ceiling|maximum (?:award|grant)(?: amount| size)?", values.AMOUNT, 8),
        _cue(
            rf"(?:{_RANGE}|awards? (?:will |may )?range (?:from|between)) (?:{_MONEY}{_TO}|up to)",
            values.AMOUNT,
        ),
        _cue(
            r"(?:awards?|budgets?) "
            r"(?:of up to|(?:may|will|must|can) ?not exceed|(?:is|are) limited to)",
            values.AMOUNT,
            STATED,
        ),
    ],
    "total_funding": [
        _label(
            r"(?:expected|estimated|anticipated|total) (?:total |available |program )*"
            r"(?:funding|funds)(?: amount| available)?|funds available"
            r"|total amount (?:available|to be awarded)",
            values.AMOUNT,
            16,
        ),
        _cue(
            r"intends? to commit(?: an estimated total of| a total of)?|a total of",
            values.AMOUNT,
            STATED,
            16,
            r"(?![^.]{0,20}per award)",
        ),
    ],
    "expected_awards": [
        _label(
            r"(?:expected|estimated|anticipated) (?:number of )?awards|number of awards",
            values.COUNT,
            16,
        ),
        _cue(
            rf"(?:make|fund|making|funding|issue){_UP_TO}",
            values.COUNT,
            STATED,
            1,
            r"\s(?:new\s)?(?:awards?|grants?)\b",
        ),
    ],
    "cost_share": [
        _cue(
            r"(?:cost[ -]shar(?:e|ing)(?: (?:or|/) match(?:ing)?)?|match(?:ing)? (?:or"
            r"|/) cost[ -]shar(?:e|ing))(?: required| requirements?)?(?: ?[:?]|(?=\n)| is\b)",
            values.COST_SHARE,
        ),
        _cue(r"(?=no cost[ -]shar|not require cost[ -]shar)", values.NO_COST_SHARE, STATED, 0),
    ],
    "page_limit": [
        _label(r"page limit(?:ation)?", values.COUNT),
        _cue(
            r"limited to|not(?: to)? exceed|no (?:more|longer) than|maximum of",
            values.COUNT,
            STATED,
            1,
            r"\)?\s(?:\(\d+\)\s)?(?:[\w-]+\s)?pages",
        ),
    ],
    "contact_email": [
        _cue(r"e-?mail(?: address| us at)?:?|contact\b|questions\b", values.EMAIL, STATED, 60),
        _cue("", values.EMAIL, HINTED, 0),
    ],
}
SEVERAL_ARE_USUAL = ("assistance_listing", "contact_email", "page_limit", "agency", "title")
SUPERSEDED = re.compile(
    r"(?i)(reissue|replaces?|supersedes?|previous(ly)?|prior|original|formerly|companion"
    r"|related|changed from|extended from|was)\W+(\w+\W+){0,2}$"
)
