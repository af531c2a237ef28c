"""Counts a Word file's lists, to give each item the number that Word shows."""

import re
from collections import defaultdict

from everypage.sources.markup.counting import counted_as
from everypage.sources.markup.package import Element, Part, attribute, number, related, xml
from everypage.sources.markup.word.styles import Settings, Styles
from everypage.sources.pdf.symbols import symbol_meant

FORMS = {
    "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I",
    "decimalZero": "01", "ordinal": "1st", "cardinalText": "One",
}  # fmt: skip
TICKS = ("☐", "☒", "✓")


class Numbering:
    def __init__(self, document: Part, styles: Styles) -> None:
        roots, self._styles = [xml(part) for part in related(document, "numbering")], styles
        self._plans = {
            number(each, "abstractNumId"): each
            for root in roots
            for each in root.iter("abstractNum")
        }
        self._lists = {number(each, "numId"): each for root in roots for each in root.iter("num")}
        self._counts: dict[Element, dict[int, int]] = defaultdict(
            dict
        )  # lists of one plan share them
        self._started: set[tuple[int, int]] = set()

    def next_label(self, style: str | None, settings: Settings) -> tuple[str, int] | None:
        """Count a paragraph, and return its label and depth if it is in a list."""
        own = self._lists.get(name := number(settings.get("numId")))
        if own is None or (plan := self._plan_of(own)) is None:
            return None
        levels = {
            number(each, "ilvl"): each for holder in (plan, own) for each in holder.iter("lvl")
        }
        by_style = (
            at for at, each in levels.items() if style and attribute(each.find("pStyle")) == style
        )
        depth = number(settings["ilvl"]) if "ilvl" in settings else next(by_style, 0)
        if depth not in levels:
            return None
        counts, restarts = (
            self._counts[plan],
            {number(each, "ilvl"): each.find("startOverride") for each in own.iter("lvlOverride")},
        )
        if restarts.get(depth) is not None and (name, depth) not in self._started:
            counts[depth] = number(restarts[depth]) - 1
        self._started.add((name, depth))
        for at in (at for at in levels if at <= depth):
            counts.setdefault(at, number(levels[at].find("start")) - (at == depth))
        counts[depth] += 1
        for deeper in [at for at in counts if at > depth and at in levels]:
            if depth < number(levels[deeper].find("lvlRestart"), default=deeper):
                del counts[deeper]
        return _label(levels, counts, depth), depth

    def _plan_of(self, own: Element) -> Element | None:
        """A plan may only name a style, whose list has the real one."""
        plan = self._plans.get(number(own.find("abstractNumId")))
        if plan is not None and (style := attribute(plan.find("numStyleLink"))):
            linked = self._lists.get(number(self._styles.inherited(style, "pPr").get("numId")), own)
            return self._plans.get(number(linked.find("abstractNumId")))
        return plan


def _label(levels: dict[int, Element], counts: dict[int, int], depth: int) -> str:
    level = levels[depth]
    text = attribute(level.find("lvlText")) or ""
    if attribute(level.find(".//numFmt")) == "bullet":
        sign = symbol_meant(attribute(level.find("rPr/rFonts"), "ascii") or "", text[:1] or " ")
        return sign if sign in TICKS else "•"

    def spelled(found: re.Match[str]) -> str:
        at = int(found[1]) - 1
        form = attribute(levels[at].find(".//numFmt")) if at in levels else "none"
        is_legal = level.find("isLgl") is not None and form != "decimalZero"
        return (
            ""
            if form == "none"
            else counted_as(counts.get(at, 1), "1" if is_legal else FORMS.get(form or "", "1"))
        )

    return re.sub(r"%([1-9])", spelled, text)
