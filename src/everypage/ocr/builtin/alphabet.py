"""The characters that the readers know. Class 0 is CTC's blank; class n is `ALPHABET[n - 1]`."""

import string

ILLEGIBLE = "\ufffd"  # a run of print that is blotted or smudged
FOREIGN = "\ue000"  # one character of a script that is not Latin
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøœùúûüÿ"

ALPHABET = (
    " "
    + string.digits
    + string.ascii_letters
    + string.punctuation
    + _ACCENTED
    + _ACCENTED.upper()
    + "ß¡¿«»ªº§¶†•©®™°±×≤≥µ½¼¾€£¥¢–—☐☒✓"
    + SUPERSCRIPTS
    + ILLEGIBLE
    + FOREIGN
)
CLASS_OF = {character: number for number, character in enumerate(ALPHABET, start=1)}
