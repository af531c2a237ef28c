"""One page's typography, and the tags of its text."""

from random import choice, randint, uniform

from everypage.model.records import Tag
from training.synth.dice import chance, weighted

FONT_PACKAGES = (
    "fonts-liberation2", "fonts-crosextra-carlito", "fonts-crosextra-caladea", "fonts-dejavu-core",
    "fonts-dejavu-extra", "fonts-lato", "fonts-open-sans", "fonts-freefont-ttf", "fonts-go",
    "fonts-cmu", "fonts-linuxlibertine", "fonts-roboto-unhinted", "fonts-opensymbol",
)  # fmt: skip
SERIF = ["Liberation Serif"] * 5 + ["Caladea", "CMU Serif", "FreeSerif", "Linux Libertine O"]
SANS = ["Liberation Sans", "Carlito"] * 3 + ["Lato", "Open Sans", "Roboto", "DejaVu Sans"]
FIXED = ["Liberation Mono"] * 3 + ["DejaVu Sans Mono", "FreeMono", "Go Mono", "CMU Typewriter Text"]
BLACK, WHITE, BLUE = 0x000000, 0xF0F0F0, 0x0040C0
ACCENTS = (0x104080, 0x2070B0, 0x305090, 0xA01020, 0x007060, 0x606060, 0xC05000, 0x602080)
TAG_NUMBERS = 1 << 12  # the low four bits of each channel carry one
NUMBERINGS = {"": 10, "decimal": 5, "outline": 2, "legal": 1, "lettered": 1, "worded": 0.7}


def number_in(colour: int) -> int:
    return (colour >> 8 & 0xF00) | (colour >> 4 & 0xF0) | (colour & 0xF)


def css(colour: int) -> str:
    return f"#{colour:06x}"


class Ink(int):
    """A tag's number, which any colour can carry."""

    def on(self, colour: int) -> str:
        hidden = (self & 0xF00) << 8 | (self & 0xF0) << 4 | self & 0xF
        return f"color:{css(colour | hidden)};"


class Theme:
    def __init__(self, kind: str) -> None:
        self.kind, self.tags, self.tables = kind, [Tag("", 0)], 0
        is_typewritten = kind == "slip" or (kind in ("letter", "form", "pleading") and chance(0.25))
        is_serif = chance({"paper": 0.9, "slide": 0.1}.get(kind, 0.5))
        self.font = choice(FIXED if is_typewritten or chance(0.02) else SERIF if is_serif else SANS)
        self.fixed = choice(FIXED)
        sizes = {"slide": (14, 28), "paper": (8.5, 11), "columns": (8.5, 12), "form": (6.5, 11)}
        self.size = round(uniform(*sizes.get(kind, (9, 12.5))) * 2) / 2
        self.leading = uniform(1.08, 1.3) if chance(0.7) else uniform(1.3, 1.7)
        if kind == "pleading" or (kind in ("report", "letter") and chance(0.06)):
            self.leading = uniform(1.8, 2.3)
        self.indent = uniform(1, 3.3) * chance(0.85 if kind in ("paper", "pleading") else 0.22)
        self.gap = 0 if self.indent and chance(0.65) else uniform(0.35, 1.4)
        self.is_justified = chance({"paper": 0.9, "columns": 0.4, "slide": 0}.get(kind, 0.22))
        self.word_space = uniform(0.1, 0.55) * chance(0.5 if is_typewritten else 0.06)
        self.hyphenates = chance(0.7 if self.is_justified else 0.1)
        self.is_dark = kind == "slide" and chance(0.25)
        self.colour = WHITE if self.is_dark else choice((BLACK,) * 5 + (0x303030,))
        self.accent = 0xF0D060 if self.is_dark else choice(ACCENTS)
        self.language = "en" if chance(0.88) else choice(("de", "es", "it", "pt", "fr"))
        self.emphasis = choice((0, 0.02, 0.05, 0.15, 0.3))
        self.numbering = weighted(NUMBERINGS) if kind != "slide" else ""
        if kind in ("paper", "manual") and chance(0.6):
            self.numbering = "decimal"
        self.counts = [randint(1, 9), randint(0, 9), randint(0, 6), 0]
        self.number_end = choice(("", "", "."))
        self.headings = self._heading_styles()

    def ink(self, role: str, **facts: int) -> Ink:
        """Text is read in the order in which its ink is asked for."""
        self.tags.append(Tag(role, len(self.tags), **facts))
        return Ink(min(len(self.tags), TAG_NUMBERS) - 1)

    def block(self, role: str, text: str, style: str = "") -> str:
        return f'<div style="{self.ink(role).on(self.colour)}{style}">{text}</div>'

    def _heading_styles(self) -> list[tuple[str, int]]:
        font = self.font if chance(0.6) else choice(SANS + SERIF[3:7])
        is_coloured, is_light = chance(0.15 if self.kind == "paper" else 0.5), chance(0.25)
        top = 1 if chance(0.25) else uniform(1.1, 1.5) if chance(0.65) else uniform(1.5, 2.2)
        styles = []
        for level in range(3):
            size = 1 + (top - 1) * (1, uniform(0.3, 0.75), uniform(0, 0.25) * chance(0.5))[level]
            colour = self.accent if is_coloured and chance(0.8) else self.colour
            is_plain = size < 1.15 and colour == self.colour
            looks = {
                "font-weight:700": chance(0.75 if is_plain else 0.15 if is_light else 0.9),
                "font-style:italic": chance((0.03, 0.12, 0.35)[level]),
                "text-transform:uppercase": chance((0.3, 0.1, 0.04)[level]),
                "text-decoration:underline": chance(0.18 if is_plain else 0.04),
            }
            if is_plain and not any(looks.values()) and not (self.numbering and chance(0.3)):
                looks[choice(list(looks))] = True
            style = "".join(f"{look};" for look, is_on in looks.items() if is_on)
            style += (
                f"font-family:'{font}';font-size:{size:.2f}em;line-height:{uniform(1.1, 1.35)};"
            )
            below = uniform(0, 1.0) * chance(0.8)
            style += f"margin:{max(self.gap, uniform(0.5, 1.6)) / size}em 0 {below / size}em;"
            if chance((0.2, 0.04, 0.02)[level]):
                style += "text-align:center;"
            elif chance(0.1):
                style += f"margin-left:{uniform(-1, 2)}em;"
            if chance((0.12, 0.04, 0)[level]):
                style += f"border-{choice(('bottom', 'bottom', 'top'))}:1px solid;padding:.15em 0;"
            elif chance((0.1, 0.04, 0)[level]) and not self.is_dark:
                colour, ground = choice(((WHITE, self.accent), (colour, 0xDCE0E6)))
                style += f"background:{css(ground)};padding:.2em .4em;"
                style += "width:fit-content;" * chance(0.3)
            elif chance(0.04):
                style += "font-variant:small-caps;"
            styles.append((style, colour))
        return styles
