"""Cuts the faces in fonts.toml down to the readers' alphabet and packs them in one archive."""

import gzip
import io
import json
import re
import string
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from fontTools import subset
from fontTools.ttLib import TTFont
from PIL import Image, ImageFont

from everypage.ocr.read.alphabet import ALPHABET
from training.sources import download
from training.synth.scripts import (
    LIGATURES,
    OLD_STYLE_DIGITS,
    SCRIPTS,
    UNKNOWN_LETTERS,
    UNKNOWN_SIGNS,
    VARIANTS,
)

NOT_FOR_READING = re.compile(
    r"symbol|d050|z003|chorus|math|init|_k\.|_i\.|outline|hair|thin|extralight|marlett|ding"
    r"|ocrb[a-z]|small|cmunui|style|script|display|variable|system|fixedsys|vga|sserif|courier\."
    r"|^cmun(ss?dc|bm?[or]|vi)|junicode.*(cond|exp|semi|med|light|vf)|ms_sans"
    r"|compagnon-(bold|light)|^nanum(?!gothiccoding)",
    re.IGNORECASE,
)
WEB_STYLES = ("400-normal", "700-normal", "400-italic", "300-normal")
BITMAP_FACES = re.compile(
    r"^(12x24|8x16|(10x20|9x1[58]B?|8x13B?|7x1[34]B?|6x1[023]|5x[78])-ISO8859-1|cl[RB][689]x1[2-6]"
    r"|clR6x8|clR[78]x8|(cour|helv|tim|luRS|lutRS|ncen)[RB]?(12|14|18)-ISO8859-1"
    r"|ter-u(16|20|24)[nb]_iso-8859-1|neep(-alt)?-iso8859-1-(08x15|10x20|12x24)(-bold)?"
    r"|spleen-(8x16|12x24))\.pcf"
)
DRAWN = ALPHABET + "".join(VARIANTS.values()) + UNKNOWN_LETTERS + UNKNOWN_SIGNS


def pack(target: Path) -> None:
    """Write every usable face, and an index that says what each can draw."""
    groups = tomllib.loads(Path(__file__).with_name("fonts.toml").read_text("utf-8"))
    fallbacks = groups.pop("fallback")["files"]
    index: dict[str, dict[str, Any]] = {}
    with zipfile.ZipFile(target, "w", zipfile.ZIP_LZMA) as archive:
        for role, packages in groups.items():
            for family, path in _font_files(packages):
                name = f"{family}/{path.name}"
                face = _bitmap_face(path) if role == "dots" else _outline_face(path, DRAWN)
                if face and name not in index:
                    data, facts = face
                    archive.writestr(name, data)
                    index[name] = {"role": role, "family": family, **facts}
                if path.name in fallbacks and (name := f"fallback/{path.name}") not in index:
                    data, characters = _subset(path, DRAWN + "".join(SCRIPTS.values()))
                    archive.writestr(name, data)
                    index[name] = {"role": "fallback", "characters": characters, "pixels": 0}
        archive.writestr("index.json", json.dumps(index))
    print(f"{len(index)} faces")


def _font_files(packages: dict[str, list[str]]) -> Iterator[tuple[str, Path]]:
    for name in packages.get("debian", []):
        for path in sorted(download.debian(name).rglob("*")):
            if not path.is_symlink() and path.suffix in (".ttf", ".otf", ".gz"):
                yield name, path
    for name in packages.get("fontsource", []):
        folder = download.npm(f"@fontsource/{name}") / "files"
        paths = (folder / f"{name}-latin-{style}.woff2" for style in WEB_STYLES)
        yield from ((name, path) for path in paths if path.exists())


def _bitmap_face(path: Path) -> tuple[bytes, dict[str, Any]] | None:
    if not BITMAP_FACES.match(path.name):
        return None
    data = gzip.decompress(path.read_bytes())
    for pixels in range(6, 40):  # FreeType opens a bitmap face at its one size only
        try:
            ImageFont.truetype(io.BytesIO(data), pixels)
        except OSError:
            continue
        characters = string.ascii_letters + string.digits + string.punctuation + " "
        return data, {"characters": characters, "pixels": pixels}
    return None


