"""The forms that values take. Patterns are loose, so a misread value is caught, not skipped."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

Value = str | int | float

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBERS = dict(zip(NUMBER_WORDS, range(1, 13), strict=True)) | {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
}
MULTIPLIERS = {
    "k": 10**3,
    "thousand": 10**3,
    "m": 10**6,
    "million": 10**6,
    "b": 10**9,
    "billion": 10**9,
}
_D = "[0-9OolI\ufffd]"  # a digit, or what it is misread as
_MONTH = rf"(?i:(?:{'|'.join(MONTHS)})[a-z]*)\.?"
_ORDINAL = r"(?:st|nd|rd|th)?"
_TIME = (
    r"(?:[,;]?\s*(?:at|by|@)?\s*(\d{1,2})(?::(\d\d))?(?::\d\d)?\s*((?i:[ap])\.?(?i:m)\b\.?"
    r"|(?<=:\d\d)))?"
)


class Form(NamedTuple):
    """`parse` raises ValueError, with a sentence, for text that only looks like a value."""

    pattern: re.Pattern[str]
    parse: Callable[[re.Match[str]], Value]


def _date(found: re.Match[str]) -> str:
    text = found[1]
    if not any(map(str.isdigit, text)):
        return "anytime"
    parts = re.findall(r"[^\W_]+|\ufffd", re.sub(r"(?<=\d)(st|nd|rd|th)", "", text))
    named = next((part for part in parts if part[:3].lower() in MONTHS), None)
    numbers = [part for part in parts if part is not named]
    try:
        if named:
            (day, year), month = map(int, numbers), MONTHS.index(named[:3].lower()) + 1
        else:
            month, day, year = map(
                int, numbers[1:] + numbers[:1] if len(numbers[0]) == 4 else numbers
            )
        year += 0 if year > 99 else 2000 if year < 70 else 1900
        if not 1950 < year < 2100:
            raise ValueError
        written = date(year, month, day).isoformat()
    except ValueError:
        raise ValueError(f'"{text}" is not a possible date') from None
    if not found[2]:
        return written
    hour, minute, half = int(found[2]), int(found[3] or 0), found[4].lower()[:1]
    if minute > 59 or hour > (12 if half else 24):
        raise ValueError(f'"{found[0]}" is not a possible time')
    # "11:59" with no a.m. or p.m. could be either, so it stays in the quoted text alone.
    return (
        f"{written}T{hour % 12 + 12 * (half == 'p') if half else hour:02}:{minute:02}"
        if half or hour > 12
        else written
    )


def _amount(found: re.Match[str]) -> int | float:
    digits = found[1]
    if not re.fullmatch(
        r"([0-9]{1,3}(,[0-9]{3})+|[0-9]+)(\.[0-9]{1,3})?"
        if found[2]
        else r"([0-9]{1,3}(,[0-9]{3})+|[0-9]+)(\.[0-9]{2})?",
        digits,
    ):
        raise ValueError(f'"{found[0]}" is not a well-formed amount')
    amount = Decimal(digits.replace(",", "")) * MULTIPLIERS.get((found[2] or "").lower(), 1)
    return int(amount) if amount == int(amount) else float(amount)


def _count(found: re.Match[str]) -> int:
    last = (found[2] or found[1]).lower()  # of a range, the most
    if last not in NUMBERS and not last.isdecimal():
        raise ValueError(f'"{found[0]}" is not a whole number')
    return NUMBERS.get(last) or int(last)


def _checked(pattern: str, what: str) -> Callable[[re.Match[str]], str]:
    def parse(found: re.Match[str]) -> str:
        if not re.fullmatch(pattern, text := " ".join(found[0].split())):
            raise ValueError(f'"{text}" does not have the form of {what}')
        return text

    return parse


def _identifier(found: re.Match[str]) -> str:
    text = " ".join(found[0].split())
    for start, form in AGENCY_FORMS.items():
        if (re.match(start, text) and not re.fullmatch(form, text)) or "\ufffd" in text:
            raise ValueError(f'"{text}" does not have the form of that agency\'s numbers')
    return text


def _cost_share(found: re.Match[str]) -> str:
    answer = found[0].lower()
    return (
        answer.replace(" ", "")
        if "%" in answer
        else "not required"
        if re.match(r"no|does not|is not", answer)
        else "required"
    )


AGENCY_FORMS = {
    r"PA[RS]?-|RFA-": r"(PA[RS]?|RFA-[A-Z]{2})-\d{2}-\d{3}",
    r"NSF ": r"NSF \d{2}-\d{3}",
    r"DE-FOA": r"DE-FOA-\d{7}",
}
_NUMBER = rf"(?:\d{_D}{{0,3}}|(?i:{'|'.join(NUMBERS)}))"

DATE = Form(
    re.compile(
        rf"(?<![\w/.-])({_MONTH}\s{_D}{{1,2}}{_ORDINAL},?\s?{_D}{{4,5}}|{_D}{{1,2}}{_ORDINAL}[\s-]{_MONTH},?[\s-]{_D}{{4}}"
        rf"|{_D}{{4}}-{_D}{{2}}-{_D}{{2}}|{_D}{{1,3}}[/-]{_D}{{1,3}}[/-]{_D}{{2,5}}|\d{{3,4}}/\d{{4}}"
        rf"|(?i:accepted any\s?time|rolling basis))(?![\w/-]){_TIME}"
    ),
    _date,
)
AMOUNT = Form(
    re.compile(
        rf"\$\s?({_D}(?:[,.]?(?:{_D}|[SB](?=[\d,])))*)(?:\s?((?i:thousand|million|billion|[KMB]))\b)?"
    ),
    _amount,
)
COUNT = Form(
    re.compile(rf"(?<![\w$.,/-])({_NUMBER})(?:\s?(?:-|–|to)\s?({_NUMBER}))?(?![\w/%]|[.,]\d)"),
    _count,
)
IDENTIFIER = Form(
    re.compile(
        r"NSF\s\w{2}-\w{3,4}\b|(?<![\w/$-])(?=[\w.\ufffd-]*\d[\w.\ufffd-]*\d)[A-Z\d][\w.\ufffd-]{3,}[\w\ufffd](?![\w/])"
    ),
    _identifier,
)
KNOWN_IDENTIFIER = Form(
    re.compile(r"\b(?:(?:PA[RS]?|RFA-[A-Z]{2})-\w{2}-\w{3}|NSF\s\d{2}-\w{3}|DE-FOA-\w{6,8})\b"),
    _identifier,
)
LISTING = Form(
    re.compile(rf"(?<![\w.$]){_D}{{2}}\.[\w\ufffd]{{3,4}}\b"),
    _checked(r"\d{2}\.(?!.*[OI])[\dA-Z]{3}", "an Assistance Listing, like 93.859"),
)
UEI = Form(
    re.compile(r"\b(?=[A-Z]*\d)[A-Z\d]{10,14}\b"),
    _checked(r"(?!0)[A-HJ-NP-Z\d]{12}", "a UEI: 12 characters, with no I, O or leading 0"),
)
EMAIL = Form(re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"), lambda found: found[0])
COST_SHARE = Form(
    re.compile(
        r"(?i)\d{1,3}\s?%|\b(?:not required|not applicable|none|no|yes|(?<!not )required)\b"
    ),
    _cost_share,
)
LINE = Form(re.compile(r"[^\W_][^\n]{3,250}"), lambda found: " ".join(found[0].split()))
NO_COST_SHARE = Form(re.compile(r"(?i)(?:no|not require) cost[\s-]shar\w+"), _cost_share)
AGENCY = Form(
    re.compile(
        r"(?:Department of|National Institutes? (?:of|on|for)|Administration for|Centers? for)"
        r"(?: (?:(?:and|of|the) )?[A-Z][a-z]+)+"
        r"|(?:[A-Z][a-z]+ (?:and )?){2,6}(?:Administration|Agency|Foundation)\b"
    ),
    lambda found: found[0],
)
