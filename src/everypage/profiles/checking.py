"""Checks a profile that a user wrote."""

import difflib
import re
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from everypage.profiles.names import FIELD_NAMES


def _no_such(kind: str, name: str, known: Collection[str]) -> str:
    near = difflib.get_close_matches(name, known, 1)
    advice = f"did you mean {near[0]}?" if near else f"use {', '.join(known)}"
    return f"there is no {kind} {name!r}; {advice}"


def _field_name(name: str) -> str:
    if name in Keys.model_fields:
        raise ValueError("it must stand above the [patterns] line")
    if name not in FIELD_NAMES:
        raise ValueError(_no_such("field", name, FIELD_NAMES))
    return name


def _not_a_share(value: float) -> float:
    if 0 < value <= 1:
        raise ValueError(f"give a percentage up to 100, like 90, not {value:g}")
    return value


Percentage = Annotated[float, Field(ge=0, le=100, strict=True), AfterValidator(_not_a_share)]
FieldName = Annotated[str, AfterValidator(_field_name)]


class Keys(BaseModel, extra="forbid"):
    """What a profile may hold. The values of keys that it leaves out are in default.toml."""

    confidence_floor: Percentage | None = None
    value_floor: Percentage | None = None
    identifier_floor: Percentage | None = None
    figures_floor: Percentage | None = None
    spot_check: Annotated[float, Field(ge=0, le=1, strict=True)] | None = None
    required_fields: list[FieldName] | None = None
    expected_sections: list[str] | None = None
    trigger_words: list[str] | None = None
    patterns: dict[FieldName, re.Pattern[str]] | None = None


def mistake_in(given: dict[str, Any]) -> str | None:
    if not given:
        return f"it is empty; give it one of {', '.join(Keys.model_fields)}"
    try:
        Keys.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        place = ": ".join(key for key in first["loc"] if isinstance(key, str) and key != "[key]")
        if first["type"] == "extra_forbidden":
            return _no_such("key", place, Keys.model_fields)
        if first["type"] == "value_error":
            return f"{place}: {first['ctx']['error']}"
        return f"{place}: {first['msg'].removeprefix('Input ')}, not {first['input']!r}"
    return None
