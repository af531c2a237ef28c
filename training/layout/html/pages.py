"""Puts pieces together as pages of reports, papers, manuals, slides, letters and forms."""

from collections.abc import Callable
from functools import partial
from random import choice, randint, uniform

from training.layout.html import figures, forms, formulas, tables, text, words
from training.layout.html.theme import SANS, WHITE, Theme, css
from training.synth import wording
from training.synth.dice import chance, log_uniform, weighted

KINDS = {
    "report": 26, "tables": 20, "columns": 13, "paper": 9, "manual": 9, "slide": 12, "letter": 4,
    "form": 7, "invoice": 2.5, "slip": 3.5, "pleading": 1.5, "cover": 1, "contents": 2,
}  # fmt: skip
Size = tuple[int, int]  # points


def paper_size(kind: str) -> Size:
    if kind == "slide":
        return choice(((720, 540), (960, 540), (720, 405)))
    if kind == "slip":
        return randint(220, 280), randint(450, 700)
    return choice([(612, 792)] * 4 + [(595, 842)] * 2 + [(792, 612)] * (kind == "tables"))


def _pieces(theme: Theme, width_ems: float) -> dict[Callable[[Theme], str], float]:
    table, figure = (partial(each, width_ems=width_ems) for each in (tables.table, figures.figure))
    usual = {
        text.paragraph: 10, text.listing: 1.5, text.introduced_list: 2.5, table: 0.8, figure: 0.6,
        text.stressed: 1.1, text.questions: 0.2, text.short_lines: 0.5,
        text.aside: 0.7, text.labelled_values: 0.4, text.address: 0.25, text.contents: 0.08,
        text.introduced_code: 0.08, text.side_heads: 0.15 * (width_ems > 35),
        lambda theme: f'<div style="columns:2;column-gap:2em">{text.listing(theme)}</div>': 0.15 * (width_ems > 35),
    }  # fmt: skip
    return usual | {
        "tables": {table: 22},
        "paper": {formulas.formula: 2.5 * chance(0.6), text.references: 1, figure: 1, table: 1.2},
        "manual": {text.introduced_code: 9, text.code: 1, text.definitions: 1},
        "letter": {text.address: 2, text.labelled_values: 3, text.side_by_side: 0.6},
        "form": {
            forms.boxes: 14,
            forms.blanks: 10,
            forms.sentences: 7,
            text.paragraph: 3,
            text.labelled_values: 4,
            table: 3,
            figure: 0,
        },
        "slide": {
            text.paragraph: 2,
            text.listing: 14,
            table: 2,
            figure: 2,
            text.code: 1.5,
            text.contents: 0,
        },
    }.get(theme.kind, {})


def _flow(theme: Theme, width_ems: float, count: int) -> str:
    pieces, rate, parts = _pieces(theme, width_ems), choice((0.05, 0.25, 0.4, 0.6)), []
    for _ in range(count):
        if chance(rate * (0.2 if theme.kind == "slide" else 1)):
            level = choice((1, 2, 2, 3))
            parts.append(text.heading(theme, level))
            parts.append(text.heading(theme, level + 1) if level < 3 and chance(0.22) else "")
        parts.append(weighted(pieces)(theme))
    return "".join(parts)


def _columns(theme: Theme, width: float, across: int, count: int) -> str:
    """What does not fit runs into further columns, off the page."""
    gap = log_uniform(0.9, 3.5)
    ems = (width / theme.size - gap * (across - 1)) / across
    start = ""
    if theme.kind != "slide" and len(theme.tags) < 6 and chance(0.45):
        start = (
            tables.table(theme, ems, is_continued=True)
            if theme.kind == "tables" and chance(0.5)
            else text.carried_over(theme)
        )
    rule = "column-rule:1px solid #888;" * (across > 1 and chance(0.15))
    flow = start + _flow(theme, ems, count)
    return f'<div style="flex:1;min-height:0;overflow:hidden;columns:{across};column-gap:{gap}em;column-fill:auto;{rule}">{flow}</div>'


