"""A notice's deadlines as an iCalendar file."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from uuid import NAMESPACE_OID, uuid5
from zoneinfo import ZoneInfo

from icalendar import Calendar, Event

from everypage.model.wording import printable
from everypage.notices.fields.deadlines import DEADLINES
from everypage.notices.models import FieldValue, Notice, spoken
from everypage.notices.output.typed import Row
from everypage.notices.output.wording import headline, in_words, place


def calendar(notice: Notice, typed: Sequence[Row]) -> bytes:
    made = Calendar()
    made.add("prodid", "-//everypage//notice//EN")
    made.add("version", "2.0")
    for name, number, value in dated(notice):
        made.add_component(_event(name, number, value, notice))
    return bytes(made.to_ical())


def dated(notice: Notice) -> Iterator[tuple[str, int, FieldValue]]:
    """Yield each deadline that is or may be in force, with its place among its field's."""
    for name in DEADLINES:
        for number, value in enumerate(notice.fields.get(name, [])):
            if value.value not in (None, "anytime") and (value.in_force or not number):
                yield name, number, value


def _event(name: str, number: int, value: FieldValue, notice: Notice) -> Event:
    known = [
        str(notice.fields[field][0].value or "")
        for field in ("opportunity_number", "title")
        if field in notice.fields
    ]
    subject = " ".join(known) or Path(notice.path).name
    start = _moment(value)
    is_timed = isinstance(start, datetime)
    # A time with no zone may not be the reader's own.
    is_sure = value.status == "trusted" and bool(value.time_zone or not is_timed)
    notes = [in_words(name, value), *value.problems, value.text, place(value, notice)]
    event = Event()
    # With the same id and a higher sequence, a calendar moves its entry after an amendment.
    event.add("uid", str(uuid5(NAMESPACE_OID, f"{subject} {name} {number}".encode().hex())))
    event.add("sequence", sum(each.role == "amendment" for each in notice.files))
    event.add("dtstamp", datetime.now(UTC))
    event.add("summary", printable(f"{'' if is_sure else 'CHECK: '}{spoken(name)}: {subject}"))
    event.add("description", "\n".join(map(printable, filter(None, [*notes, headline(notice)]))))
    event.add("status", "CONFIRMED" if is_sure else "TENTATIVE")
    event.add("dtstart", start)
    event.add("dtend", start + timedelta(days=not is_timed))
    return event


def _moment(value: FieldValue) -> date | datetime:
    """A time in the applicant's own zone floats; any other is given in UTC, which all apps know."""
    moment = datetime.fromisoformat(str(value.value))
    if "T" not in str(value.value):
        return moment.date()
    if value.time_zone in (None, "applicant"):
        return moment
    return moment.replace(tzinfo=ZoneInfo(str(value.time_zone))).astimezone(UTC)
