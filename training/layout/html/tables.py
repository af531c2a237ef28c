"""Tables of figures and of text, ruled in every usual way."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from random import choice, randint, uniform

from training.layout.html import words
from training.layout.html.figures import caption
from training.layout.html.theme import SANS, WHITE, Theme, css
from training.synth import wording
from training.synth.dice import chance, log_uniform, weighted

RULINGS = {"grid": 8, "rows": 3, "open": 3, "none": 2.5, "walls": 2, "stripes": 1.5, "tiles": 1}


@dataclass
class Entry:
    text: str
    across: int = 1
    down: int = 1
    style: str = ""
    is_head: bool = False


Row = list[Entry]


def _figures() -> Callable[[], str]:
    """Return a maker of one column's figures."""
    top, places = 10 ** randint(1, 7), choice((0, 0, 0, 1, 1, 2))
    form = choice(
        ("{}",) * 8
        + ("${}", "${}", "{}%", "({})", "{} ({})", "{}–{}", "CHF {}", "{} kg", "{} ± {}", "{} €")
    )
    group, blank = choice(",,,,,' "), choice((0, 0, 0, 0.1, 0.45))
    nothing = choice(("", "", "—", "-", "N/A", "0", "*", "†", "(X)"))

    def make() -> str:
        pair = (f"{log_uniform(top / 60, top):,.{places}f}".replace(",", group) for _ in "12")
        return nothing if chance(blank) else ("({})" if chance(0.03) else form).format(*pair)

    return make


def _column(theme: Theme, is_walled: bool) -> Callable[[], str]:
    language, sign, most = theme.language, choice("X✓•☐x"), choice((12, 30, 60))
    gap = uniform(0.3, 1.4)
    few = [words.phrase(language, 1, 2) for _ in range(3)] if chance(0.5) else ["Yes", "No", "N/A"]

    def bullets() -> str:
        bullet = '<div style="padding-left:1.2em;text-indent:-1.2em"><span style="display:inline-block;width:1.2em;text-indent:0">•</span>{}</div>'
        return "".join(bullet.format(words.phrase(language, 2, 20)) for _ in range(randint(1, 6)))

    def sentences() -> str:
        text = words.phrase(language, 3, most) + "."
        for _ in range(choice((0, 0, 1, 2, 4)) * is_walled):
            more = choice(("{}.", "{}.", "<i>{}</i>", "<b>{}:</b>")).format(
                words.phrase(language, 3, most)
            )
            text += f'<div style="height:{gap}em"></div>{bullets() if chance(0.25) else more}'
        return text + f" <u>{words.phrase(language, 2, 6)}</u>" * chance(0.08)

    makers = {
        sentences: 6, bullets: 1 + 2 * is_walled, wording.date: 1, wording.identifier: 1, _figures(): 2,
        lambda: words.phrase(language, 1, 7): 5, lambda: choice(few): 3,
        lambda: words.name(language): 1, lambda: sign * chance(0.5): 1,
    }  # fmt: skip
    return weighted(makers)


def _head(theme: Theme, columns: int, is_numeric: bool) -> list[Row]:
    most, year, is_yearly = choice((1, 2, 3, 6)), randint(1990, 2025), is_numeric and chance(0.3)
    heads = [
        Entry(
            str(year + n)
            if is_yearly and n
            else words.titled(words.phrase(theme.language, 1, most)),
            is_head=True,
        )
        for n in range(columns)
    ]
    heads[0].text *= chance(0.7 if is_numeric else 0.95)
    if columns > 3 and chance(0.07):
        for head in heads[1:]:
            head.text = f'<span style="writing-mode:vertical-rl;rotate:180deg;white-space:nowrap">{words.phrase(theme.language, 1, 3)}</span>'
    if columns < 3 or not chance(0.4 if is_numeric else 0.08):
        return [heads]
    upper, lower, at = [], [], 0
    size = randint(2, 3) if chance(0.75) else columns - 1
    while at < columns:
        if at == 0 or at + size > columns or chance(0.12):
            heads[at].down = 2
            upper.append(heads[at])
            at += 1
        else:
            upper.append(
                Entry(words.phrase(theme.language, 1, 4), size, 1, "text-align:center;", True)
            )
            lower += heads[at : at + size]
            at += size
    return [upper, lower] if lower else [upper, []]


