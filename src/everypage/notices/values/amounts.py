"""Sums of money, counts and shares."""

import re
from collections.abc import Iterator
from decimal import Decimal

from text_to_num import text2num

from everypage.notices.values.found import DIGIT, Found

CURRENCIES = {
    "US$": "USD",
    "CA$": "CAD",
    "C$": "CAD",
    "A$": "AUD",
    "$": "USD",
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "Rs.": "INR",
    "Rs": "INR",
}
CODES = "USD|CAD|AUD|NZD|EUR|GBP|CHF|INR"
MULTIPLIERS = {
    "k": 3,
    "thousand": 3,
    "lakh": 5,
    "m": 6,
    "mm": 6,
    "million": 6,
    "lac": 5,
    "cr": 7,
    "crore": 7,
    "bn": 9,
    "b": 9,
    "billion": 9,
}  # powers of ten
_NUMBER = rf"\d(?:[,.'’]?(?:\d|{DIGIT}(?![a-km-z])|[SB](?=[\d,]))| (?=\d{{3}}\b)\d)*"
_TIMES = r"(?: ?(?i:(thousand|lakh|lac|million|crore|cr|billion|bn)s?)|(K|k|MM?|m|B| [KM](?!\.)))\b"
_SUM = rf"({_NUMBER})(?:{_TIMES})?"
AMOUNT = re.compile(
    rf"(?P<sign>(?:US|CA|C|A)?\$|[€£₹]|\bRs\.?|\b(?:{CODES}))(?: ?\$)? ?{_SUM}(?: ?(?:-|–|to) ?"
    rf"(?![$€£]){_SUM}(?!\d| ?(?:%|[a-z]*s\b)))?(?: (?P<code>{CODES})\b)?"
    rf"|(?<![\w.,]){_SUM} ?(?P<after>€|(?:{CODES})\b|(?i:euros?|dollars)\b)"
)
RANGE_GOES_ON = re.compile(r" ?(?:-|–|—|to|and) ?(?:[$€£₹]|[A-Z]{3} ?\d)")
_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif"
    r"|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)"
)
_COUNT = (
    rf"(?:{_WORD}(?:(?:[ -]| and (?<=hundred and )){_WORD})*(?: ?\(\d+\))?|\d{{1,4}}"
    rf"(?: \({_WORD}\))?|(?:a )?single(?![ -](?:spac|sided|page)))"
)
LIST_MARKER = re.compile(r"\(?\d+[.)] (?=\w)")
COUNT = re.compile(
    rf"(?i)(?<![\w$.,/#§-])(?:{_COUNT} ?(?:-|–|to|or) ?(?=\d|(?<= ){_WORD}))?({_COUNT})(?![\w/%]"
    r"|[.,:]\d)"
)
SHARE = re.compile(r"(?<![\w.])(\d{1,3}(?:\.\d+)?) ?(?:%|(?i:percent))")


def amounts_in(text: str, dollars: str = "USD") -> Iterator[Found]:
    """`dollars` is the currency that a bare `$` stands for."""
    for found in AMOUNT.finditer(text):
        sign = found["code"] or found["sign"] or found["after"]
        currency = (
            dollars if sign.lower() in ("$", "dollars") else CURRENCIES.get(sign, sign[:3].upper())
        )
        sums = [
            (at, found[at], found[at + 1] or found[at + 2] or "") for at in (2, 5, 9) if found[at]
        ]
        for n, (at, digits, times) in enumerate(sums):
            is_low = n < len(sums) - 1
            # In "$1-2 million" the word counts for both.
            value = _sum(
                digits,
                (times or sums[-1][2] * (is_low and len(digits) < 5)).strip().lower(),
                currency,
            )
            problem = f'"{found[0]}" is not a well-formed amount.' * (value is None)
            start, end = (
                found.start(at) if n else found.start(),
                found.end(at) if is_low else found.end(),
            )
            yield Found(
                start, end, value, problem, currency, is_low or bool(RANGE_GOES_ON.match(text, end))
            )


def _sum(digits: str, times: str, currency: str) -> int | float | None:
    digits = re.sub("[ '’]", "", digits)
    if (
        currency in ("EUR", "CHF")
        and re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d\d)?|\d+,\d\d?", digits)
        and not (times and "." in digits)
    ):
        digits = digits.replace(".", "").replace(",", ".")
    groups = r"\d{1,2}(,\d\d)*,\d{3}|" * (currency == "INR") + r"\d{1,3}(,\d{3})+|\d+"
    if not re.fullmatch(rf"({groups})(\.\d{{1,{3 if times else 2}}})?", digits, re.ASCII):
        return None
    amount = Decimal(digits.replace(",", "")).scaleb(MULTIPLIERS.get(times, 0))
    return int(amount) if amount == int(amount) else float(amount)


def counts_in(text: str) -> Iterator[Found]:
    """Of a range, the most."""
    marker = LIST_MARKER.match(text)
    for found in COUNT.finditer(text, marker.end() if marker else 0):
        words, _, bracketed = found[1].lower().rstrip(")").partition("(")
        try:
            values = {
                1
                if each.endswith("single")
                else int(each)
                if each.isdigit()
                else text2num(each, "en")
                for each in (words.strip(), bracketed)
                if each
            }
        except ValueError:
            continue
        problem = f'"{found[1]}" gives two numbers.' * (len(values) > 1)
        yield Found(*found.span(), None if problem else values.pop(), problem)


def shares_in(text: str) -> Iterator[Found]:
    return (Found(*found.span(), f"{found[1]}%") for found in SHARE.finditer(text))
