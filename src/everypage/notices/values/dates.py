"""Dates, and the order in which a package writes their days and months."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from dateutil import parser

from everypage.notices.values.found import DIGIT, Found

Order = Literal["month", "day", "unknown"]  # which comes first
YEARS = range(1951, 2100)
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:tember|t)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = rf"{DIGIT}{{1,2}} ?(?i:st|nd|rd|th)?"
DATE = re.compile(
    rf"(?<![\w/.-])(?:{_MONTH} ?{_DAY} ?,? ?{DIGIT}{{4,5}}|{_DAY}(?: day)?"
    rf"(?: of)?[ -]?{_MONTH},?[ -]?{DIGIT}{{4}}|\d\d?-{_MONTH}-\d\d"
    rf"|\d{{4}}[-/]\d\d?[-/]\d\d?|(?P<numeric>(?P<a>{DIGIT}{{1,2}})(?P<mark>[/-]"
    rf"|\.(?=\d\d?\.\d{{4}}))(?P<b>{DIGIT}{{1,2}})(?P=mark)(?:{DIGIT}{{4}}|\d\d))"
    r"|(?P<open>(?i:accepted (?:at )?any ?time|rolling basis)))(?![\w/]|-\d(?!\d?/))"
)
SAYS_DAY_FIRST = re.compile(r"(?i)\b(dd?|day) ?[/.-] ?(mm?|month) ?[/.-] ?(yy|year)")
SAYS_MONTH_FIRST = re.compile(r"(?i)\b(mm?|month) ?[/.-] ?(dd?|day) ?[/.-] ?(yy|year)")
AMERICAN = re.compile(
    r"\b(FAR|CFR|U\.S\.C|UEI|NAICS|CFDA|[ECMP][SD]?T)\b|(?i:grants|sam)\.gov"
    rf"|\b[A-Z]{{2}},? \d{{5}}\b|{_MONTH} \d\d?, \d{{4}}"
)
ELSEWHERE = re.compile(r"[€£₹]|\b(EUR|GBP|INR|AUD|NZD|Rs|CES?T|BST|IST|GMT|AE[SD]T|Australia|UK)\b")
CLEAR_MAJORITY = 3  # times the evidence for the other order


def order_in(text: str) -> Order:
    """Go by what the package says, then by dates that can be read one way, then by its country."""
    numeric = [
        (int(m["a"]), int(m["b"]))
        for m in DATE.finditer(text)
        if m["numeric"] and (m["a"] + m["b"]).isdigit()
    ]
    for day, month in (
        (len(SAYS_DAY_FIRST.findall(text)), len(SAYS_MONTH_FIRST.findall(text))),
        (sum(a > 12 >= b for a, b in numeric), sum(b > 12 >= a for a, b in numeric)),
        (len(ELSEWHERE.findall(text)), len(AMERICAN.findall(text))),
    ):
        if max(day, month) > CLEAR_MAJORITY * min(day, month):
            return "day" if day > month else "month"
    return "unknown"


def dates_in(text: str, order: Order) -> Iterator[Found]:
    for found in DATE.finditer(text):
        if found["open"]:
            yield Found(*found.span(), "anytime")
        elif any(map(str.isdigit, found[0])):
            yield Found(*found.span(), *_parsed(found, order))


def _parsed(found: re.Match[str], order: Order) -> tuple[str | None, str]:
    text = re.sub(r"(?i)(?<=\d) ?(st|nd|rd|th)(?: day)?(?: of)?|,", " ", found[0])
    is_day_first = bool(found["numeric"]) and (
        order == "day" or (order == "unknown" and found["mark"] == ".")
    )
    try:
        if re.search(r"[^\d\W]|\ufffd", re.sub(_MONTH, "", text).replace("of", "")):
            raise ValueError
        day = parser.parse(text, default=datetime(1, 1, 1), dayfirst=is_day_first).date()
    except ValueError, OverflowError:
        day = None
    if day is None or day.year not in YEARS:
        return None, f'"{found[0]}" is not a possible date.'
    if found["numeric"] and order == "unknown" and day.month != day.day <= 12:
        return (
            day.isoformat(),
            f'"{found[0]}" could be day first or month first, and nothing shows which.',
        )
    return day.isoformat(), ""
