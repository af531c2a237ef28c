"""Characters that are drawn but are not in the alphabet, and the labels they stand for."""


def _span(first: int, last: int, step: int = 1) -> str:
    return "".join(map(chr, range(first, last + 1, step)))


VARIANTS = {
    "'": "’‘",
    '"': "“”„",
    "•": "●▪■◦►➢◆",
    "☐": "□❑",
    "☒": "☑",
    "✓": "✔",
    "-": "−",
    "µ": "μ",
    "φ": "ϕ",
    "ε": "ϵ",
}
# Letters and signs that the readers must call unknown, though each is near one that they know.
UNKNOWN_LETTERS = "ạảấầẩậắằặẹẻẽếềểệỉịọỏốồổộơớờởợụủưứừửựỹĩũḍḥḷṃṇṛṣṭẓĉĝĥĵŝŭǎǐǒǔɛɔʃʒбгджзилфцчшщыэюя"
UNKNOWN_SIGNS = "₭₮₲₵₸₼∀∂∃∅∇∈∉∝∠∧∨∩∪∫∴≅≡≪≫⊂⊃⊆⊕⊗⊥↑↓↔⇒⇔★☆☎✉✂♀♂♠♣♥♦♪⚠ℓ℅№℞¤¬"
_JOINED = ("ffi", "ffl", "tti", "ff", "fi", "fl", "ft", "ti", "tt")
LIGATURES = {text: chr(0xE100 + number) for number, text in enumerate(_JOINED)}
OLD_STYLE_DIGITS = _span(0xE130, 0xE139)

SCRIPTS = {
    "cyrillic": _span(0x430, 0x44F) + _span(0x410, 0x42F),
    "greek": _span(0x3B1, 0x3C9) + "άέήίόύώ" + _span(0x391, 0x3A1),
    "hebrew": _span(0x5D0, 0x5EA),
    "arabic": _span(0xFE8D, 0xFEF4),
    "devanagari": _span(0x915, 0x939) + "ािीुूेैो" * 2,
    "thai": _span(0xE01, 0xE2E) + "ะาิีุูเแ่้",
    "kana": _span(0x3042, 0x3093) + _span(0x30A2, 0x30F3),
    "han": _span(0x4E00, 0x9FA0, 23),
    "hangul": _span(0xAC00, 0xD7A3, 29),
}