def _body(theme: Theme, width: float) -> str:
    kind, ems = theme.kind, width / theme.size
    if kind == "slide":
        return _slide(theme, width)
    if kind == "cover":
        return f"<div style='height:{randint(5, 35)}%'></div>{text.title_block(theme)}{figures.photograph(20, 12) * chance(0.4)}{text.address(theme)}"
    if kind == "contents":
        return text.contents(theme)
    if kind in ("invoice", "slip"):
        return _invoice(theme)
    top = text.title_block(theme) if chance(0.12) else ""
    top = (
        figures.logo(theme) + top
        if kind in ("letter", "report") and chance(0.2 if kind == "letter" else 0.02)
        else top
    )
    top += text.side_by_side(theme) if kind == "paper" and top else ""
    top += text.address(theme) + text.address(theme) if kind == "letter" and chance(0.6) else ""
    across = {"columns": choice((2, 2, 2, 3, 3, 4)), "paper": choice((1, 2, 2))}.get(kind, 1)
    across = min(across, int(ems / 12))
    if across > 1 and chance(0.35):
        top += choice(
            (
                partial(tables.table, width_ems=ems),
                partial(figures.figure, width_ems=ems),
                partial(text.heading, level=1),
                text.paragraph,
            )
        )(theme)
    if across > 1 and chance(0.2):
        top += f'<div style="columns:{across};column-gap:2em">{_flow(theme, ems / across, 3)}</div>{text.heading(theme, 1)}'
    count = randint(1, 4) if chance(0.12) else 9 + 4 * across
    if across == 1 and kind == "report" and chance(0.2):
        return top + _with_sidebar(theme, width, count)
    body = _columns(theme, width, across, count)
    foot = figures.figure(theme, ems) if across > 1 and chance(0.08) else ""
    if chance(0.22) and kind != "form":
        foot += f'<div style="width:{100 / across - 2 if chance(0.7) else 100}%">{text.footnotes(theme)}</div>'
    return f'<div style="max-height:62%;overflow:hidden;columns:1;column-fill:auto;flex:none">{top}</div>{body}{foot}'


def _with_sidebar(theme: Theme, width: float, count: int) -> str:
    share, is_left = uniform(0.22, 0.38), chance(0.5)
    ground = choice(("", "background:#e6ecf2;padding:.6em;", "border:1px solid;padding:.6em;"))

    def side() -> str:
        if chance(0.25):
            return f'<div style="width:{share * 0.7:.0%};font-size:.9em;margin-top:{randint(0, 9)}em">{text.navigation(theme)}</div>'
        inner = text.heading(theme, 2) + "".join(
            choice(
                (
                    text.listing,
                    text.address,
                    text.labelled_values,
                    partial(text.paragraph, most=40),
                    partial(tables.table, width_ems=width * share / theme.size),
                )
            )(theme)
            for _ in range(randint(1, 3))
        )
        return f'<div style="width:{share:.0%};{ground}font-size:.9em;align-self:start;margin-top:{randint(0, 12) * chance(0.4)}em;max-height:70%;overflow:hidden">{inner}</div>'

    parts = [side, partial(_columns, theme, width * (1 - share), 1, count)]
    return f'<div style="display:flex;gap:{uniform(1.2, 3)}em;flex:1;min-height:0">{"".join(part() for part in parts[:: 1 if is_left else -1])}</div>'


def _slide(theme: Theme, width: float) -> str:
    if chance(0.1):
        return "<div style='height:25%'></div>" + text.title_block(theme)
    ink, is_banded = theme.ink("heading", level=1), chance(0.2) and not theme.is_dark
    style = (
        f"font:{choice((400, 700))} {uniform(1.15, 2.2)}em/1.1 '{choice((theme.font, *SANS[:3]))}';"
    )
    style += f"text-align:{choice(('left', 'center'))};margin-bottom:{uniform(0.3, 1.3)}em;"
    style += (
        ink.on(WHITE) + f"background:{css(theme.accent)};padding:.4em"
        if is_banded
        else ink.on(choice((theme.colour, theme.accent)))
    )
    title = f'<div style="{style}">{words.title(theme.language, 8)}</div>'
    if chance(0.25):
        badge = (
            figures.photograph(uniform(2, 5), uniform(1.5, 2.5))
            if chance(0.7)
            else theme.block("running", str(randint(1, 40)))
        )
        title = f'<div style="display:flex;gap:{uniform(0.3, 2)}em;flex-direction:{choice(("row", "row-reverse"))}">{badge}<div style="flex:1">{title}</div></div>'
    if chance(0.2):
        title += f'<div style="position:absolute;font-size:.5em;{choice(("left", "right"))}:1em;bottom:1em">{figures.logo(theme)}</div>'
    if chance(0.75):
        return title + _columns(theme, width, 1, randint(1, 3))
    halves = _columns(theme, width / 2, 1, 2) + _columns(theme, width / 2, 1, 1)
    return f'{title}<div style="display:flex;gap:1.5em;flex:1;min-height:0">{halves}</div>'


def _invoice(theme: Theme) -> str:
    if theme.kind == "slip":
        top = text.lines(theme, randint(2, 6), "text-align:center") + choice(
            (text.labelled_values, forms.blanks)
        )(theme)
        top += tables.items_and_totals(theme, "none")
        for _ in range(randint(0, 2)):
            top += f'<div style="font-size:{choice((1, 1, 1.3, 1.6))}em">{text.labelled_values(theme)}</div>'
        return top + text.lines(theme, 3, "text-align:center")
    left = text.lines(theme, randint(2, 5)) + text.lines(theme, randint(2, 4))
    right = text.heading(theme, 1) + text.labelled_values(theme)
    top = f'<div style="display:flex;gap:3em"><div style="flex:1">{left}</div><div style="flex:1">{right}</div></div>'
    top += text.side_by_side(theme) if chance(0.3) else ""
    return (
        top
        + tables.items_and_totals(theme, weighted(tables.RULINGS))
        + text.paragraph(theme, most=30)
        + text.address(theme)
    )


