"""Reads a field's value from what a reviewer typed."""

import re

from everypage.model.errors import UsageError
from everypage.notices.fields.cues import FIELDS
from everypage.notices.fields.deadlines import DEADLINES
from everypage.notices.models import spoken
from everypage.notices.values.amounts import amounts_in
from everypage.notices.values.dates import dates_in
from everypage.notices.values.found import Value
from everypage.notices.values.times import times_in

FREE_TEXT = ("title", "agency", "set_aside", "project_period")


def typed_value(name: str, text: str) -> Value:
    if name in FREE_TEXT or text == "anytime":
        return text
    is_date = name in (*DEADLINES, "posted")
    if is_date:
        text = re.sub(r"(?<=\d)T(?=\d)", " ", text)
    elif FIELDS[name].finder is amounts_in and text[0].isdigit():
        text = "$" + text
    found = next(dates_in(text, "month") if is_date else FIELDS[name].finder(text), None)
    time = next(times_in(text), None) if is_date else None
    rest = found and text[: found.start] + text[found.end :]
    if not found or found.value is None or (rest and not time):
        raise UsageError((found and found.problem) or f'"{text}" is not a possible {spoken(name)}')
    return f"{found.value}T{time.value}" if time else found.value
