"""Every reading option once: its name, range, default and environment variable."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from everypage.model import limits
from everypage.model.errors import UsageError

PageRanges = tuple[tuple[int, int], ...]
TO_THE_END = limits.PAGES  # the last page of a range like `5-`


def _number(kind: type, low: float, high: float) -> Callable[[Any], Any]:
    def parse(value: Any) -> Any:
        try:
            if low <= (number := kind(str(value))) <= high:
                return number
        except ValueError:
            pass
        raise ValueError(f"{'a whole' if kind is int else 'a'} number from {low:,} to {high:,}")

    return parse


def _switch(value: Any) -> bool:
    if (word := str(value).lower()) in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        return word in ("1", "true", "yes", "on")
    raise ValueError("true or false")


def _languages(value: Any) -> str:
    codes = re.split(r"[+,\s]+", str(value).strip().lower())
    if not all(re.fullmatch(r"[a-z]{3}(_[a-z]+)*", code) for code in codes):
        raise ValueError("three-letter language codes, like eng or eng+deu")
    return "+".join(codes)


def _page_ranges(value: Any) -> PageRanges:
    text = str(value) if isinstance(value, str | int) else ",".join(map(str, value))
    ranges = []
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text.strip(" ,"))):
        found = re.fullmatch(r"([0-9]{1,9})(-([0-9]{0,9}))?", part)
        first = int(found[1]) if found else 0
        last = int(found[3] or TO_THE_END) if found and found[2] else first
        if not 1 <= first <= last:
            raise ValueError("page numbers from 1, like 1-3,7 or 5-")
        ranges.append((first, last))
    return tuple(ranges)


def _option(default: Any, parse: Callable[[Any], Any], value: str, help: str) -> Any:
    facts = {"parse": parse, "value": value, "help": help}
    return field(default=default, metadata=facts, repr=value != "PASSWORD")


@dataclass(frozen=True, slots=True)
class Options:
    pages: PageRanges = _option((), _page_ranges, "1-3,7", "read only these pages")
    password: str | None = _option(None, str, "PASSWORD", "open encrypted PDFs with this")
    no_ocr: bool = _option(False, _switch, "", "recognise nothing; pages that need it are unread")
    force_ocr: bool = _option(False, _switch, "", "ignore text layers and recognise every page")
    engine: str | None = _option(None, str, "NAME", "one that `everypage engines` lists")
    ocr_lang: str | None = _option(None, _languages, "eng+deu", "languages, as Tesseract's codes")
    paddle_dir: str | None = _option(None, os.fspath, "DIR", "a folder with PaddlePaddle's model")
    ocr_max_pages: int | None = _option(
        None, _number(int, 1, limits.PAGES), "N", "recognise at most N pages of each file"
    )
    ocr_max_dim: int = _option(
        limits.RECOGNISED_SIDE,
        _number(int, 100, limits.RECOGNISED_SIDE),
        "PX",
        "shrink pages to this many pixels a side; one that would fall below 100 dpi is unread",
    )
    ocr_timeout: float | None = _option(
        None, _number(float, 0.001, 31_536_000), "S", "stop recognising after S seconds in all"
    )
    page_timeout: float = _option(
        120.0, _number(float, 0.1, 86_400), "S", "give up on a page after S seconds (default 120)"
    )
    workers: int | None = _option(
        None, _number(int, 1, 1024), "N", "worker processes (default: one a core)"
    )
    profile: str = _option(
        "default", os.fspath, "NAME|FILE", "default, nih, nsf, dod, doe or a TOML file"
    )
    store: str | None = _option(
        None, os.fspath, "DIR", "keep readings, review tasks and corrections here"
    )
    log: str | None = _option(None, os.fspath, "FILE", "append events as JSON lines")
    metrics: str | None = _option(None, os.fspath, "FILE", "write Prometheus metrics")

    def wants(self, page_number: int) -> bool:
        return not self.pages or any(first <= page_number <= last for first, last in self.pages)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def variable(name: str) -> str:
    return "EVERYPAGE_" + name.upper()


def checked_options(**given: Any) -> Options:
    """Return the options, taking from the environment any that is missing or None."""
    options = Options()
    for name in (option.name for option in fields(Options)):
        if given.get(name) is None and (value := os.environ.get(variable(name))):
            options = replace(options, **{name: _parsed(name, value, variable(name))})
    return amended(options, **given)


def amended(options: Options, **given: Any) -> Options:
    """Return the options with each given value that is not None."""
    options = replace(
        options,
        **{
            name: _parsed(name, value, flag(name))
            for name, value in given.items()
            if value is not None
        },
    )
    if options.no_ocr and options.force_ocr:
        raise UsageError("--no-ocr and --force-ocr contradict each other; give one")
    return options


def _parsed(name: str, value: Any, origin: str) -> Any:
    known = {option.name: option for option in fields(Options)}
    if name not in known:
        raise UsageError(f"there is no option {name!r}; use {', '.join(known)}")
    try:
        return known[name].metadata["parse"](value)
    except (ValueError, TypeError) as wanted:
        raise UsageError(f"{origin} takes {wanted}, not {value!r}") from None