def _rows_of_figures(theme: Theme, columns: int, count: int) -> list[Row]:
    shared, most = _figures(), choice((1, 2, 4, 10))
    makers = [shared if chance(0.5) else _figures() for _ in range(columns - 1)]
    sections, is_money, leads = choice((0, 0, 0.15, 0.25)), chance(0.2), chance(0.12)
    look, rows, inset = (
        choice(
            (
                "font-weight:700;",
                "font-weight:700;",
                "font-style:italic;",
                "",
                "text-decoration:underline;",
            )
        ),
        [],
        0.0,
    )
    is_yearly, step, spans = chance(0.12), uniform(0.5, 1.5), chance(0.4)
    for number in range(count):
        if chance(sections) or (sections and not number):
            title = Entry(
                words.phrase(theme.language, 1, 4) + choice(("", "", ":")),
                columns if spans else 1,
                style=look + "text-align:left;",
            )
            rows.append([title, *(Entry("") for _ in range(columns - title.across))])
            inset = step
        is_total = number == count - 1 or chance(sections / 2)
        text = (
            "Total"
            if is_total and chance(0.4)
            else str(1990 + number)
            if is_yearly
            else words.phrase(theme.language, 1, most)
        )
        if leads:
            text = f'<div style="display:flex;align-items:end"><span>{text}</span><span style="flex:1;width:0;overflow:hidden;white-space:nowrap">{"." * 90}</span></div>'
        cells = [make() for make in makers]
        if is_money and (is_total or not number):
            cells = [
                f'<div style="display:flex;justify-content:space-between;gap:.5em"><span>$</span>{c.lstrip("$")}</div>'
                for c in cells
            ]
        total = choice(("font-weight:700;", "border-top:1px solid;", "")) * is_total
        rows.append(
            [
                Entry(
                    text,
                    style=f"padding-left:{inset + 1.3}em;text-indent:-1em;"
                    * (most > 2 or inset > 0),
                ),
                *(Entry(c, style=total + "white-space:nowrap;") for c in cells),
            ]
        )
    return rows


def _rows_of_text(theme: Theme, columns: int, count: int, is_walled: bool) -> list[Row]:
    makers = [_column(theme, is_walled) for _ in range(columns - 1)]
    first = _column(theme, is_walled) if is_walled and chance(0.25) else None
    stub, most, end = choice(("", "", "font-weight:700;")), choice((2, 4, 9)), choice(("", "", "."))
    is_counted, sections, merges, blanks = (
        chance(0.22),
        choice((0, 0, 0, 0.2)),
        choice((0, 0, 0, 0, 0.4)),
        choice((0, 0, 0, 0.2)),
    )
    rows, covered, align = [], 0, choice(("left", "center"))
    for number in range(count):
        if not covered and chance(sections):
            rows.append(
                [
                    Entry(
                        words.title(theme.language, 5),
                        columns,
                        style=f"font-weight:700;text-align:{align};"
                        + "background:#ddd;" * (not theme.is_dark),
                    )
                ]
            )
        row = [Entry(make() * (not chance(blanks))) for make in makers]
        if columns > 2 and chance(0.06):
            across = randint(2, columns - 1)
            row[-across:] = [Entry(_column(theme, is_walled)(), across)]
        if not covered:
            covered = min(count - number, randint(2, 4)) if chance(merges) else 1
            text = f"{number + 1}{end}" if is_counted else words.phrase(theme.language, 1, most)
            row.insert(0, Entry(first() if first else text, down=covered, style=stub))
        rows.append(row)
        covered -= 1
    return rows


def _rules(ruling: str, row: int, heads: int, is_last: bool, entry: Entry, line: str) -> str:
    ends_head = entry.is_head and row + entry.down == heads
    below = f"border-bottom:{line};"
    open_rules = f"border-top:{line};" * (row == 0) + below * (
        ends_head or is_last or (entry.is_head and entry.across > 1)
    )
    stripe = "background:#dce6f0;" * (row % 2 == heads % 2 and not entry.is_head)
    return {
        "grid": f"border:{line};",
        "rows": below,
        "open": open_rules,
        "none": "",
        "walls": open_rules + f"border-left:{line};border-right:{line};",
        "stripes": stripe + below * ends_head,
        "tiles": f"border:1.5px solid #fff;background:#{('e8ecf4', 'd0d8e8')[row % 2]};",
    }[ruling]


