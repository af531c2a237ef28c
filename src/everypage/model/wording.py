"""Small things about text that several stages need."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote

RAISED = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyz",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ",
        strict=True,
    )
)
LOWERED = dict(
    zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
ORDINALS = ("st", "nd", "rd", "th", "ST", "ND", "RD", "TH", "e", "er", "re")
_FOLLOWED = re.compile(r"(?i)(https?|ftp|mailto):.")  # others run programs or open local files
UNPRINTABLE = "\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"
BULLETS = "•●▪■◦○►➢◆❖‣·☐☒□✓"
MARKER = re.compile(
    rf"[{BULLETS}o*–−-]|\(?(\d{{1,3}}|[a-zA-Z]|[ivxl]{{1,5}}|[IVXL]{{1,5}})[.)]|\d{{1,2}}(\.\d{{1,2}})+\.?"
)
_PAST_GREEK = re.compile("[^\x00-\u03ff]")
_MIRRORED = str.maketrans("()[]{}<>", ")(][}{><")
_BROKEN = re.compile(r"[^\W_][-\u2010\u2011]$|\d–$")


def joined(lines: Iterable[str]) -> str:
    """Join a paragraph's lines. A hyphen at a line's end stays, since it may be the word's own."""
    parts: list[str] = []
    for line in lines:
        broken = parts and _BROKEN.search(parts[-1][-2:]) and not re.match(r"(and|or|to)\b", line)
        parts.append(line if broken or not parts else " " + line)
    return "".join(parts)


def letters_of(text: str) -> str:
    """Return what two printings of a line share, whatever their numbers, case and spacing."""
    return "".join(filter(str.isalpha, text.lower()))


def letters_and_digits_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def page_list(numbers: Iterable[int]) -> str:
    """Write page numbers as `1-3, 7`."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey and XML would refuse."""
    return re.sub(f"[{UNPRINTABLE}]", "\ufffd", text)


def followed(address: str | bytes) -> str | None:
    """Return a link's address in ASCII, if it is one for the web or for mail."""
    text = quote(address.strip(), "%/:=&?~#+!$,;'@()*[]")
    return text if _FOLLOWED.match(text) else None


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(c) in ("R", "AL") for c in _PAST_GREEK.findall(text))


def other_way_round(word: str, mirrored: bool = True) -> str:
    """Turn a right-to-left word from reading order to the order in which it is drawn, or back."""
    if not is_right_to_left(word):
        return word
    parts = re.findall(r"[A-Za-z\d]+(?:[.,:/-][A-Za-z\d]+)*|.", word)
    return "".join(reversed(parts)).translate(_MIRRORED if mirrored else {})
