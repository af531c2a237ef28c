"""How notices introduce each field that is no date or title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from everypage.notices.fields.mentions import HERE, HINTED, LABELLED, STATED
from everypage.notices.values import codes
from everypage.notices.values.amounts import amounts_in, counts_in, shares_in
from everypage.notices.values.found import Found


class Field(NamedTuple):
    """The strongest cue that fits counts, less every negative one that does."""

    topic: re.Pattern[str]  # a statement or its labels must have this, which saves time
    finder: codes.Finder
    cues: list[tuple[re.Pattern[str], float]]


def _field(topic: str, finder: codes.Finder, cues: dict[str, float]) -> Field:
    """In a cue, `@` is the value, and `~` the punctuation and asides after a label."""
    between = (
        r"(?:s|\(s\))?(?: ?\([^)]{1,90}\)){0,2}[ :?#–—=\[-]*(?:(?:is|are|of|will be) )?"
        r"(?:(?:has been |have been )?(?:hereby )?"
        r"(?:now|[a-z]+ed (?:from \S+ (?:\w+ )?)?to|(?:in|de)creased from) )?"
        r"(?:(?:up to|approx\w*\.?|about|an estimated) )*"
    )
    compiled = [
        (re.compile(cue.replace("~", between).replace("@", HERE), re.IGNORECASE), weight)
        for cue, weight in cues.items()
    ]
    return Field(re.compile(topic, re.IGNORECASE), finder, compiled)


def _choices(answers: dict[str, str]) -> codes.Finder:
    """Return a finder of the first answer whose wording a text has."""
    patterns = {answer: re.compile(wording, re.IGNORECASE) for answer, wording in answers.items()}

    def finder(text: str) -> Iterator[Found]:
        found = [
            (answer, each) for answer, pattern in patterns.items() if (each := pattern.search(text))
        ]
        return (Found(*each.span(), answer) for answer, each in found[:1])

    return finder


_SHARING = (
    r"(?:cost[ -]?shar\w+|match(?:ing)?)(?: ?(?:or|/|and) ?(?:cost[ -]?shar\w+|match(?:ing)?))?"
)
_says_sharing = _choices(
    {
        "not required": (
            rf"\b(?:no|not (?:\w+ )?(?:require|have|need)[sd]?(?: an?y?)?) {_SHARING}"
            rf"|{_SHARING}[^.]{{0,40}}(?:is|are) (?:not (?:required|mandatory)"
            r"|prohibited)|not required|not applicable|^\W*(?:none|no)\b|(?<=[:?] )"
            r"(?:none|no|n/a)\b"
        ),
        "required": (
            rf"{_SHARING}[^.]{{0,30}}\b(?:is|are) required|requires? (?:an? )?{_SHARING}"
            r"|(?:^|(?<=[:?] )|(?<=match ))(?:yes|required)\b"
        ),
    }
)


def _sharing(text: str) -> Iterator[Found]:
    return iter([*shares_in(text)][:1] or _says_sharing(text))


def _periods(text: str) -> Iterator[Found]:
    for found in counts_in(text):
        if unit := re.match(r"(?i)[ -](year|month)s?\b", text[found.end :]):
            yield found._replace(
                end=found.end + unit.end(),
                value=found.value and f"{found.value} {unit[1].lower()}{'s' * (found.value != 1)}",
            )


_set_asides = _choices(
    {
        "none": r"unrestricted|full and open|not (?:a )?set[ -]aside",
        "service-disabled veteran-owned": r"service[ -]disabled|SDVOSB",
        "veteran-owned": r"veteran[ -]owned|VOSB",
        "women-owned": r"wom[ae]n[ -]owned|WOSB",
        "HUBZone": r"hubzone",
        "8(a)": r"8\(a\)|\b8a\b",
        "small business": r"small business|(?<=aside: )100(?:\.00)? ?%",
    }
)


def _set_aside(text: str) -> Iterator[Found]:
    """Words in capitals are a form's choices, which it prints whether they are ticked or not."""
    tick = text.find("☒") + 1
    for found in _set_asides(text[tick:].partition("☐")[0] if tick else text):
        found = found._replace(start=found.start + tick, end=found.end + tick)
        words = text[found.start : found.end]
        is_unticked = not tick and words.isupper() and len(words) > len("SDVOSB")
        yield found._replace(problem="No tick was seen beside this choice." if is_unticked else "")


