"""Times of day and their zones."""

import re
from collections.abc import Iterator

from everypage.notices.values.found import Found

TIME = re.compile(
    r"(?i)(?<![\w:$/.])(?:(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?(?::\d\d)? ?(?:o.clock )?"
    r"(?:(?P<half>[ap]) ?\.? ?m(?![a-z])\.?|\(?(?P<named>noon|midnight)\)?)"
    r"|(?P<full>[012]?\d):(?P<past>\d\d)(?::\d\d)?(?!\d)(?P<hours> ?(?:h|hrs|hours)\b)?"
    r"|(?P<military>[012]\d[0-5]\d) ?(?:h|hrs|hours|(?=(?-i:[ECMP][SD]?T)\b|local|eastern|central"
    r"|pacific))\b"
    r"|(?P<alone>noon|midday|midnight)\b)"
)
ZONES = {  # the first that fits counts
    "applicant": (
        r"local time of (the )?applicant|(submitt|appli|propos)\S*"
        r"( organization\S*)? local time|your local time"
    ),
    "America/Anchorage": r"alaska\b.{0,10}\btime|(?-i:AK[SD]?T)",
    "Pacific/Honolulu": r"hawaii\S*.{0,10}\btime|(?-i:HST)",
    "Etc/GMT+12": r"(?-i:AoE|AOE)|anywhere on earth",
    "Australia/Brisbane": r"(?-i:AEST)|australian eastern standard|brisbane time",
    "Australia/Sydney": r"(?-i:AEDT)|australian eastern|(sydney|canberra|melbourne) time",
    "Europe/Brussels": r"brussels\b.{0,8}\btime|central european|(?-i:CES?T)",
    "Europe/London": r"(uk|london|british summer) time|(?-i:BST|GMT)(?! ?[-+−]\d)",
    "Asia/Kolkata": r"india\w* standard time|(?-i:IST)",
    "America/Phoenix": r"arizona\b.{0,10}\btime",
    "America/Halifax": r"atlantic\b.{0,10}\btime|(?-i:ADT)",
    "America/New_York": (
        r"eastern|(washington,? d\.?c\.?|new york) (local )?time"
        r"|(?-i:E\.?[SD]\.?T|ET)"
    ),
    "America/Chicago": r"central(?! (office|contract|region))|(?-i:C\.?[SD]\.?T|CT)",
    "America/Denver": r"mountain|alberta time|(?-i:M\.?[SD]\.?T|MT)",
    "America/Los_Angeles": r"pacific|(?-i:P\.?[SD]\.?T|PT)",
    "UTC": r"(?-i:UTC)(?! ?[-+−]\d)",
}
_ZONES = {name: re.compile(rf"(?i)(?<![a-z])(?:{words})(?![a-z])") for name, words in ZONES.items()}
IN_CANADA = {
    "America/New_York": "America/Toronto", "America/Chicago": "America/Winnipeg",
    "America/Denver": "America/Edmonton", "America/Los_Angeles": "America/Vancouver",
}  # fmt: skip
ZONE_REACH = 48  # characters after a time; its date may stand between


def times_in(text: str) -> Iterator[Found]:
    """A time like `2:00`, with no a.m. or p.m., could be either and is left to the quote."""
    for found in TIME.finditer(text):
        word = (found["named"] or found["alone"] or "").lower()
        if word:
            hour, minute = (
                (12, 0) if word != "midnight" else (23, 59)
            )  # midnight ends the day named
        elif found["half"]:
            hour, minute = int(found["hour"]), int(found["minute"] or 0)
            hour = hour if hour > 12 else hour % 12 + 12 * (found["half"].lower() == "p")
        elif found["military"]:
            hour, minute = divmod(int(found["military"]), 100)
        else:
            hour, minute = int(found["full"]), int(found["past"])
            if hour < 8 and not found["hours"] and found["full"][0] != "0":
                continue
        if hour < 24 and minute < 60:
            yield Found(*found.span(), f"{hour:02}:{minute:02}")


def zone_in(text: str) -> str | None:
    return next((name for name, words in _ZONES.items() if words.search(text)), None)


def zone_of(text: str, time: Found) -> str | None:
    return zone_in(text[time.end : time.end + ZONE_REACH])
