"""What the codes of symbol fonts stand for. Word processors store them as private characters."""

import re

PICTORIAL = re.compile(r"(?i)wingdings|webdings|dingbats")
_WINGDINGS = {
    **dict.fromkeys(b"\x6c\x6e\x73\x74\x75\x76\x77\x9e\x9f\xa0\xa1\xa7\xd8\xe0\xe8\xf0", "•"),
    **dict.fromkeys(b"\x6f\x70\x71\x72\xa8", "☐"),
    **dict.fromkeys(b"\x78\xfd\xfe", "☒"),
    0xFC: "✓",
    0xFB: "✗",
}
_WINGDINGS_2 = {
    **dict.fromkeys(b"\x2a\xa3", "☐"),
    **dict.fromkeys(b"\x51\x52\x53\x54", "☒"),
    **dict.fromkeys(b"\x95\x96\x97\x98\x9f\xa0\xa1\xa2", "•"),
    **dict.fromkeys(b"\x99\x9a\x9b", "○"),
    0x50: "✓",
}
_RIGHTWARD = b"\x75\x77\x7d\x84\x86"
_SYMBOL = dict(
    zip(
        b"\xb7\xa3\xb3\xb1\xb4\xb0\xb9\x2d\x6d\xd2\xd3\xd4\xe2\xe3\xe4\xae",
        "•≤≥±×°≠−µ®©™®©™→",
        strict=True,
    )
)
_SYMBOL |= {code: chr(code) for code in b"0123456789+=<>()[]%.,:;/"}


def is_pictorial(font_name: str) -> bool:
    return bool(PICTORIAL.search(font_name))


def symbol_meant(font_name: str, character: str) -> str:
    """Return the character that a symbol font shows, or a private one if that is not known."""
    name, code = font_name.lower().replace(" ", ""), ord(character)
    if code < 0x100 and is_pictorial(name):
        code += 0xF000  # whatever it shows, it is not that letter
    if code >> 8 != 0xF0:
        return character
    if "wingdings3" in name:  # which has only arrows and their heads
        return "►" if code & 0xFF in _RIGHTWARD else chr(code)
    if "wingdings" in name:
        table = _WINGDINGS_2 if "wingdings2" in name or "wingdings-2" in name else _WINGDINGS
    else:
        table = _SYMBOL if "symbol" in name else {0xB7: "•", 0xA7: "•"}
    return table.get(code & 0xFF, chr(code))