def table(theme: Theme, width_ems: float, ruling: str = "", is_continued: bool = False) -> str:
    is_numeric, size = chance(0.45), choice((1, 1, uniform(0.72, 1)))
    most = max(2, int(width_ems / size / (4.6 if is_numeric else 9)))
    columns = randint(2, min(most, 12 if is_numeric else 6))
    count = (
        round(log_uniform(1.5, 32 if is_numeric else 12) * (0.4 if theme.kind == "slide" else 1))
        or 1
    )
    ruling = ruling or (
        "rows" if theme.is_dark else weighted(RULINGS | {"grid": 4 if is_numeric else 14})
    )
    count = max(count, 2 if ruling == "none" else 1)
    is_headless = count > 2 and (is_continued or chance(0.3 if columns == 2 else 0.03))
    head = [] if is_headless else _head(theme, columns, is_numeric)
    rows = head + (
        _rows_of_figures(theme, columns, count)
        if is_numeric
        else _rows_of_text(theme, columns, count, ruling in ("grid", "rows", "tiles"))
    )
    if is_headless and columns == 2 and ruling == "grid" and chance(0.5):
        for row in (row for row in rows if len(row) == 2 and row[0].text[-1:].isalpha()):
            row[0].text += ":"
    is_titled, is_below = chance(0.5) and not is_continued, chance(0.15)
    above = caption(theme, "Table") if is_titled and not is_below else ""
    above += (
        theme.block("paragraph", "(In thousands of dollars)", "font-size:.85em")
        if above and is_numeric and chance(0.2)
        else ""
    )
    font = f"font:{size}em/{uniform(1.08, 1.35)} '{theme.font if chance(0.75) else choice(SANS)}';"
    width = choice(("100%", "100%", "auto", f"{randint(60, 95)}%"))
    cells = _cells(theme, rows, len(head), ruling, is_numeric)
    body = f'<table style="{font}width:{width};border-collapse:collapse;margin:0 {choice(("auto", "0"))}">{cells}</table>'
    below = caption(theme, "Table") if is_titled and is_below else ""
    for lead in ("* ", "Note: ", "Source: ") if chance(0.3) else ():
        below += (
            theme.block(
                "paragraph",
                lead + words.phrase(theme.language, 3, 30) + ".",
                "font-size:.8em;line-height:1.2;margin-top:.3em",
            )
            if chance(0.5)
            else ""
        )
    frame = "border:1px solid;padding:.3em;" * (bool(above) and chance(0.12))
    return f'<div style="margin:{uniform(0.2, 1.2)}em 0 {uniform(0.6, 1.8)}em;{frame}">{above}{body}{below}</div>'


def _cells(theme: Theme, rows: list[Row], heads: int, ruling: str, is_numeric: bool) -> str:
    theme.tables += 1
    line = f"{choice((0.7, 1, 1.5))}px solid {choice(('#000', '#000', '#999', '#ccc', css(theme.accent)))}"
    is_ruled = ruling in ("grid", "rows", "tiles", "stripes")
    down = log_uniform(0.02, 0.6) if is_ruled or is_numeric else uniform(0, 0.5)
    shared = f"padding:{down}em {log_uniform(0.25 if ruling in ('grid', 'walls') else 0.4, 1)}em;"
    upright = (
        "bottom"
        if is_numeric and chance(0.55)
        else choice(("top", "top", "middle") if is_ruled else ("top",))
    )
    align = choice(
        ("right", "right", "center") if is_numeric else ("left",) * 6 + ("center", "justify")
    )
    head_colour, ground = choice(
        [(theme.colour, "")] * 3
        + [(WHITE, css(theme.accent)), (theme.colour, "#ddd")] * (not theme.is_dark)
    )
    head_style = f"font-weight:{choice((700, 700, 700, 400))};vertical-align:{choice(('bottom', 'middle', upright))};"
    head_style += f"background:{ground};" * bool(ground) + "text-transform:uppercase;" * chance(
        0.12
    )
    head_style += "text-decoration:underline;" * (ruling == "none" and chance(0.3))
    head_align, parts = choice((align, "center")), []
    for number, row in enumerate(rows):
        parts.append("<tr style='break-inside:avoid'>" if chance(0.8) else "<tr>")
        for place, entry in enumerate(row):
            ink = theme.ink(
                "table",
                table=theme.tables,
                heads_column=entry.is_head,
                spans_columns=entry.across > 1,
            )
            is_stub = place == 0 and not (entry.is_head and number)
            style = f"{shared}vertical-align:{upright};text-align:{'left' if is_stub else head_align if entry.is_head else align};"
            style += _rules(ruling, number, heads, number == len(rows) - 1, entry, line)
            style += ink.on(head_colour) + head_style if entry.is_head else ink.on(theme.colour)
            parts.append(
                f'<td colspan={entry.across} rowspan={entry.down} style="{style}{entry.style}">{entry.text}</td>'
            )
    return "".join(parts)


def items_and_totals(theme: Theme, ruling: str) -> str:
    """Return the body of an invoice or a till slip."""
    price, columns = _figures(), randint(2, 3 if theme.kind == "slip" else 5)
    names = ["Description", *["Code", "Qty", "Price", "Amount"][5 - columns :]]
    rows = [[Entry(name, is_head=True) for name in names]] * chance(0.8)
    heads = len(rows)
    for _ in range(randint(2, 9)):
        figures = [wording.identifier(), str(randint(1, 20)), price(), price()][5 - columns :]
        rows.append(
            [
                Entry(html.escape(wording.goods(theme.language))),
                *(Entry(f, style="white-space:nowrap;") for f in figures),
            ]
        )
    for name in ("Subtotal", "Tax", "Total")[randint(0, 2) :]:
        blanks = [Entry("", style="border:0;") for _ in range(columns - 2)]
        label = [Entry(name + choice(("", ":")), style=choice(("", "font-weight:700;")))]
        rows.append(
            [
                *(label + blanks if theme.kind == "slip" else blanks + label),
                Entry(price(), style="white-space:nowrap;"),
            ]
        )
    return f'<table style="font:inherit;width:100%;border-collapse:collapse;margin:1em 0">{_cells(theme, rows, heads, ruling, True)}</table>'
