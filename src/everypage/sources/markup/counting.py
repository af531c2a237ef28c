"""Spells the numbers of lists."""

from itertools import chain

ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        strict=True,
    )
)
LARGEST_SPELLED = 3999  # beyond this, letters would run on for pages
SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
WORDS = [*SMALL, *chain(*([ten, *(f"{ten}-{one}" for one in SMALL[1:10])] for ten in TENS))]


def counted_as(number: int, form: str) -> str:
    """`form` is the way in which 1 is written: `1`, `01`, `1st`, `One`, `a`, `A`, `i` or `I`."""
    if form == "1st":
        ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{'th' if number % 100 in (11, 12, 13) else ending}"
    if form == "One" and 0 <= number < len(WORDS):
        return WORDS[number].capitalize()
    if form not in ("a", "A", "i", "I") or not 0 < number <= LARGEST_SPELLED:
        return f"{number:02}" if form == "01" else str(number)
    text = (
        _roman(number)
        if form in "iI"
        else chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    )
    return text.upper() if form.isupper() else text


def _roman(number: int) -> str:
    text = ""
    for value, letters in ROMAN.items():
        times, number = divmod(number, value)
        text += letters * times
    return text
