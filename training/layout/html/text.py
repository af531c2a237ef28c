"""Headings, paragraphs, lists, code and the other pieces that are only text."""

import html
import re
from random import choice, randint, uniform

from training.layout.html import words
from training.layout.html.theme import ACCENTS, SANS, Ink, Theme, css
from training.synth import wording
from training.synth.dice import chance, log_uniform

BULLETS = (
    ["•"] * 6
    + list("o–-▪■●○◦➢►❖◆✓*·→☐◉")
    + ["\uf0a7", "\uf0b7", "\uf0d8", "�", "�", "disc", "square"]
)
NUMBERS = ["1."] * 4 + [
    "a.",
    "a)",
    "(a)",
    "(a)",
    "(1)",
    "1)",
    "(i)",
    "i.",
    "A.",
    "I.",
    "1.1",
    "[1]",
]


def heading(theme: Theme, level: int = 0) -> str:
    level = level or choice((1, 1, 2, 2, 2, 3, 3))
    (style, colour), ink = theme.headings[level - 1], theme.ink("heading", level=level)
    theme.counts[level - 1 :] = [theme.counts[level - 1] + 1, *[0] * (4 - level)]
    text, number = words.title(theme.language), _section_number(theme, level)
    text += choice((":", ":", ".", "?")) if chance(0.13) else ""
    text += "." if theme.numbering == "legal" and chance(0.6) and text[-1].isalpha() else ""
    if number and chance(0.5) and "center" not in style:
        gap = uniform(0.5, 2.2)
        text = f'<div style="display:flex;gap:{gap}em"><span style="flex:none">{number}</span><span>{text}</span></div>'
    elif level == 1 and not theme.numbering and chance(0.08):
        label = f"{choice(('Chapter', 'Kapitel', 'Part', 'Section', 'Appendix'))} {randint(1, 12)}"
        text = f'<div style="font-size:{uniform(0.7, 1)}em;margin-bottom:{uniform(0, 1.8)}em">{label}</div>{text}'
    elif number:
        text = f"{number} {text}"
    return f'<div style="{ink.on(colour)}{style}break-after:avoid">{text}</div>'


def _section_number(theme: Theme, level: int) -> str:
    counts, own = theme.counts[:level], theme.counts[level - 1]
    if level == 3 and chance(0.4):
        return ""
    return {
        "": "",
        "decimal": ".".join(map(str, counts)) + theme.number_end,
        "outline": _marker(("I.", "A.", "1.")[level - 1], own),
        "legal": f"Subpart {_marker('A', own)}—"
        if level == 1
        else f"§ {counts[0] * 7}.{100 + own}",
        "lettered": ".".join([_marker("A", counts[0]), *map(str, counts[1:])]),
        "worded": f"{choice(('Section', 'Article', 'Step', 'Part', 'Appendix', 'Action', 'Goal'))} {own}{choice(':. ')}"
        * (level < 3),
    }[theme.numbering]


def _marker(form: str, count: int) -> str:
    roman, letter = wording.ROMAN[(count - 1) % 15], chr(ord("a") + (count - 1) % 26)
    counted = {"1": str(count), "a": letter, "A": letter.upper(), "i": roman.lower(), "I": roman}
    return (
        re.sub(r"[1aAiI](?=\W*$)", lambda found: counted[found[0]], form) if len(form) < 4 else form
    )


def body_style(theme: Theme) -> str:
    return f"margin:0 0 {theme.gap}em;" + "text-align:justify;" * theme.is_justified


