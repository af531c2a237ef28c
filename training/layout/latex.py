"""Typesets papers with pdfLaTeX, whose formulas and spacing no browser gives."""

import re
import subprocess
import tempfile
from html import unescape
from pathlib import Path
from random import choice, randint

from everypage.model.records import Tag
from training.layout.html import words
from training.layout.html.theme import BLACK, Theme
from training.synth.dice import chance, log_uniform, weighted

PIECES = 70  # about ten pages
LETTERS = [
    *"abcfgkmnpqrstuvxyzAEFLNPRT",
    *(f"\\{name} " for name in ("alpha", "beta", "theta", "lambda", "mu", "sigma", "phi")),
]


def _inked(theme: Theme, role: str, text: str, **facts: int) -> str:
    return rf"{{\color[HTML]{{{theme.ink(role, **facts).on(BLACK)[7:13].upper()}}}{text}}}"


def _plain(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9 .,;:()?-]", "", unescape(text))


def _term(depth: int) -> str:
    a, b = choice(LETTERS), choice("0122ijnt")
    simple = [
        a,
        f"{a}_{b}",
        f"{a}^{b}",
        f"{a}_{b}{choice(LETTERS)}",
        str(randint(1, 4)),
        f"{a}({choice(LETTERS)})",
    ]
    if depth > 1 or chance(0.55):
        return choice(simple)
    forms = (
        r"\frac{A}{B}",
        r"\frac{A}{B}",
        r"\sum_{i=1}^n A",
        r"\int_0^T A\,dt",
        r"\left(A\right)",
        r"\log(A)",
        r"\sqrt{A}",
        r"\|A\|^2",
        r"\max_{x} A",
        r"e^{-A}",
    )
    return re.sub("[AB]", lambda _: _sum(depth + 1, 2), choice(forms))


def _sum(depth: int, most: int) -> str:
    return _term(depth) + "".join(
        choice(("+", "-", r"\cdot ")) + _term(depth) for _ in range(randint(0, most - 1))
    )


def _prose(fewest: int, most: int, rate: float) -> str:
    text = [_plain(word) for word in words.running("en")[: round(log_uniform(fewest, most))]]
    text = [f"${_sum(1, 2)}$" if at and chance(rate) else word for at, word in enumerate(text)]
    return " ".join(text).rstrip(".,;: ")


def _piece(theme: Theme, rate: float) -> str:
    kind = weighted(
        {"paragraph": 9, "heading": 3, "formula": 40 * rate, "list": 1.5, "table": 1, "code": 0.4}
    )
    if kind == "heading":
        level = choice((1, 2, 2, 3))
        title = f"\\{'sub' * (level - 1)}section{'*' * chance(0.1)}{{{_plain(words.title('en'))}}}"
        return _inked(theme, "heading", title, level=level) + _inked(
            theme, "paragraph", _prose(15, 120, rate) + r".\par"
        )
    if kind == "formula":
        lines = r"\\".join(f"{_term(1)} &= {_sum(0, 3)}" for _ in range(choice((1, 1, 1, 2, 3))))
        name = choice(("align", "align", "align*"))
        lead, formula = (
            _inked(theme, "paragraph", _prose(4, 50, rate)),
            _inked(theme, "formula", rf"\begin{{{name}}}{lines}\end{{{name}}}"),
        )
        return (
            lead
            + formula
            + _inked(theme, "paragraph", f"where {_prose(4, 50, rate).lower()}." + r"\par")
            * chance(0.7)
        )
    if kind == "list":
        name, most = choice(("itemize", "enumerate")), choice((8, 25, 60))
        items = "".join(
            _inked(theme, "item", rf"\item {_prose(3, most, rate)}.\par")
            for _ in range(randint(2, 6))
        )
        return rf"\begin{{{name}}}{items}\end{{{name}}}"
    if kind == "code":
        lines = "\n".join(words.code(randint(2, 12), 42)).encode("ascii", "ignore").decode()
        return _inked(theme, "code", f"\\small\\begin{{verbatim}}\n{lines}\n\\end{{verbatim}}\n")
    return (
        _table(theme)
        if kind == "table"
        else _inked(theme, "paragraph", _prose(15, 170, rate) + r".\par")
    )


def _table(theme: Theme) -> str:
    theme.tables += 1
    columns, wall, rows = randint(2, 4), choice(("", "", "|")), []
    title = _inked(
        theme, "caption", f"Table {theme.tables}: {_prose(4, 30, 0)}." + r"\par\smallskip"
    )
    for row in range(randint(3, 9)):
        texts = [
            _plain(words.phrase("en", 1, 1))
            if not (row and at)
            else f"{log_uniform(0.1, 99):.{at}f}"
            for at in range(columns)
        ]
        cells = (
            _inked(theme, "table", text, table=theme.tables, heads_column=not row) for text in texts
        )
        rows.append("&".join(cells) + r"\\" + r"\hline " * (not row or bool(wall)))
    form = wall + wall.join("l" + choice("rc") * (columns - 1)) + wall
    body = rf"\begin{{tabular}}{{{form}}}\hline {''.join(rows)}\hline\end{{tabular}}"
    return rf"\begin{{center}}{title}{body}\end{{center}}"


def typeset() -> tuple[bytes, list[Tag]]:
    """Return a paper and its tags by number. It is empty if LaTeX could not set it."""
    theme, rate = Theme("paper"), choice((0.01, 0.04, 0.1))
    options = f"{choice((10, 10, 11, 12))}pt,{choice(('onecolumn', 'twocolumn'))}"
    font = choice(("lmodern", "mathptmx", "mathpazo"))
    head = rf"\documentclass[{options}]{{article}}\usepackage{{amsmath,xcolor,{font}}}"
    head += rf"\usepackage[margin={randint(50, 110)}pt]{{geometry}}"
    head += rf"\linespread{{{choice((1, 1, 1, 1.3))}}}"
    head += rf"\renewcommand\thepage{{{_inked(theme, 'running', chr(92) + 'arabic{page}')}}}"
    body = "\n\n".join(_piece(theme, rate) for _ in range(PIECES))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "paper.tex").write_text(
            rf"{head}\begin{{document}}\sloppy {body}\end{{document}}"
        )
        command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", "paper"]
        is_set = not subprocess.run(command, cwd=folder, capture_output=True).returncode
        return Path(folder, "paper.pdf").read_bytes() if is_set else b"", theme.tags
