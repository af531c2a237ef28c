"""Finds what a paragraph or a run is like, through its style and that style's parents."""

from functools import cache

from everypage.sources.markup.package import Element, Part, attribute, related, xml

LONGEST_LINEAGE = 20  # styles may be based on each other in a circle
Settings = dict[str, Element]  # by name, such as `b` or `numId`


def settings_in(holder: Element | None) -> Settings:
    found: Settings = {}
    for each in () if holder is None else holder:
        found |= settings_in(each) if each.tag == "numPr" else {str(each.tag): each}
    return found


class Styles:
    def __init__(self, document: Part) -> None:
        roots = [xml(part) for part in related(document, "styles")]
        self._styles = {
            attribute(each, "styleId"): each for root in roots for each in root.iter("style")
        }
        self._default = next(
            (
                name
                for name, each in self._styles.items()
                if attribute(each, "default") == "1" and attribute(each, "type") == "paragraph"
            ),
            None,
        )
        self._of_all_runs = {
            key: each
            for root in roots
            for key, each in settings_in(root.find(".//rPrDefault/rPr")).items()
        }
        self.inherited = cache(self._inherited)

    def _lineage(self, name: str | None) -> list[Element]:
        """Return a style and its parents, the eldest first."""
        found: list[Element] = []
        while name in self._styles and len(found) < LONGEST_LINEAGE:
            found.insert(0, self._styles[name])
            name = attribute(found[0].find("basedOn"))
        return found

    def _inherited(self, name: str | None, kind: str) -> Settings:
        return {
            key: each
            for style in self._lineage(name)
            for key, each in settings_in(style.find(kind)).items()
        }

    def name_of(self, style: str | None) -> str:
        return (
            (attribute(self._styles[style].find("name")) or "").lower()
            if style in self._styles
            else ""
        )

    def of_paragraph(self, paragraph: Element) -> tuple[str | None, Settings]:
        own = settings_in(paragraph.find("pPr"))
        style = attribute(own.get("pStyle")) or self._default
        return style, self.inherited(style, "pPr") | own

    def of_run(self, run: Element, paragraph_style: str | None) -> Settings:
        own = settings_in(run.find("rPr"))
        by_style = self.inherited(attribute(own["rStyle"]), "rPr") if "rStyle" in own else {}
        return self._of_all_runs | self.inherited(paragraph_style, "rPr") | by_style | own