def paragraph(theme: Theme, end: str = ".", most: int = 130) -> str:
    ink, lead = theme.ink("paragraph"), ""
    if chance(0.1):
        look = choice(
            ("font-weight:700", "font-weight:700", "font-style:italic", "text-decoration:underline")
        )
        lead = f'<span style="{look}">{words.phrase(theme.language, 1, 7)}{choice(".:")}</span> '
    most = min(most, 30) if theme.kind == "slide" else most
    text = words.prose(theme, ink, 4 if chance(0.25) else min(25, most // 2), most, end)
    text += " " + words.link(theme, ink) if chance(0.04) else ""
    indent = theme.indent * chance(0.88)
    return f'<div style="{ink.on(theme.colour)}{body_style(theme)}text-indent:{indent}em">{lead}{text}</div>'


def stressed(theme: Theme) -> str:
    """Return a paragraph that is bold or the like from end to end, and is still no heading."""
    ink = theme.ink("paragraph")
    look = choice(
        ("font-weight:700;",) * 3
        + (
            "font-style:italic;",
            "text-transform:uppercase;",
            "font-weight:700;text-transform:uppercase;",
            "text-decoration:underline;",
            "font-size:1.2em;",
        )
    )
    text = words.prose(theme, ink, 9, 70, choice((".", ".", ".", ".", ":", "")))
    return f'<div style="{ink.on(choice((theme.colour,) * 3 + (theme.accent,)))}{body_style(theme)}margin-top:{theme.gap}em;{look}">{text}</div>'


def questions(theme: Theme) -> str:
    names, weights, parts = (
        choice((("Q{}:", "A{}:"), ("Question {}:", "Answer:"), ("Q:", "A:"))),
        choice(((400, 700), (400, 400), (700, 400))),
        [],
    )
    for count in range(first := randint(1, 40), first + randint(2, 6)):
        for name, weight, end in zip(names, weights, "?.", strict=True):
            ink = theme.ink("paragraph")
            style = f"{ink.on(theme.colour)}font-weight:{weight};margin:{max(theme.gap, 0.5) * (end == '?')}em 0 0 {(end == '.') * theme.indent}em"
            parts.append(
                f'<div style="{style}">{name.format(count)} {words.prose(theme, ink, 10 if weight > 400 else 4, 45, end)}</div>'
            )
    return f'<div style="margin-bottom:1em">{"".join(parts)}</div>'


def short_lines(theme: Theme) -> str:
    """Return one-line paragraphs, or links to sections, which have no markers and are no list."""
    is_linked, end, parts = chance(0.3), choice(("", ".")), []
    gap = uniform(0, 0.4) if is_linked else max(theme.gap, 0.4)
    for _ in range(randint(3, 10)):
        ink = theme.ink("paragraph")
        text = (
            f"<u>{_section_number(theme, 1)} {words.title(theme.language, 7)}</u>"
            if is_linked
            else words.prose(theme, ink, 3, 18, end)
        )
        parts.append(
            f'<div style="{ink.on(theme.accent if is_linked else theme.colour)}margin:0 0 {gap}em {choice((0, 1.5)) * is_linked}em">{text}</div>'
        )
    return f'<div style="margin-bottom:.6em">{"".join(parts)}</div>'


def carried_over(theme: Theme) -> str:
    """Return the end of a paragraph that began on the page before."""
    ink = theme.ink("paragraph")
    text = words.prose(theme, ink, 2, 70)
    indent = f"padding-left:{uniform(1.5, 5) * chance(0.25)}em"
    return f'<div style="{ink.on(theme.colour)}{body_style(theme)}{indent}">{text[0].lower()}{text[1:]}</div>'


def listing(theme: Theme) -> str:
    """Return a list, whose items may hang, nest and have several paragraphs."""
    is_run_in = chance(0.5 if theme.numbering == "legal" else 0.14) and theme.kind != "slide"
    numbered = 1 if is_run_in else 0.08 if theme.kind == "slide" else 0.4
    forms = [choice(NUMBERS if chance(numbered) else BULLETS) for _ in range(3)]
    left, step = uniform(0, 3.3) * chance(0.7), uniform(1, 3.2)
    hang = uniform(0.8, 2) if chance(0.75) else uniform(2, 3.4)
    gap = choice((0, 0, uniform(0.1, 0.5), theme.gap))
    most = choice((4, 9, 18) if theme.kind == "slide" else (4, 10, 25, 50, 90))
    end = choice(("", "", ".", ";") if most < 20 else (".", ".", ";"))
    if chance(0.12):  # typed by hand, with nothing to set it off
        left, hang, gap, is_run_in = 0, 0, 0, True
    leads, lead, is_small = chance(0.5 if is_run_in else 0.2), choice("bbiu"), chance(0.12)
    shrink = uniform(0.72, 0.92) if theme.kind == "slide" and chance(0.8) else 1
    counts, depth, parts = [randint(0, 12) * chance(0.3), 0, 0], 0, []
    nesting = choice((0, 0.4, 0.6, 0.9) if theme.kind == "slide" else (0, 0, 0.2, 0.4))
    if theme.kind == "slide":
        gap = uniform(0.1, 1.1)
    for _ in range(round(log_uniform(1.3, 12))):
        counts[depth:] = [counts[depth] + 1, *[0] * (2 - depth)]
        ink, form = theme.ink("item"), forms[depth]
        text = words.prose(theme, ink, max(1, most // 6), most, end)
        text = text[0].lower() + text[1:] if is_small else text
        if leads:
            text = f"<{lead}>{words.phrase(theme.language, 1, 6)}{choice('.:')}</{lead}> {text}"
        marker = _marker(form, counts[depth]) if form in NUMBERS else form
        room = max(hang, 0.55 * len(marker) + 0.3) * (len(marker) < 4 or form in NUMBERS) or hang
        style = f"{ink.on(theme.colour)}{body_style(theme)}margin-bottom:{gap}em;font-size:{shrink**depth}em;"
        inset = left + depth * step
        if is_run_in and form not in ("disc", "square"):
            style += (
                f"text-indent:{left + depth * (step > 2)}em;padding-left:{depth * (step <= 2)}em"
            )
            parts.append(f'<div style="{style}">{marker} {text}</div>')
        elif form in ("disc", "square"):
            parts.append(
                f'<div style="{style}display:list-item;list-style:{form};margin-left:{inset + room}em">{text}</div>'
            )
        else:
            sign = f'<span style="display:inline-block;text-indent:0;min-width:{room}em">{marker}&nbsp;</span>'
            parts.append(
                f'<div style="{style}padding-left:{inset + room}em;text-indent:-{room}em">{sign}{text}</div>'
            )
        if most > 20 and chance(0.08):
            parts.append(
                f'<div style="margin:{max(gap, 0.5)}em 0 0 {inset + room}em">{paragraph(theme, most=50)}</div>'
            )
        depth = (
            min(2, depth + 1)
            if chance(nesting / (1 + 3 * depth))
            else randint(0, depth)
            if chance(0.6)
            else depth
        )
    return f'<div style="margin:{uniform(0, 0.5) * bool(hang) - theme.gap * chance(0.2)}em 0 {max(theme.gap, uniform(0.2, 0.9))}em">{"".join(parts)}</div>'


def introduced_list(theme: Theme) -> str:
    return paragraph(theme, ":", 35) + listing(theme)


def references(theme: Theme) -> str:
    form, hang, size = choice(("[{}]", "[{}]", "{}.", "")), uniform(1.5, 2.8), uniform(0.78, 1)
    gap, first, parts = uniform(0.2, 0.9) * chance(0.5), randint(1, 40), []
    for number in range(first, first + randint(3, 25)):
        ink = theme.ink("item" if form else "paragraph")
        authors = ", ".join(words.name("en")[:22] for _ in range(randint(1, 4)))
        text = f"{authors}. {randint(1980, 2025)}. {words.title('en', 12)}. <i>{words.title('en')}</i>, {randint(1, 99)}–{randint(100, 300)}. "
        sign = (
            f'<span style="display:inline-block;text-indent:0;min-width:{hang}em">{form.format(number)}&nbsp;</span>'
            * bool(form)
        )
        style = f"{ink.on(theme.colour)}{body_style(theme)}margin-bottom:{gap}em;padding-left:{hang}em;text-indent:-{hang}em"
        parts.append(
            f'<div style="{style}">{sign}{text}{words.link(theme, ink) * chance(0.4)}</div>'
        )
    return (
        f'<div style="font-size:{size}em;line-height:1.18;margin-bottom:1em">{"".join(parts)}</div>'
    )


def code(theme: Theme) -> str:
    ink, is_coloured = theme.ink("code"), chance(0.3)

    def coloured(found: re.Match[str]) -> str:
        if not is_coloured or chance(0.7):
            return found[0]
        return f'<span style="{ink.on(choice(ACCENTS))}font-weight:{choice((400, 700))}">{found[0]}</span>'

    lines = words.code(round(log_uniform(0.6, 22)), 80)
    text = re.sub(r"\S+", coloured, html.escape("\n".join(lines)))
    frame = choice(("", "", "background:#eee;padding:.4em;", "border:1px solid #888;padding:.4em;"))
    style = f"font:{uniform(0.75, 1)}em/{uniform(1.1, 1.4)} '{theme.fixed}';white-space:pre-wrap;"
    style += f"margin:{uniform(0.3, 1)}em 0 {uniform(0.3, 1)}em {uniform(1, 4) * chance(0.5)}em;"
    return f'<div style="{ink.on(theme.colour)}{style}{frame * (not theme.is_dark)}">{text}</div>'


def introduced_code(theme: Theme) -> str:
    return paragraph(theme, choice((":", ":", "", ".")), 30) + code(theme)


def aside(theme: Theme) -> str:
    """Return a note, a quotation or a box: text that stands out and is no heading."""
    look = choice(
        (
            "font-weight:700",
            "font-style:italic",
            "font-size:.9em",
            "",
            "font-size:1.15em;font-weight:700",
        )
    )
    frame = choice(("border:1px solid;", "background:#e8ecf0;", "border-left:3px solid;", "", ""))
    style = (
        f"margin:.8em {uniform(0, 3)}em;padding:{uniform(0.2, 0.8)}em;{frame * (not theme.is_dark)}"
    )
    if frame and chance(0.35):
        return (
            f'<div style="{style}">{heading(theme, 3)}{choice((paragraph, listing))(theme)}</div>'
        )
    lead = ""
    if chance(0.25):
        lead = theme.block(
            "paragraph", choice(("Note", "Note:", "Warning", "Tip", "Important")), "font-weight:700"
        )
        look = ""
    ink = theme.ink("paragraph")
    style += "text-align:center;" * chance(0.2)
    return f'<div style="{style}">{lead}<div style="{ink.on(choice((theme.colour, theme.accent)))}{look}">{words.prose(theme, ink, 7, 60)}</div></div>'


def lines(theme: Theme, count: int, style: str = "") -> str:
    """Return an address or a signature: short lines that make one block."""
    texts = [words.name(theme.language)[:45] for _ in range(count)]
    texts[0] = choice(("{}", "{}", "{}", "<b>{}</b>", "<b>{}</b>", "<big>{}</big>")).format(
        texts[0]
    )
    return theme.block(
        "paragraph",
        "<br>".join(texts),
        f"line-height:1.2;margin-bottom:{uniform(0.5, 2)}em;{style}",
    )


def address(theme: Theme) -> str:
    place = choice(
        ("", "", "", "text-align:center", "text-align:right", "margin-left:50%", "margin-left:3em")
    )
    return lines(theme, randint(1, 6), place)


def side_by_side(theme: Theme) -> str:
    """Return authors, parties or addresses, in rows that are read across."""
    across, style = randint(2, 3), choice(("", "text-align:center"))
    count = randint(2, 5)
    cells = "".join(
        lines(theme, count + randint(0, 1), style) for _ in range(across * choice((1, 1, 2)))
    )
    return f'<div style="display:grid;grid-template-columns:repeat({across},1fr);column-gap:2em">{cells}</div>'


def labelled_values(theme: Theme) -> str:
    """Return lines such as `Due: 4 May`, each a block of its own."""
    way = choice(("inline", "inline", "tabbed", "tabbed", "flush", "spread", "stacked"))
    width, weight = uniform(8, 16) * (way in ("tabbed", "flush")), choice((400, 700, 700))
    gap, is_upper, parts = choice((0, theme.gap, 0.3)), chance(0.2), []
    colon = (
        choice((":", ":", " :", ""))
        if way in ("spread", "stacked")
        else choice((":", ":", ":", " :"))
    )
    row = {
        "inline": "",
        "stacked": "display:grid;margin-bottom:.8em",
        "spread": "display:flex;gap:.6em;justify-content:space-between",
    }
    for _ in range(randint(1, 8 if colon or way == "stacked" else 2)):
        ink, key = theme.ink("paragraph"), words.label(theme.language)
        text = words.value(theme.language) if chance(0.7) else words.prose(theme, ink, 2, 25, "")
        text = html.escape(wording.amount()) if way == "spread" else text
        look = (
            f"font-weight:{weight};flex:none;"
            + f"width:{width}em;" * bool(width)
            + "text-align:right" * (way == "flush")
        )
        style = f"{ink.on(theme.colour)}margin-bottom:{gap}em;" + row.get(
            way, "display:flex;gap:.6em"
        )
        parts.append(
            f'<div style="{style}"><span style="{look}">{key.upper() if is_upper else key}{colon}</span> <span>{text}</span></div>'
        )
    return f'<div style="margin-bottom:.8em">{"".join(parts)}</div>'


def definitions(theme: Theme) -> str:
    font, indent, parts = (
        choice((f"font-family:'{theme.fixed}'", "font-style:italic", "")),
        uniform(1.5, 4),
        [],
    )
    for _ in range(randint(2, 5)):
        parts.append(
            theme.block("paragraph", choice(("--", "", "")) + wording.rare_word("en").lower(), font)
        )
        parts.append(f'<div style="margin-left:{indent}em">{paragraph(theme, most=40)}</div>')
    return "".join(parts)


def contents(theme: Theme) -> str:
    page, parts = randint(1, 5), [heading(theme, 1)]
    leader = choice(("." * 200, "." * 200, ". " * 100, "", ""))
    gap, is_bold, levels = uniform(0, 1.1), chance(0.5), choice(((1,), (1, 2, 2), (1, 2, 2, 3)))
    for _ in range(round(log_uniform(4, 30))):
        level, page = choice(levels), page + choice((0, 1, 1, 2, 5))
        theme.counts[level - 1] += 1
        text = f"{_section_number(theme, level)} {words.title(theme.language, 7)}"
        dots = f'<span style="flex:1;width:0;overflow:hidden;white-space:nowrap">{leader}</span>'
        style = (
            f"display:flex;align-items:end;margin:0 0 {gap}em {level - 1}em;"
            + "font-weight:700" * (is_bold and level == 1)
        )
        parts.append(theme.block("paragraph", f"<span>{text}</span>{dots}{page}", style))
    return "".join(parts)


def side_heads(theme: Theme) -> str:
    """Return sections whose headings stand in the margin."""
    cells = ""
    for _ in range(randint(1, 4)):
        cells += heading(theme, 2).replace("break-after", "margin:0;break-after")
        cells += f"<div>{paragraph(theme)}{choice((paragraph, listing))(theme) if chance(0.5) else ''}</div>"
    return f'<div style="display:grid;grid-template-columns:{randint(20, 30)}% 1fr;gap:1em 1.5em">{cells}</div>'


def navigation(theme: Theme) -> str:
    """Return the short lines in a margin that point to a document's sections."""
    style = f"font-weight:{choice((400, 700))};margin-bottom:{uniform(0.6, 3)}em;line-height:1.15"
    return "".join(
        theme.block("paragraph", words.title(theme.language, 3), style)
        for _ in range(randint(2, 8))
    )


def title_block(theme: Theme) -> str:
    size, align = uniform(1.4, 3), choice(("center", "center", "left"))
    ink, font = theme.ink("heading", level=1), choice((theme.font, theme.font, *SANS[:2]))
    style = f"font:{choice((400, 700, 700))} {size}em/1.2 '{font}';margin:0 0 .5em;"
    text = words.titled(words.phrase(theme.language, 3, 16))
    text = text.upper() if chance(0.2) else text
    parts = f'<div style="{ink.on(choice((theme.colour, theme.accent)))}{style}">{text}</div>'
    for _ in range(randint(0, 3)):
        text = choice(
            (wording.date(), words.name(theme.language), words.phrase(theme.language, 3, 9))
        )
        parts += theme.block(
            "paragraph", text, f"font-size:{uniform(1, 1.25)}em;margin-bottom:.6em"
        )
    return f'<div style="text-align:{align};margin-bottom:1em">{parts}</div>'


def footnotes(theme: Theme) -> str:
    first, gap, parts = randint(1, 90), uniform(0, 0.6) * chance(0.5), []
    form = choice(("<sup>{}</sup> ", "<sup>{}</sup> ", "<sup>{}</sup>", "{}. ", "{} ", "* "))
    for number in range(first, first + round(log_uniform(1, 5))):
        ink: Ink = theme.ink("footnote")
        text = words.link(theme, ink) if chance(0.2) else words.prose(theme, ink, 3, 70)
        parts.append(
            f'<div style="{ink.on(theme.colour)}margin-top:{gap}em">{form.format(number)}{text}</div>'
        )
    rule = f'<div style="border-top:1px solid {css(theme.colour)};width:{choice((30, 30, 20, 100))}%;margin-bottom:.4em"></div>'
    return f'<div style="font-size:{uniform(0.7, 0.9)}em;line-height:1.2;padding-top:1em">{rule * chance(0.85)}{"".join(parts)}</div>'