_NUMBER = r"(?: \(\w+\))? ?(?:ref\w*\.? ?)?(?:number|no\b\.?|#|id\b)"
_CALLS = (
    r"(?:opportunity|announcement|solicitation|\bNOFO|\bFOA|\bRF[APQBO]|\bBAA|\bIFB"
    r"|\bITB|\bbid|tender|\bcall|request for \w+(?: \(\w+\))?|invitation (?:for|to) \w+)"
)
_RANGE = (
    r"(?:(?:funding (?:range|size)|(?:award|grant) (?:range|size|amount))s?"
    r"(?: per award)?|(?:awards?|grants?|budgets?|requests?) (?:\w+ ){0,4}rang\w+"
    r"(?: from| between)?|amount of award)"
)
_TO = r" ?(?:-|–|—|to|and) ?"
_OTHER_MONEY = (
    r"insurance|liabilit|per occurrence|bond\b|salary|threshold|size standard|\bfine"
    r"|penalt|audit|subcontract|equipment|travel|indirect|receipts|turnover"
    r"|incumbent|predecessor|simplified|lobby|\b(?:ranged|averaged|were|was) (?:\w+ ){0,2}"
    r"(?:\S+ (?:to|and) )?@|last year"
)
_AWARDS = (
    r"(?:awards?|grants?|contracts?|projects?|agreements?|task orders?|recipients"
    r"|applications|proposals)"
)
PAGES = (
    r"@\)?[ -](?:(?:single|double)[ -]\w+,? |total |numbered |typed |written )*(?:pages?|sides)\b"
)
LIMITED = (
    r"limit|exceed|\bno (?:more|longer|greater) than|not (?:be )?(?:more|longer) than"
    r"|max(?:imum|\b)|up to|or (?:less|fewer)"
)
_MAIN = (
    r"(?:(?:project|program|technical|application|proposal) narrative"
    r"|project description|research (?:strategy|plan)|technical(?:/\w+| and \w+)? "
    r"(?:proposal|volume|approach|capability|quot\w+|submission)"
    r"|non-price proposal|part B)"
)
_LESSER = (
    r"resum|\bCVs?\b|biograph|abstract|summary|letter|past performance|budget|staffing"
    r"|cover|appendi|attachment|artifact|reference|\bplans?\b|\breports?\b|white paper"
    r"|pre-?(?:proposal|application)|concept|expression"
)

