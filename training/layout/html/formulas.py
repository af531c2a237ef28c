"""Displayed formulas, with the sentences around them."""

from random import choice, randint, uniform

from training.layout.html.text import carried_over, paragraph
from training.layout.html.theme import Theme
from training.synth.dice import chance

SYMBOLS = "abcfgkmnpqrstuvxyzαβγδθλμσφωAEFLNPRT"


def _term(depth: int = 0) -> str:
    letter = f"<i>{choice(SYMBOLS)}</i>"
    stack = '<span style="display:inline-flex;flex-direction:column;vertical-align:middle;text-align:center;margin:0 .15em">{}</span>'
    if depth < 2 and chance(0.22):
        above, below = _sum(depth + 1, 2), _sum(depth + 1, 2)
        return stack.format(
            f'<span style="border-bottom:1px solid">{above}</span><span>{below}</span>'
        )
    if not depth and chance(0.15):
        sign = f'<span style="font-size:1.7em;line-height:1">{choice("∑∑∏∫")}</span>'
        return stack.format(f"<small>{letter}</small>{sign}<small><i>i</i>=1</small>") + _term(1)
    script = choice(("sub", "sub", "sup"))
    return choice(
        (
            letter,
            f"{letter}<{script}>{choice('012ijnt')}</{script}>",
            f"{letter}<{script}>{choice('012ijnt')}</{script}>{_term(2) if depth < 2 else ''}",
            f"{choice(('log', 'exp', 'max', 'sin', letter, letter))}({_sum(2, 2) if depth < 2 else letter})",
            str(randint(1, 4)),
        )
    )


def _sum(depth: int, most: int) -> str:
    return _term(depth) + "".join(
        f" {choice('++−−×·')} {_term(depth)}" for _ in range(randint(0, most - 1))
    )


def formula(theme: Theme) -> str:
    lines = (f"{_term(1)} {choice('====≤≈∈')} {_sum(0, 4)}" for _ in range(choice((1, 1, 1, 2, 3))))
    text = f'<div style="flex:1;text-align:center;line-height:1.3">{"<br>".join(lines)}{choice(("", ",", "."))}</div>'
    number = f"({randint(1, 30)})" * chance(0.6)
    style = f"display:flex;align-items:center;margin:{uniform(0.4, 1)}em 0;break-inside:avoid"
    lead = paragraph(theme, choice(("", ":", ",")), 40)
    return (
        lead
        + theme.block("formula", text + number, style)
        + (carried_over(theme) if chance(0.6) else "")
    )
