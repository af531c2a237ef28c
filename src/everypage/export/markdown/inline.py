"""Writes words with their links and emphasis, in Markdown or in the HTML of a table."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from everypage.export.markup import quoted
from everypage.model.records import Word
from everypage.model.wording import UNPRINTABLE, printable

INLINE_MARKUP = re.compile(r"[\\`*|~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])|(?<=\[[ xX])\]")
MAY_NEED_ESCAPING = re.compile(rf"[\\`*|~_\]&<>{UNPRINTABLE}]")
ADDRESS = re.compile(r"""(?i)([(\["']*)((?:https?://|www\.)[^\s<>|\\]*[^\s<>|\\.,;:)\]"'])(\W*)""")
SIGNS = {"s": "~~", "b": "**", "i": "*"}
FEWEST_SEEN = 2  # recognised words in a row; one alone is too often taken for bold or italic


def escaped(text: str, struck: bool = False) -> str:
    """Return text that Markdown shows as it is, and that cannot pass for HTML or a page marker.

    With `struck`, the text's `~~` are ours, and are kept.
    """
    if not MAY_NEED_ESCAPING.search(text):
        return text
    text = (
        re.sub(r"&(?=#?\w+;)", "&amp;", printable(text)).replace("<", "&lt;").replace(">", "&gt;")
    )
    text = INLINE_MARKUP.sub(r"\\\g<0>", text)
    return text.replace("\\~\\~", "~~") if struck else text


def styled(words: Sequence[Word], as_html: bool = False, emphasis: bool = True) -> str:
    """Without `emphasis`, bold and italic are left to the heading or the like that holds them."""
    runs = groupby(words, attrgetter("link"))
    return " ".join([_linked(list(run), link, as_html, emphasis) for link, run in runs])


def _linked(words: list[Word], link: str | None, as_html: bool, emphasis: bool) -> str:
    text = " ".join(_emphasised(words, as_html, emphasis, bool(link)))
    if not link:
        return text
    if as_html:
        return f'<a href="{quoted(link)}">{text}</a>'
    return f"[{text}]({_destination(link)})"


def _destination(link: str) -> str:
    return re.sub(r"[()]|&(?=#?\w+;)", r"\\\g<0>", link)


def _emphasised(words: list[Word], as_html: bool, emphasis: bool, in_link: bool) -> Iterator[str]:
    looks = attrgetter("struck", "bold", "italic") if emphasis else lambda w: (w.struck, 0, 0)
    for (struck, bold, italic), same in groupby(words, looks):
        run = list(same)
        text = " ".join([word.text for word in run])
        is_sure = (len(run) >= FEWEST_SEEN or run[0].source == "native") and any(
            map(str.isalnum, text)
        )
        text = (
            html.escape(printable(text), False)
            if as_html
            else _in_link(text)
            if in_link
            else _with_addresses(text)
        )
        for tag in "i" * (italic and is_sure) + "b" * (bold and is_sure) + "s" * struck:
            text = f"<{tag}>{text}</{tag}>" if as_html else SIGNS[tag] + text + SIGNS[tag]
        yield text


def _in_link(text: str) -> str:
    return re.sub(r"\\.|[\[\]]", lambda found: found[0].rjust(2, "\\"), escaped(text))


def _with_addresses(text: str) -> str:
    """A renderer makes a link of a bare address, backslashes and all."""
    if (safe := escaped(text)) == text or not ("://" in text or "www." in text):
        return safe
    return " ".join(map(_address, printable(text).split(" ")))


def _address(word: str) -> str:
    if not (found := ADDRESS.fullmatch(word)) or escaped(found[2]) == found[2]:
        return escaped(word)
    before, address, after = found.groups()
    is_whole = "://" in address[:8]
    link = f"<{address}>" if is_whole else f"[{_in_link(address)}](http://{_destination(address)})"
    return escaped(before) + link + escaped(after)
