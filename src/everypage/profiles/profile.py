"""Agency profiles: TOML files that set the gate's floors and what a notice must hold."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from everypage.model.errors import UsageError

SHIPPED = Path(__file__).parent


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
    if path not in shipped.values():
        from everypage.profiles.checking import mistake_in

        if mistake := mistake_in(given):
            raise UsageError(f"profile {path}: {mistake}")
    return Profile(path.stem, **(tomllib.loads(shipped["default"].read_text("utf-8")) | given))
