"""Sorts words by their shape, which is all that the layout knows of what they say."""

import re
from functools import lru_cache

SHAPES = (  # the first that fits counts
    # Signs
    r"[•●▪■◦○►➢◆❖‣·◉→]", r"[☐☒□✓✗]", r"[-–−—]", r"[o*]", r"[\ue000-\uf8ff\ufffd]", r"§+|¶",
    r"[$€£¥]", r"[=≤≥≈<>∈+×∑∏∫]", r"[{}\[\]|#%&/]+[,;]?|>>>|//|--|\.\.\.", r"[\W_]+",
    # What items, sections and notes are counted with
    r"\d{1,2}\.", r"\(?\d{1,2}\)", r"\[\d{1,3}\]", r"[a-z]\.|[ivx]+\.", r"\(?([a-zA-Z]|[ivx]+)\)",
    r"[A-Z]\.|[IVX]+\.", r"[\dA-Z]{1,2}\.\d{1,2}\.?", r"[\dA-Z]{1,2}(\.\d{1,2}){2,}\.?",
    r"[⁰¹²³⁴⁵⁶⁷⁸⁹]+",
    # Numbers
    r"\d", r"\d{2,3}", r"(19|20)\d\d", r"[ivx]{1,4}", r"[-–($€£+]*[\d,.']*\d[%)]*",
    # Telling words
    r"(?i:table|tabelle|tableau|tabla|exhibit|fig(ure|ura|\.)|abb(ildung|\.)|chart)",
    r"(?i:part|step|section|chapter|article|appendix|attachment|annex|subpart|kapitel)",
    r"(?i:(notes?|sources?|warning|tip|important):?)", r"(?i:page|seite|p\.)",
    r"(?i:(sub)?totals?:?)", r"(?i:and|or|of|the|to|in|a|for|by|with|on|that|is|de|la|und|der|et)",
    # Addresses, endings, code and brackets
    r".*(://|www\.|@).*", r".*:", r".*;", r".*,", r".*[a-z]-", r".*\?",
    r"[A-Z].*\.\W*[⁰¹²³⁴⁵⁶⁷⁸⁹]*", r".*[.!]\W*[⁰¹²³⁴⁵⁶⁷⁸⁹]*",
    r".*[_=(<{\[]\w.*[)>}\]]?.(?<!\w)|.*\w[_=(]\w.*", r"\(.*", r".*\)",
    # The rest, by its digits and capitals
    r".*\d.*", r"[^\W\d]", r"\W*[A-ZÀ-Ý][^a-z]*", r"\W*[A-ZÀ-Ý].*", r"[a-zß-ÿ].*", r".*",
)  # fmt: skip
NO_WORD = len(SHAPES)
MARKERS = 18  # the shapes before this one are signs and counters
_ANY = re.compile("|".join(f"(?P<s{at}>{shape})" for at, shape in enumerate(SHAPES)), re.DOTALL)
LONGEST_WORD = 24  # characters; of a longer one, the two ends are looked at


@lru_cache(maxsize=50_000)
def shape_of(text: str) -> int:
    half = LONGEST_WORD // 2
    found = _ANY.fullmatch(text if len(text) <= LONGEST_WORD else text[:half] + text[-half:])
    assert found and found.lastgroup
    return int(found.lastgroup[1:])
