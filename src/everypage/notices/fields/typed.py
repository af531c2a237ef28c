"""Reads a field's value from what a reviewer typed. What is not understood is refused."""

import re
from typing import NamedTuple

from everypage.model.errors import UsageError
from everypage.notices.fields.cues import FIELDS
from everypage.notices.fields.deadlines import DEADLINES
from everypage.notices.models import FieldValue, spoken
from everypage.notices.values.amounts import amounts_in, counts_in
from everypage.notices.values.dates import dates_in
from everypage.notices.values.found import Found, Value
from everypage.notices.values.times import IN_CANADA, ZONES, times_in, zone_in

FREE_TEXT = ("title", "agency", "set_aside", "project_period", "opportunity_number")
DATE_EXAMPLE = "March 12, 2027 5:00 PM ET"
AROUND_A_DATE = re.compile(
    r"(?i)\(no time zone given\)|\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)"
    r"(?:day)?|at|by|on|the)\b|[,.;@()]"
)
AROUND_A_ZONE = re.compile(r"(?i)\b(?:standard|daylight|prevailing|time|zone|us)\b")
AROUND_A_COUNT = re.compile(r"(?i)\b(?:pages?|awards?|applications?|proposals?|up to)\b")


class Typed(NamedTuple):
    value: Value
    time_zone: str | None = None
    currency: str | None = None


def typed_value(name: str, text: str, before: FieldValue | None = None) -> Typed:
    """A zone or a currency that is not typed is that of the value which this one replaces."""
    if "\ufffd" in text:
        raise UsageError("type what the page says in place of the \ufffd")
    if name in FREE_TEXT:
        return Typed(text)
    if name in (*DEADLINES, "posted"):
        return _date(text, before.time_zone if before else None)
    if FIELDS[name].finder is amounts_in:
        return _amount(name, text, before.currency if before else None)
    if FIELDS[name].finder is counts_in:
        text = AROUND_A_COUNT.sub("", text).strip() or text
        if re.fullmatch(r"\d{1,3}(,\d{3})+|\d{1,9}", text, re.ASCII):
            return Typed(int(text.replace(",", "")))
    if name == "cost_share" and text.lower() in ("required", "not required"):
        return Typed(text.lower())
    return Typed(_whole(name, text, next(FIELDS[name].finder(text), None)))


def _whole(name: str, text: str, found: Found | None) -> Value:
    if not found or found.value is None or text[: found.start] or text[found.end :]:
        raise UsageError((found and found.problem) or f'"{text}" is not a possible {spoken(name)}')
    return found.value


def _amount(name: str, text: str, currency: str | None) -> Typed:
    dollars = currency if currency in ("CAD", "AUD", "NZD") else "USD"
    if text[0].isdigit() and not any(amounts_in(text)):
        text = f"{currency} {text}" if currency and currency != "USD" else f"${text}"
    found = next(amounts_in(text, dollars), None)
    return Typed(_whole(name, text, found), currency=found.currency if found else None)


def _date(text: str, zone_before: str | None) -> Typed:
    if text.lower() in ("anytime", "any time"):
        return Typed("anytime")
    refusal = f'"{text}" is not a date that can be understood; write it like {DATE_EXAMPLE}'
    text = re.sub(r"(?<=\d)T(?=\d)", " ", text)
    day = next(dates_in(text, "month"), None)
    if not day or day.value is None:
        raise UsageError((day and day.problem) or refusal)
    rest = f"{text[: day.start]} {text[day.end :]}"
    if time := next(times_in(rest), None):
        rest = f"{rest[: time.start]} {rest[time.end :]}"
    rest = " ".join(AROUND_A_DATE.sub("", rest).split())
    zone = _zone(rest)
    if rest and not (zone and time):
        raise UsageError(refusal)
    if not time:
        return Typed(day.value)
    is_same_zone = zone in IN_CANADA and IN_CANADA[zone] == zone_before
    return Typed(f"{day.value}T{time.value}", zone_before if is_same_zone else zone or zone_before)


def _zone(text: str) -> str | None:
    """Know a zone by its usual words, its IANA name, or the city that the brief calls it by."""
    bare = AROUND_A_ZONE.sub("", text).strip().lower()
    for name in (*ZONES, *IN_CANADA.values()):
        if bare in (name.lower(), name.rpartition("/")[2].lower()):
            return name
    return None if re.search(r"\d", text) else zone_in(text)