FIELDS = {
    "opportunity_number": _field(
        r"\d",
        codes.identifiers_in,
        {
            rf"{_CALLS}{_NUMBER}~@": LABELLED,
            r"amendment of solicitation (?:no\.?|number)~@": LABELLED,
            rf"{_CALLS} ?[:#]? @": STATED - 0.3,
            rf"\b(?:ref\w*|project|file|control){_NUMBER}~@": HINTED + 0.5,
            (
                r"(?:\bOMB|reissue|replace|supersede|previous|prior|companion|related"
                r"|former|example|e\.g\.).{0,40}@"
            ): -4,
        },
    ),
    "assistance_listing": _field(
        r"assistance|CFDA|\bALN",
        codes.listings_in,
        {
            (
                r"(?:assistance listings?|assistance(?= number)|CFDA|\bALN"
                rf"|catalog of federal domestic assistance)(?:{_NUMBER})?~"
                rf"(?:[^⟦]{{0,12}}|\d\d\.\w{{3}}[^⟦]*)@"
            ): LABELLED
        },
    ),
    "uei": _field(
        r"UEI|unique entity", codes.ueis_in, {r"(?:UEI|unique entity id(?:entifier)?)~@": LABELLED}
    ),
    "naics": _field(
        r"NAICS|north american",
        codes.naics_in,
        {
            r"(?:NAICS|classification system)\)?(?: code)?~@": LABELLED,
            r"(?:NAICS|north american industry)[^⟦]{0,90}@": STATED,
            r"(?:NAICS|classification system)[^⟦]{0,30}for this \w+ is ?@": LABELLED,
            r"under NAICS code @|resellers|assigned the": -3,
        },
    ),
    "award_floor": _field(
        r"[$€£₹]|[A-Z]{3}",
        amounts_in,
        {
            r"(?:award floor|minimum (?:award|grant|request|budget)(?: amount| size)?)~@": LABELLED,
            rf"{_RANGE}~(?:from |between )?@{_TO}(?:[$€£\d]|[A-Z]{{3}})": LABELLED - 0.3,
            (
                r"(?:awards?|grants?|requests?|apply for|contributions?)\b[^.]{0,40}(?:minimum of "
                r"|no less than |between |from )@"
            ): STATED - 0.5,
            rf"(?:awards?|grants?) of @{_TO}[$€£]": STATED,
            _OTHER_MONEY + r"|guarantee|\border\b": -3,
        },
    ),
    "award_ceiling": _field(
        r"[$€£₹]|[A-Z]{3}",
        amounts_in,
        {
            (
                r"(?:award ceiling|max\w* (?:\w+ )?(?:award|grant|request|budget"
                r"|funding)(?: amount| size| per \w+)?|ceiling(?: amount)?)~@"
            ): LABELLED,
            (
                rf"{_RANGE}~(?:from |between )?(?:\S+ ?\S*?{_TO})?@"
                rf"(?!{_TO}(?:[$€£\d]|[A-Z]{{3}}))"
            ): LABELLED - 0.3,
            (
                r"(?:awards?|grants?|budgets?|request\w*|apply for|funding|projects?"
                r"|proposals?)\b[^.]{0,70}(?:up to|exceed|limited to|maximum of"
                r"|no more than|capped at)(?: a\w* \w+ of)? @"
            ): STATED,
            r"@ (?:\w+ ){0,3}(?:per (?:award|project|grant)|each\b)": HINTED + 0.7,
            (
                r"(?:awards?|grants?|apply for|contributions?)(?: of| for)?(?: between"
                rf"| from)? [$€£A-Z][\w ,.]{{2,18}}{_TO}@"
            ): STATED,
            r"\bline\b|line item|\bfor (?:travel|data|staff)": -1.5,
            (
                r"(?:contract|order|agreement)[^.]{0,50}(?:maximum|not.(?:to.)?exceed"
                r"|ceiling)[^.]{0,40}@"
            ): HINTED,
            _OTHER_MONEY: -3,
            r"(?:total of|commit|available)[^.⟦]{0,20}@": -1.5,
        },
    ),
    "total_funding": _field(
        r"[$€£₹]|[A-Z]{3}",
        amounts_in,
        {
            (
                r"(?:(?:expected|estimated|anticipated|total|overall|indicative) "
                r"(?:total |available |program |call )*(?:funding|funds?|value|pool)(?: amount"
                r"| available)?(?: (?:in|for) FY ?\d+)?|(?:funds|funding"
                r"|amount) available|total amount (?:available|to be awarded))~@"
            ): LABELLED,
            (
                r"(?:intends? to (?:commit|award|allocate)|(?:overall|total|indicative|available) "
                r"(?:\w+ )?budget|a total of|set aside)[^.⟦]{0,40}@"
            ): STATED,
            (
                r"@[^.]{0,40}\b(?:(?:is|are|will be) (?:\w+ ){0,3}(?:available|committed"
                r"|allocated)|in (?:\w+ )?funding)"
            ): STATED,
            r"announce[^.]{0,30}@": HINTED,
            r"@ or (?:more|less|under|over|above|below|greater)": -3,
            r"(?:grants|awards) of [^⟦]{0,16}@|@[^.]{0,20}(?:per (?:award|project|grant)|each\b)|"
            + _OTHER_MONEY: -3,
        },
    ),
    "expected_awards": _field(
        r"award|fund|grant",
        counts_in,
        {
            (
                r"(?:(?:expected|estimated|anticipated) awards|number (?:and type )?of "
                r"(?:\w+ )?(?:awards|grants))(?: anticipated| expected)?~@"
            ): LABELLED,
            (
                r"\b(?:intend|anticipat|expect|plan|contemplat|will|to)\w* "
                rf"(?:\w+ ){{0,3}}(?:mak\w+|fund\w*|issu\w+|award\w*(?: of)?|support"
                r"|select)(?: (?:up to|approximately|about|between|a total of"
                rf"|a maximum of|an estimated))* @[ ,](?:[\w/()-]+,? ){{0,6}}{_AWARDS}"
            ): STATED,
            (
                r"(?:maximum of|up to|approximately|among) @ (?:[\w-]+ )?(?:awards"
                r"|grants|projects)\b|@ (?:awards?|grants?) (?:will|are|is) (?:be )?"
                r"(?:made|anticipated|expected)"
            ): STATED - 0.5,
            r"@ award (?:will|is|shall)\b|to the @ (?:offeror|bidder|quoter|vendor)": STATED - 0.5,
            (
                r"@[ -](?:years?|months?|days?|pages?|or more|percent)\b|more than @"
                r"|at least @|\bif\b|reserves|\bwhether\b|\bor\b[^.]{0,20}multiple"
            ): -3,
        },
    ),
    "cost_share": _field(
        r"cost[ -]?shar|match",
        _sharing,
        {
            rf"{_SHARING}(?: required| requirement)?~@": LABELLED,
            rf"{_SHARING}[^.]{{0,80}}@|@[^.]{{0,60}}{_SHARING}": STATED - 0.5,
            r"indirect|\bif\b|\bunless\b": -1.5,
        },
    ),
    "page_limit": _field(
        r"page|sides",
        counts_in,
        {
            rf"{_MAIN}[^.]{{0,90}}(?:{LIMITED})[^.⟦]{{0,24}}{PAGES}|{_MAIN}\W+{PAGES}": LABELLED,
            (
                r"\b(?:approach|proposal|narrative) (?:to|for|on) "
                r"(?!the |this )\w+ \w* ?(?:narrative|shall|must|is)"
            ): -1.5,
            r"page limit(?:ation)?~@(?![.)] [A-Z])": LABELLED - 0.7,
            (
                r"(?:proposal|application|narrative|quote|response"
                rf"|submission)s?\b[^.]{{0,70}}(?:{LIMITED})[^.⟦]{{0,24}}{PAGES}"
            ): STATED - 0.2,
            rf"^(?:the |your )narrative[^.]{{0,30}}(?:{LIMITED})[^.⟦]{{0,24}}{PAGES}": STATED,
            rf"(?:{LIMITED})[^.⟦]{{0,24}}{PAGES}|{PAGES}[^.]{{0,12}}(?:{LIMITED})": HINTED,
            (
                rf"(?:{_LESSER})(?:(?!narrative|proposal)[^.⟦]){{0,70}}@|{PAGES} "
                r"(?:per|for each|each)\b"
            ): -2.2,
        },
    ),
    "contact_email": _field(
        r"@",
        codes.emails_in,
        {
            (
                r"(?:question|inquir|enquir|quer(?:y|ies)|clarification|point of contact"
                r"|\bPOC|contract(?:ing)? (?:specialist|officer)|program (?:officer"
                r"|contact|director)|buyer|for (?:\w+ )?information)[^⟦]*@"
            ): STATED + 0.5,
            r"contact[^⟦]*@": STATED - 0.3,
            r"@": HINTED,
            (
                r"help ?desk|support|technical (?:issue|difficult|problem)|\bhelp\b"
                r"|protest|ombuds|invoice|fraud|hotline|payment|privacy|accommodat|FOIA"
                r"|\bCO[RT]+\b|officer.s (?:technical )?rep"
            ): -2.5,
        },
    ),
    "set_aside": _field(
        r"set[ -]?aside|unrestricted|full and open|restricted to",
        _set_aside,
        {
            r"set[ -]?aside~@": STATED,
            (
                r"(?:this|the) (?:\w+ )?(?:acquisition|procurement|solicitation"
                r"|requirement|RF[PQ]|competition) (?:is|will be|has been)[^.]{0,70}@"
            ): STATED,
            r"(?:☒|\bX) ?@": LABELLED,
            r"(?-i:ACQUISITION IS)[^☒X⟦]*@": -3,  # a form's choices, none of them ticked
            r"☐ ?@|\b52\.2|\bif\b|\bfor\b.{0,30}set-asides": -3,
        },
    ),
    "project_period": _field(
        r"period|duration|\bterm\b|\blast\b",
        _periods,
        {
            (
                r"(?:(?:project|performance|award|grant) (?:period|duration)"
                r"|period of performance|(?:contract|initial) term|duration)"
                r"(?: length)?~@"
            ): LABELLED,
            (
                r"(?:(?:project|performance|award|grant) (?:period|duration)"
                r"|period of performance|term of (?:the|this) \w+|projects? \w+ last)[^.]{0,50}@"
                r"|@ (?:period of performance|project period)"
            ): STATED - 0.2,
            r"within @|@ (?:after|before|prior|from the end)|extension|extend": -3,
        },
    ),
    "limited_submission": _field(
        r"application|proposal|nominate",
        counts_in,
        {
            (
                r"limit on (?:the )?number of (?:proposals|applications) per "
                r"(?:organization|institution)~@"
            ): LABELLED,
            (
                r"(?:only|no more than|limited to|maximum of|not submit more than) @ "
                r"(?:\w+ )?(?:application|proposal)s? (?:per|from (?:each|an?y?)) "
                r"(?:\w+ )?(?:institution|organi[sz]ation|applicant|entity)"
            ): STATED + 0.3,
            (
                r"(?:institution|organi[sz]ation|applicant|you)s? (?:may|can)(?: only"
                r"| not)? (?:submit|nominate)(?: only| no more than| more than| up to)? @ "
                r"(?:application|proposal|candidate|nominee)"
            ): STATED,
            r"(?<!not submit )(?<!no )more than @": -4,
        },
    ),
}