def _furniture(theme: Theme, edge: str, margins: tuple[float, float]) -> str:
    """Return a running header or footer."""
    page = randint(1, 9) if chance(0.3) else randint(10, 300)
    number = choice(
        (f"{page}",) * 5
        + (
            f"Page {page}",
            f"Page {page} of {page + 9}",
            f"- {page} -",
            f"{page} | P a g e",
            f"{page}/{page + 3}",
            "iv",
            f"A-{page}",
        )
    )
    title = words.title(theme.language, 9)
    texts = [
        title,
        choice((wording.date(), wording.identifier(), words.name("en")[:40], words.title("en", 4))),
        number,
    ]
    slots = choice(([2], [2], [0], [0, 2], [2, 0], [0, 1], [0, 1, 2], [1, 0], [0, 2, 1]))
    slots = choice((slots, [2], [2])) if edge == "bottom" else choice((slots, [0], [0, 1]))
    is_stacked = chance(0.2)
    cells = [
        theme.block("running", texts[n] + f"<br>{words.name('en')[:40]}" * (n < 2 and chance(0.12)))
        for n in slots
    ]
    place = (
        "space-between"
        if len(cells) > 1 and chance(0.85)
        else choice(("center", "center", "end", "start"))
    )
    size = uniform(0.45, 0.7) if theme.kind == "slide" else uniform(0.72, 1.05)
    style = f"position:absolute;{edge}:{margins[1] * uniform(0.2, 0.55)}pt;left:{margins[0]}pt;right:{margins[0]}pt;"
    style += f"display:flex;gap:0 1em;justify-content:{place};font-size:{size}em;line-height:1.15;"
    style += f"flex-direction:column;align-items:{choice(('center', 'end'))};" * (
        is_stacked and margins[1] > 65
    )
    style += choice(
        ("", "", "", "font-weight:700;", "font-style:italic;", "text-transform:uppercase;")
    )
    style += f"border-{'top' if edge == 'bottom' else 'bottom'}:1px solid;padding:.2em 0" * chance(
        0.3
    )
    return f'<div style="{style}">{"".join(cells)}</div>'


def _line_numbers(theme: Theme, margins: tuple[float, float], height: float) -> str:
    step, first = theme.size * theme.leading, 1 if chance(0.7) else randint(1, 400)
    numbers = "<br>".join(str(first + n) for n in range(int((height - 2 * margins[1]) / step)))
    style = f"position:absolute;top:{margins[1]}pt;left:0;width:{margins[0] - uniform(14, 30)}pt;text-align:right;"
    style += f"font-size:{choice((1, 1, 0.7))}em;line-height:{step}pt;padding-right:5pt;" + choice(
        ("", "border-right:3px double")
    )
    return theme.block("numbers", numbers, style)


def page(theme: Theme, size: Size) -> str:
    narrow = theme.kind in ("slide", "form", "columns")
    margins = (uniform(30, 65), uniform(35, 70)) if narrow else (uniform(50, 100), uniform(55, 95))
    margins = (12, 20) if theme.kind == "slip" else margins
    is_bare = theme.kind in ("slip", "cover") or chance(
        0.5 if theme.kind in ("form", "invoice") else 0.12
    )
    if is_bare and theme.kind == "form":
        margins = uniform(18, 40), uniform(18, 40)
    around = (
        _furniture(theme, "top", margins)
        if not is_bare and theme.kind != "slide" and chance(0.5)
        else ""
    )
    body = _body(theme, size[0] - 2 * margins[0])
    around += _furniture(theme, "bottom", margins) if not is_bare and chance(0.8) else ""
    if theme.kind == "pleading" or (theme.kind == "paper" and chance(0.06)):
        around += _line_numbers(theme, margins, size[1])
    if chance(0.05):
        stamp = choice(("DRAFT", "CONFIDENTIAL", words.title("en", 6)))
        middle, side = (
            f"left:20%;top:45%;rotate:-45deg;font-size:{randint(25, 70)}pt;opacity:.25",
            "left:8pt;top:25%;writing-mode:vertical-rl;rotate:180deg",
        )
        around += theme.block(
            "running", stamp, f"position:absolute;white-space:nowrap;{choice((middle, side))}"
        )
    if chance(0.12):
        around += f'<div style="position:absolute;top:8pt;{choice(("left", "right"))}:20pt;font-size:10pt">{figures.photograph(uniform(3, 8), 2.6)}</div>'
    style = f"position:relative;width:{size[0]}pt;height:{size[1] - 1}pt;box-sizing:border-box;overflow:hidden;contain:strict;"
    style += f"padding:{margins[1]}pt {margins[0]}pt;display:flex;flex-direction:column;break-after:page;"
    style += (
        f"font:{theme.size}pt/{theme.leading} '{theme.font}';word-spacing:{theme.word_space}em;"
        + "background:#123;" * theme.is_dark
    )
    return f'<div style="{style}">{body}{around}</div>'
