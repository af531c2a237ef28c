"""Writes a cell's value as Excel shows it under a number format, in the United States."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne

from everypage.sources.markup.values.dates import DATE_PART, dated

TOKEN = re.compile(rf'"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general|e[-+])|{DATE_PART}|.', re.DOTALL)
CONDITION = re.compile(r"\[(<=|>=|<>|[<>=])(-?\d+\.?\d*)\]")
COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
DIGITS, EXACT = ("0", "#", "?"), Context(prec=400, rounding=ROUND_HALF_UP)
GENERAL_WIDTH = 11  # characters; Excel rounds to what fits, and we keep a long whole number whole


def shown(value: float | str, form: str, counts_from_1904: bool = False) -> str:
    sections = _sections(form)
    if isinstance(value, str):
        own = sections[3] if len(sections) > 3 else sections[-1] if "@" in sections[-1] else ("@",)
        return "".join(value if token == "@" else _literal(token) for token in own) or value
    tokens, sign = _chosen(sections[:3], value)
    if any(re.fullmatch(DATE_PART, token) for token in tokens):
        return dated(value, tokens, _literal, counts_from_1904) or _general(value)
    if any(token in DIGITS for token in tokens):
        try:
            text = _numbered(abs(value), list(tokens))
        except LookupError, ArithmeticError, ValueError:  # Excel would not have taken the format
            return _general(value)
        return sign * any(c in "123456789" for c in text) + text
    # A format that hides its value loses it for a reader too, so the value is kept.
    text = "".join(
        _general(abs(value)) if token.lower() in ("general", "@") else _literal(token)
        for token in tokens
    )
    return sign + text if text.strip() or not value else _general(value)


@lru_cache(maxsize=1000)
def _sections(form: str) -> list[tuple[str, ...]]:
    sections: list[tuple[str, ...]] = [()]
    for token in TOKEN.findall(form or "General"):
        sections[-1:] = [sections[-1], ()] if token == ";" else [(*sections[-1], token)]
    return sections


def _chosen(sections: list[tuple[str, ...]], value: float) -> tuple[tuple[str, ...], str]:
    """Return a value's section, and the sign that it does not write itself."""
    sections = [each for each in sections if "@" not in each] or [("General",)]
    conditions = [next(filter(None, map(CONDITION.fullmatch, each)), None) for each in sections]
    sign = "-" * (value < 0)
    if not any(conditions):
        at = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
        # A negative that only a colour marks would pass for a positive.
        return sections[at], sign * (
            at != 1
            or not re.search(
                "[-(−A-Za-z]",
                "".join(map(_literal, (t for t in sections[at] if t.lower() != "general"))),
            )
        )
    fitting = (
        each
        for each, test in zip(sections, conditions, strict=True)
        if not test or COMPARISONS[test[1]](value, float(test[2]))
    )
    tokens = next(fitting, ("General",))
    return tokens, sign * (not re.search("[-(]", "".join(map(_literal, tokens))))


def _literal(token: str) -> str:
    if token[0] == "[" and token[1:]:
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return (
        {'"': token[1:-1], "\\": token[1:], "_": " ", "*": ""}.get(token[0], token)
        if len(token) > 1
        else token
    )


def _general(value: float) -> str:
    if value == int(value) and abs(value) < 1e15:
        return str(int(value))
    if 1e-9 < abs(value) < 1e11:
        places = max(0, GENERAL_WIDTH - 1 - len(str(int(abs(value)))))
        return f"{_rounded(value, places).normalize():f}"
    return re.sub(r"\.?0*E", "E", f"{value:.5E}")


def _rounded(value: float, places: int) -> Decimal:
    return Decimal(f"{value:.15g}").quantize(Decimal(1).scaleb(-places), context=EXACT)


def _numbered(value: float, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in DIGITS]
    value *= 100 ** tokens.count("%")
    if exponent := next(
        (at for at, token in enumerate(tokens) if token.lower() in ("e+", "e-")), 0
    ):
        return _scientific(value, tokens[:exponent], tokens[exponent], tokens[exponent + 1 :])
    if "/" in tokens[places[0] :] and "?" in tokens:
        return _fraction(value, tokens)
    point = tokens.index(".") if "." in tokens else places[-1] + 1
    is_grouped = any(
        token == "," and tokens[at + 1] in DIGITS
        for at, token in enumerate(tokens[: point - 1])
        if at > places[0]
    )
    scaling = re.search(
        r"[0#?](,+)(?![0#?,])", "".join(token if len(token) == 1 else " " for token in tokens)
    )
    decimals = [at for at in places if at > point]
    value /= 1000 ** len(scaling[1] if scaling else "")
    whole, _, part = f"{_rounded(value, len(decimals)):f}".partition(".")
    texts = [
        "" if token == "," and at > places[0] else _literal(token)
        for at, token in enumerate(tokens)
    ]
    for at, digit in zip(decimals, part.rstrip("0").ljust(len(decimals)), strict=True):
        texts[at] = digit.strip() or "0" * (tokens[at] == "0")
    slots = [at for at in places if at < point]
    digits = whole.lstrip("0").zfill(sum(tokens[at] == "0" for at in slots))
    if not slots:
        texts[point] = digits + texts[point]
    for at in reversed(slots):
        is_all = at == slots[0] or is_grouped
        texts[at], digits = (
            (re.sub(r"\B(?=(\d{3})+$)", "," * is_grouped, digits), "")
            if is_all
            else (digits[-1:], digits[:-1])
        )
    return "".join(texts)


def _scientific(value: float, before: list[str], sign: str, after: list[str]) -> str:
    whole = sum(token in DIGITS for token in before[: before.index(".") if "." in before else None])
    decimals = sum(token in DIGITS for token in before) - whole
    power = Decimal(f"{value:.{decimals}e}").adjusted() if value else 0
    power -= power % whole if whole > 1 and "#" in before else whole - 1
    mark = sign[0] + ("-" if power < 0 else sign[1].strip("-"))
    return _numbered(value / 10**power, before) + mark + _numbered(abs(power), after or ["0"])


def _fraction(value: float, tokens: list[str]) -> str:
    form = re.search(
        r"([0#?]+\s+)?[0#?]+/([1-9]\d*|[0#?]+)", text := "".join(map(_literal, tokens))
    )
    if not form:
        return _general(value)
    is_fixed = form[2][0] not in DIGITS
    below = (
        int(form[2])
        if is_fixed
        else Fraction(value).limit_denominator(10 ** len(form[2]) - 1).denominator
    )
    whole, above = divmod(round(value * below), below) if form[1] else (0, round(value * below))
    spelled = f"{whole or ''} {f'{above}/{below}' if above else ''}".strip() or "0"
    return text[: form.start()] + spelled + text[form.end() :]
