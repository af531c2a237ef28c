"""Writes the English word list that ships with the weights: one line of words for each rarity."""

import re
from collections import Counter
from pathlib import Path

from training.sources import download
from training.synth.assets import word_lists
from training.synth.wording import LABELS

COMMON_COUNT, USUAL_COUNT = 40, 2  # in the public-domain speeches and novel


def write(target: Path) -> None:
    text = " ".join(word_lists()["prose/government"] + word_lists()["prose/novel"])
    counts = Counter(re.findall("[a-z]+", text.lower()))
    counts.update(dict.fromkeys(re.findall("[a-z]+", " ".join(LABELS).lower()), COMMON_COUNT))
    listed = (download.debian("wamerican") / "usr/share/dict/american-english").read_text("utf-8")
    words = sorted({word.lower() for word in listed.split() if word.isalpha()})
    lines: list[list[str]] = [[], [], []]
    for word in words:
        rarity = (counts[word] < COMMON_COUNT) + (counts[word] < USUAL_COUNT)
        if len(word) > rarity + 1:  # a short rare word is more often a misreading
            lines[rarity].append(word)
    target.write_text("".join(" ".join(line) + "\n" for line in lines), "utf-8")
