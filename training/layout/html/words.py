"""What the pages say. Only the shape of the text matters to the layout."""

import html
import random
import re
import sysconfig
import textwrap
from functools import cache
from itertools import islice
from pathlib import Path
from random import choice, randint

from training.layout.html.theme import BLUE, Ink, Theme
from training.synth import wording
from training.synth.assets import word_lists
from training.synth.dice import chance, log_uniform

USUAL_TITLES = [
    "Introduction",
    "Background",
    "Summary",
    "Abstract",
    "References",
    "Conclusion",
    "Purpose",
    "Scope",
    "Eligibility",
    "Definitions",
    "Overview",
    "Results",
    "Discussion",
    "Methods",
    "Acknowledgments",
    "Keywords",
    "Examples",
    "General",
    "Budget",
    "Contacts",
    "Next Steps",
    "Related Work",
    "Executive Summary",
    "How to Apply",
    "Notes",
]
OPENER = re.compile(r"[A-Z][a-z]*,?")
SOFT_HYPHEN = re.compile(r"(?<=[a-z][a-z][aeiou])(?=[^aeiou\W][aeiou][a-z]{2})")


def running(language: str) -> list[str]:
    """Return some hundred words, from the start of a sentence."""
    key = choice(("government",) * 3 + ("legal",)) if language == "en" else language
    source = word_lists().get(f"prose/{key}")
    start = randint(0, len(source or "") - 500) if source else 0
    words = source[start : start + 500] if source else list(islice(wording.prose(language), 500))
    first = next(
        (at + 1 for at in range(100) if words[at][-1] == "." and OPENER.fullmatch(words[at + 1])), 0
    )
    if (source and not first) or (sum(map(str.isupper, words)) > 100 and chance(0.8)):
        return running(language)
    return [words[first].capitalize(), *words[first + 1 :]]


def phrase(language: str, fewest: int, most: int) -> str:
    """Return words that could name something: no sentence's end, and no small word last."""
    words = [
        bare for word in running(language)[randint(0, 9) : 90] if (bare := word.strip('.,;:"()?!'))
    ]
    while len(words[0]) < 4 and chance(0.85):
        words.pop(0)
    count = round(log_uniform(fewest, most + 0.49))
    while len(words[count - 1]) < 4 and count < most + 3:
        count += 1
    text = " ".join(words[:count])
    return html.escape(text[0].upper() + text[1:])


def titled(text: str) -> str:
    return " ".join(w[0].upper() + w[1:] if len(w) > 3 else w for w in text.split())


def title(language: str, most: int = 9) -> str:
    if language == "en" and chance(0.12):
        return choice(USUAL_TITLES)
    text = phrase(language, 1 if chance(0.4) else 3, most if chance(0.9) else 2 * most)
    if chance(0.07):
        text += choice((": ", " – ", ", ")) + phrase(language, 1, 5)
    elif chance(0.05):
        text += f" ({wording.capitals(3)})"
    return titled(text) if chance(0.65) else text


def prose(theme: Theme, ink: Ink, fewest: int, most: int, end: str = ".") -> str:
    """Return sentences with figures, emphasis, links and marks of notes."""
    words = running(theme.language)[: round(log_uniform(fewest, most + 0.49))]
    words[-1] = (words[-1].rstrip('.,;:"?!') or "so") + end
    figure_rate, parts = choice((0, 0, 0.02, 0.06, 0.15)), []
    for at, word in enumerate(words):
        if 0 < at < len(words) - 1 and chance(figure_rate):
            word = choice((wording.figure(), wording.citation(), f"[{randint(1, 60)}]"))
        word = html.escape(word)
        word = SOFT_HYPHEN.sub("\xad", word) if theme.hyphenates else word
        parts.append(word + f"<sup>{randint(1, 40)}</sup>" * (word[-1] in ".," and chance(0.03)))
    at = 0
    while at < len(parts):
        length = round(log_uniform(1, 12))
        if chance(theme.emphasis / 5) and length < len(parts):
            style = _emphasis(theme, ink)
            parts[at : at + length] = [
                f'<span style="{style}">{" ".join(parts[at : at + length])}</span>'
            ]
        at += 1
    return " ".join(parts)


def _emphasis(theme: Theme, ink: Ink) -> str:
    link = ink.on(theme.accent if theme.is_dark else BLUE) + "text-decoration:underline"
    code = f"font-family:'{theme.fixed}';font-size:.92em" + ";background:#eee" * (
        not theme.is_dark and chance(0.3)
    )
    styles = ["font-weight:700", "font-style:italic", link] * 2 + ["text-decoration:underline"]
    return choice(styles + [code] * (9 if theme.kind == "manual" else 0))


def link(theme: Theme, ink: Ink) -> str:
    style = ink.on(BLUE) + "text-decoration:underline;" if chance(0.7) and not theme.is_dark else ""
    return f'<span style="{style}overflow-wrap:anywhere">{html.escape(wording.link())}</span>'


def name(language: str) -> str:
    return html.escape(wording.name(language))


def value(language: str) -> str:
    return (
        html.escape(choice((wording.amount, wording.date, wording.identifier))())
        if chance(0.55)
        else name(language)
    )


def label(language: str) -> str:
    return html.escape(wording.label(language)) if chance(0.6) else titled(phrase(language, 1, 4))


@cache
def _sources() -> list[Path]:
    return sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))


def code(count: int, width: int) -> list[str]:
    """Return lines of Python's own library, or made-up ones of shells, settings and other code."""
    if chance(0.45):
        lines = choice(_sources()).read_text("utf-8", "replace").splitlines()
        start = randint(0, max(0, len(lines) - count))
        text = textwrap.dedent("\n".join(lines[start : start + count])).strip("\n")
        return [line[:width] for line in text.splitlines()] if text.strip() else code(count, width)
    forms = choice(
        (
            ("$ {a} --{b} {c}.txt", "{a}: {b} {c} {d}", "# {a} -{n} /{b}/{c}", "{a} [{b}] <{c}>"),
            ("{a}:", "  {a}: {b}", "    {a}: {n}", "  - {c}", "{a} = {b}", "[{a}]", "{a}  {b}"),
            (
                "int {a}({b} *{c}) {{",
                "    {a} = {b}[{n}];",
                "}}",
                "    return {c};  // {a} {b}",
                "",
            ),
            ("<{a} {b}='{c}'>", "  <{a}>{b} {d}</{a}>", "</{c}>", '  "{a}": "{b}",', "{{", "}},"),
            ("{a:12} {n:6} {b:10} {c}", "{a:12} {n:6} {d:10} {n}"),
            (
                "SELECT {a}, {b} FROM {c};",
                "-- {a} {b} {c} {d}",
                "  {a} TEXT,   -- {b}",
                "{n}|{a}|{n}",
            ),
            (
                ">>> {a}.{b}({n})",
                "{n}",
                "...     {a} = {c}",
                "['{a}', '{b}']",
                "{a}",
                "{a} {b} {c}",
            ),
        )
    )
    lines = []
    for form in random.choices(forms, k=count):
        a, b, c, d = (wording.common_word("en").lower() for _ in range(4))
        lines.append(form.format(a=a, b=b, c=c, d=d, n=randint(0, 999))[:width])
    return lines
