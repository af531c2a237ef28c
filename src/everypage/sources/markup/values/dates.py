"""Writes Excel's count of days as a date or a time."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

DATE_PART = r"(?i:\[(?:h+|m+|s+)\]|am/pm|a/p|y+|m+|d+|h+|s+(?:\.0+)?)"
MONTHS = """January February March April May June July August September October November
December""".split()  # noqa: SIM905
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
LAST_DAY, FALSE_LEAP_DAY = (
    2_957_003,
    60,
)  # in the year 9995; and 29 February 1900, which Excel counts
SECONDS = {"h": 3600, "m": 60, "s": 1}


def dated(
    days: float, tokens: Sequence[str], literal: Callable[[str], str], counts_from_1904: bool
) -> str:
    """Return nothing for a count that is no date."""
    if not 0 <= days <= LAST_DAY:
        return ""
    parts = [token.lower() for token in tokens]
    decimals = max(len(part.partition(".")[2]) * part.startswith("s") for part in parts)
    seconds = round(days * 86_400, decimals)
    start = (
        datetime(1904, 1, 1)
        if counts_from_1904
        else datetime(1899, 12, 30 + (days < FALSE_LEAP_DAY))
    )
    when, has_halves = start + timedelta(seconds=seconds), "am/pm" in parts or "a/p" in parts
    kinds = [
        (at, part.lstrip("[")[0])
        for at, part in enumerate(parts)
        if re.fullmatch(DATE_PART, part) and "/" not in part
    ]
    texts = [literal(token) for token in tokens]
    for n, (at, kind) in enumerate(kinds):
        part, width = parts[at], len(parts[at].strip("[]").partition(".")[0])
        is_minute = (
            kind == "m"
            and width < 3
            and (
                "h" in [k for _, k in kinds[n - 1 : n]]
                or "s" in [k for _, k in kinds[n + 1 : n + 2]]
            )
        )
        if part[0] == "[":
            texts[at] = f"{int(seconds // SECONDS[kind]):0{width}}"
        elif kind == "y":
            texts[at] = str(when.year)[-2 if width < 3 else 0 :]
        elif kind in "md" and width > 2:
            name = MONTHS[when.month - 1] if kind == "m" else DAYS[when.weekday()]
            texts[at] = name[: {3: 3, 5: 1}.get(width)]
        else:
            hour = (when.hour + 11) % 12 + 1 if has_halves else when.hour
            count = {
                "d": when.day,
                "h": hour,
                "s": when.second,
                "m": when.minute if is_minute else when.month,
            }[kind]
            texts[at] = f"{count:0{min(width, 2)}}" + f".{when.microsecond:06}"[: decimals + 1] * (
                "." in part
            )
    for at in (at for at, part in enumerate(parts) if part in ("am/pm", "a/p")):
        texts[at] = tokens[at].split("/")[when.hour >= 12].upper()
    return "".join(texts)