def _outline_face(path: Path, wanted: str) -> tuple[bytes, dict[str, Any]] | None:
    if path.suffix == ".gz" or NOT_FOR_READING.search(path.name):
        return None
    data, characters = _subset(path, wanted)
    if not set(string.ascii_letters + string.digits + ".,") <= set(characters):
        return None
    font = ImageFont.truetype(io.BytesIO(data), 48)
    alike = [_likeness(font, letter, letter.upper()) for letter in "abdeghnqr"]
    tables = TTFont(io.BytesIO(data), lazy=True)
    return data, {
        "characters": characters,
        "pixels": 0,
        "capitals_only": bool(np.mean(alike) > 0.6),
        "slanted": bool(tables["post"].italicAngle) or "ital" in path.name.lower(),
        "bold": tables["OS/2"].usWeightClass >= 600 or "bold" in path.name.lower(),
        "regular": 350 <= tables["OS/2"].usWeightClass <= 500 and "bold" not in path.name.lower(),
    }


def _subset(path: Path, wanted: str) -> tuple[bytes, str]:
    """Return a font file with only the wanted glyphs, and the characters that really have ink."""
    font = TTFont(path)
    alternates = _alternates(font)
    for table in font["cmap"].tables:
        if table.isUnicode() and table.format in (4, 12):
            table.cmap.update(alternates)
    options = subset.Options(layout_features=[], name_IDs=[], notdef_outline=False)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "kern", "EBDT", "EBLC", "FFTM", "MATH"]
    options.hinting = "liberation" in path.name.lower() or "DejaVu" in path.name
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[*map(ord, wanted), *alternates])
    subsetter.subset(font)
    font.flavor = None
    font.save(out := io.BytesIO())
    drawn = ImageFont.truetype(io.BytesIO(out.getvalue()), 24)
    mapped = map(chr, font.getBestCmap() or ())
    return out.getvalue(), "".join(c for c in mapped if c == " " or drawn.getmask(c).getbbox())


def _alternates(font: TTFont) -> dict[int, str]:
    """Give ligatures and old-style digits code points, so that no text shaper is needed."""
    glyph_of = font.getBestCmap() or {}
    letter_of = {name: chr(code) for code, name in glyph_of.items() if code < 128}
    found: dict[int, str] = {}
    if "GSUB" not in font or not font["GSUB"].table.FeatureList:
        return found
    table = font["GSUB"].table
    for record in table.FeatureList.FeatureRecord:
        for number in record.Feature.LookupListIndex:
            for wrapped in table.LookupList.Lookup[number].SubTable:
                lookup = getattr(wrapped, "ExtSubTable", wrapped)
                if record.FeatureTag == "onum":
                    for old, new in getattr(lookup, "mapping", {}).items():
                        if (digit := letter_of.get(old, "")).isdigit() and isinstance(new, str):
                            found[ord(OLD_STYLE_DIGITS[int(digit)])] = new
                elif record.FeatureTag == "liga":
                    for first, joins in getattr(lookup, "ligatures", {}).items():
                        for join in joins:
                            text = "".join(letter_of.get(g, "?") for g in (first, *join.Component))
                            if text in LIGATURES:
                                found[ord(LIGATURES[text])] = join.LigGlyph
    return found


def _likeness(font: ImageFont.FreeTypeFont, first: str, second: str) -> float:
    def shape(letter: str) -> Any:
        mask = font.getmask(letter)
        picture = Image.frombytes("L", mask.size, bytes(mask))
        return np.asarray(picture.crop(picture.getbbox()).resize((12, 12)), float).ravel()

    return float(np.corrcoef(shape(first), shape(second))[0, 1])
