"""A notice's values and warnings, as a person would say them."""

from datetime import datetime

from everypage.model.wording import counted, page_list
from everypage.notices.models import FieldValue, Located, Notice

ZONE_NAMES = {
    "America/New_York": "Eastern", "America/Chicago": "Central", "America/Denver": "Mountain",
    "America/Los_Angeles": "Pacific", "America/Anchorage": "Alaska", "Pacific/Honolulu": "Hawaii",
    "Etc/GMT+12": "Anywhere on Earth", "applicant": "the applicant's local",
}  # fmt: skip
DATES = ("posted", "questions_due", "letter_of_intent_due", "application_due")


def headline(notice: Notice) -> str:
    parts = [
        f"{what}: {page_list(numbers)}"
        for status, what in (("unread", "Pages not read"), ("review", "Pages that need review"))
        if (numbers := [page.page for page in notice.doubted_pages if page.status == status])
    ]
    if parts := parts + notice.warnings:
        return "This matrix may be incomplete. " + ". ".join(parts) + "."
    found = "" if notice.requirements else " No obligation was found in them."
    return f"Every page was read and is trusted ({counted(notice.pages, 'page')}).{found}"


def in_words(name: str, field: FieldValue) -> str:
    value = field.value
    if value is None:
        return "none" if field.reviewer else "unreadable"
    if field.currency and not isinstance(value, str):
        sign = "$" if field.currency == "USD" else f"{field.currency} "
        return f"{sign}{value:,} {field.label or ''}".strip()
    if name not in DATES or value == "anytime":
        return str(value)
    moment = datetime.fromisoformat(str(value))
    day = f"{moment:%A}, {moment:%B} {moment.day}, {moment.year}"
    if "T" not in str(value):
        return day
    clock = f"{moment.hour % 12 or 12}:{moment:%M} {'p.m.' if moment.hour > 11 else 'a.m.'}"
    if not (zone := field.time_zone):
        return f"{day}, {clock} (no time zone given)"
    return f"{day}, {clock} {ZONE_NAMES.get(zone) or zone.rpartition('/')[2]} time"


def page_in_file(item: Located) -> int | str:
    return item.file_page or (f"{item.page} of the package" if item.page else "")


def place(item: Located, notice: Notice) -> str:
    """The file is named only where there could be another."""
    is_alone = item.page == item.file_page and len(notice.files) < 2
    return f"{'' if is_alone else f'{item.file}, '}page {page_in_file(item)}" if item.page else ""
