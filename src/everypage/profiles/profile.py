"""Agency profiles: TOML files that set the gate's floors and what a notice must hold."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from everypage.model.errors import UsageError

SHIPPED = Path(__file__).parent
FIELD_NAMES = (
    *("opportunity_number", "title", "agency", "assistance_listing", "uei", "posted"),
    *("questions_due", "letter_of_intent_due", "application_due", "award_floor", "award_ceiling"),
    *("total_funding", "expected_awards", "cost_share", "page_limit", "contact_email"),
    *("naics", "set_aside", "project_period", "limited_submission"),
)


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    confidence_floor: float  # for the mean of a page's recognised words
    value_floor: float  # for each amount and date
    identifier_floor: float  # for each other figure or code
    spot_check: float  # the share of trusted pages that get a review task anyway
    required_fields: list[str]
    expected_sections: list[str]
    patterns: dict[str, str] = field(default_factory=dict)
    figures_floor: float = 0.0  # for the chance that every figure on a page is right
    trigger_words: list[str] = field(default_factory=list)  # that always give a sentence a row


def profile_file(name: str) -> list[str]:
    """Return the user's file that a profile's name stands for, if it does."""
    return [name] * Path(name).is_file()


def load_profile(name_or_path: str) -> Profile:
    """Return a shipped profile or the user's own. Keys that it leaves out are the default's."""
    shipped = {path.stem: path for path in SHIPPED.glob("*.toml")}
    path = shipped.get(name_or_path.lower(), Path(name_or_path))
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError:
        raise UsageError(
            f"--profile: {name_or_path} is neither a file nor one of {', '.join(sorted(shipped))}"
        ) from None
    except UnicodeDecodeError:
        raise UsageError(f"profile {path}: it is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        quoted = path.read_text("utf-8-sig").split("\n")[int(line[1]) - 1].strip() if line else ""
        quoted = quoted.replace("\xa0", "<no-break space>")
        raise UsageError(
            f"profile {path}: it is not valid TOML: {error}" + (f": {quoted}" if quoted else "")
        ) from None
    if not given:
        raise UsageError(f"profile {path}: it is empty; give it one of {', '.join(_CHECKS)}")
    for key, value in given.items():
        try:
            _CHECKS[_one_of(key, _CHECKS, "key")](value)
        except ValueError as error:
            raise UsageError(f"profile {path}: {key}: {error}") from None
    return Profile(path.stem, **(tomllib.loads(shipped["default"].read_text("utf-8")) | given))


def _one_of(name: str, known: Iterable[str], kind: str) -> str:
    if name not in known:
        near = difflib.get_close_matches(name, list(known), 1)
        raise ValueError(
            f"there is no {kind} {name!r}; "
            + (f"did you mean {near[0]}?" if near else f"use {', '.join(known)}")
        )
    return name


def _percentage(value: Any) -> None:
    if type(value) not in (int, float) or not (value == 0 or 1 < value <= 100):
        raise ValueError(f"give a percentage up to 100, like 90 without quotes, not {value!r}")


def _share(value: Any) -> None:
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise ValueError(f"give a share from 0 to 1, like 0.05, not {value!r}")


def _texts(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise ValueError(f'give a list of quoted names, like ["a", "b"], not {value!r}')
    return value


def _fields(value: Any) -> None:
    for name in _texts(value):
        _one_of(name, FIELD_NAMES, "field")


def _patterns(value: Any) -> None:
    if not isinstance(value, dict):
        raise ValueError("give a table, like [patterns] with a line for each field")
    for name, pattern in value.items():
        if name in _CHECKS:
            raise ValueError(f"{name} must stand above the [patterns] line")
        try:
            re.compile(pattern)
        except (re.error, TypeError) as error:
            raise ValueError(f"{name} is not a regular expression: {error}") from None
        _one_of(name, FIELD_NAMES, "field")


_CHECKS: dict[str, Callable[[Any], object]] = {
    "confidence_floor": _percentage,
    "value_floor": _percentage,
    "identifier_floor": _percentage,
    "figures_floor": _percentage,
    "spot_check": _share,
    "required_fields": _fields,
    "expected_sections": _texts,
    "trigger_words": _texts,
    "patterns": _patterns,
}
