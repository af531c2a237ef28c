"""The parts of forms: boxes that hold a label and its value, blanks, and choices."""

from random import choice, randint, uniform

from training.layout.html import words
from training.layout.html.theme import FIXED, Theme
from training.synth.dice import chance


def _choices(theme: Theme, glue: str) -> str:
    return glue.join(
        f"{choice('☐☐☒')} {words.phrase(theme.language, 1, 3)}" for _ in range(randint(2, 3))
    )


def boxes(theme: Theme) -> str:
    """Each box is one block, and is read in its row."""
    size, font = uniform(0.65, 0.9), choice((theme.font, choice(FIXED)))
    case, count, is_counted = choice(("uppercase", "uppercase", "none")), randint(0, 9), chance(0.7)

    def box(share: float, lines: int) -> str:
        nonlocal count
        count += 1
        label = f"{count}. " * is_counted + words.phrase(theme.language, 1, 5 if share < 2 else 12)
        text = "<br>".join(words.value(theme.language)[: int(12 * share)] for _ in range(lines))
        text = (
            _choices(theme, choice(("<br>", " &emsp; ")))
            if share > 1.5 and chance(0.15)
            else text * chance(0.75)
        )
        inner = f'<div style="font-size:{size}em;text-transform:{case}">{label}</div>'
        inner += f"""<div style="font-family:'{font}';min-height:1.2em;padding:{uniform(0, 0.5)}em {uniform(0, 1)}em 0">{text}</div>"""
        return theme.block(
            "paragraph",
            inner,
            f"flex:{share} 1 0;outline:.7px solid #000;padding:.15em .3em;line-height:1.15",
        )

    rows = []
    for _ in range(randint(2, 9)):
        if chance(0.25):
            tall = box(3, randint(2, 5))
            stacked = "".join(box(3, 1) for _ in range(randint(1, 3))).replace(
                "flex:3 1 0", "flex:auto"
            )
            rows.append(
                f'{tall}<div style="flex:3 1 0;display:flex;flex-direction:column">{stacked}</div>'
            )
        else:
            across = randint(1, 5)
            rows.append(
                "".join(box(uniform(1, 2) * (2 if across < 3 else 1), 1) for _ in range(across))
            )
    return (
        "<div style='margin-bottom:1em'>"
        + "".join(f'<div style="display:flex">{row}</div>' for row in rows)
        + "</div>"
    )


def blanks(theme: Theme) -> str:
    """Return rows of labels, each with a line to write on."""
    gap, font, rows = uniform(0.2, 1.3), choice((theme.font, choice(FIXED))), []
    line, case = choice(("border-bottom:1px solid;",) * 3 + ("",)), choice(("uppercase", "none"))
    for _ in range(randint(2, 9)):
        cells = []
        for _ in range(choice((1, 1, 2, 2, 3))):
            label = f'<span style="text-transform:{case}">{words.label(theme.language)}{":" if chance(0.8) or not line else ""}</span>'
            text = (
                _choices(theme, " &emsp; ")
                if chance(0.1)
                else words.value(theme.language)[:30] * chance(0.75)
            )
            blank = f"""<span style="flex:1;{line}padding-left:{uniform(0, 2)}em;font-family:'{font}'">{text}</span>"""
            cells.append(
                theme.block(
                    "paragraph", label + blank, "flex:1;display:flex;gap:.5em;align-items:end"
                )
            )
        rows.append(
            f'<div style="display:flex;gap:1.5em;margin-bottom:{gap}em">{"".join(cells)}</div>'
        )
    return "".join(rows)


def sentences(theme: Theme) -> str:
    """Return a paragraph with blanks and boxes in it, or one typed into a form."""
    ink, font = theme.ink("paragraph"), f"font-family:'{choice(FIXED)}';"
    if chance(0.4):
        return f'<div style="{ink.on(theme.colour)}{font}margin:.8em 0;word-spacing:{uniform(0, 0.3)}em">{words.prose(theme, ink, 12, 70)}</div>'
    parts = []
    for _ in range(randint(2, 5)):
        filled = words.value(theme.language)[:16] * chance(0.5)
        blank = f'<span style="display:inline-block;text-align:center;min-width:{uniform(3, 12)}em;border-bottom:1px solid;{font}">{filled}</span>'
        parts += [words.prose(theme, ink, 2, 18, ""), choice((blank, blank, "&emsp;☐", "&emsp;☒"))]
    text = " ".join([parts[0], *(part[0].lower() + part[1:] for part in parts[1:-1])])
    return f'<div style="{ink.on(theme.colour)}margin:.4em 0;border-bottom:{choice((0, 1))}px solid">{text}.</div>'
