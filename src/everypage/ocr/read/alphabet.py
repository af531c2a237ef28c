"""The characters that the readers know. Class 0 is CTC's blank; class n is `ALPHABET[n - 1]`.

The quick reader knows only the common ones, and gives `FOREIGN` for the rest.
"""

import string

ILLEGIBLE = "\ufffd"  # a run of print that is blotted or smudged
FOREIGN = "\ue000"  # one character that is not in the alphabet, or that belongs to another script
SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_WESTERN = "àáâãäåæçèéêëìíîïñòóôõöøœùúûüÿ"
_OTHER_EUROPEAN = "āăąćċčďđðēėęěəğġģħīįķĺļľłńņňŋōőŕřśşšșţťțŧþūůűųŵẁẃẅýŷỳźżž"

COMMON = (
    " "
    + string.digits
    + string.ascii_letters
    + string.punctuation
    + _WESTERN
    + _WESTERN.upper()
    + "ß¡¿«»ªº§¶†•©®™°±×≤≥µ½¼¾€£¥¢–—☐☒✓"
    + SUPERSCRIPTS
    + ILLEGIBLE
    + FOREIGN
)
RARE_LETTERS = _OTHER_EUROPEAN + _OTHER_EUROPEAN.upper() + "ıİ"
GREEK = "αβγδεζηθκλνξπρστφχψωΓΔΘΛΞΠΣΦΨΩ"  # those that look like no Latin letter
RARE_CURRENCIES = "₹₩₽₺₪₫₱₦฿₴₡₿"
RARE_SIGNS = "÷≠≈∞√‰·→←‡⅓⅔⅛⅜⅝⅞"
ALPHABET = COMMON + RARE_LETTERS + GREEK + RARE_CURRENCIES + RARE_SIGNS + SUBSCRIPTS + "⁻⁺"
CLASS_OF = {character: number for number, character in enumerate(ALPHABET, start=1)}

STYLES = ("struck", "bold", "italic", "fixed_pitch")  # what the readers say of each frame besides
