"""Says which of a Word file's paragraphs are headings, and how deep each lies."""

import re

from everypage.sources.markup.leaves import Lines
from everypage.sources.markup.package import attribute, number
from everypage.sources.markup.word.styles import Settings

DEEPEST, BODY_LEVEL = 6, 9  # Word's outline level of plain text
LONGEST_STYLED, LONGEST_BOLD = 40, 14  # words; authors also give whole clauses a heading's style


class Titles:
    def __init__(self) -> None:
        self._has_title = False
        self._styled = 0  # the level of the last heading that had a style
        self._bold: list[tuple[float, bool, bool]] = []  # the looks of the open ones under that

    def level_of(self, style_name: str, settings: Settings, lines: Lines, label: str) -> int:
        """Return 0 for other text. Most authors make a heading by making a short line bold."""
        words = [word for line in lines for word in line]
        named = re.fullmatch(r"heading (\d)", style_name)
        outline = number(
            settings.get("outlineLvl"), default=int(named[1]) - 1 if named else BODY_LEVEL
        )
        if not words or len(words) > LONGEST_STYLED:
            return 0
        if style_name == "title" or outline < BODY_LEVEL:
            self._has_title |= style_name == "title"
            self._styled, self._bold = (
                1 if style_name == "title" else outline + 1 + self._has_title,
                [],
            )
            return min(self._styled, DEEPEST)
        text = " ".join(word.text for word in words)
        is_bold = all(word.bold or not word.text[-1].isalpha() for word in words) and words[-1].bold
        is_sentence = text.endswith((",", ";")) or (
            text.endswith(".") and not (text.isupper() or len(words) < 6)
        )
        is_value = re.search(r": .*\d|_{3}", text) or not re.search(r"[^\W\d]{3}", text)
        if (
            not is_bold
            or len(words) > LONGEST_BOLD
            or len(lines) > 2
            or is_sentence
            or is_value
            or label == "•"
            or style_name.startswith("toc")
        ):
            return 0
        look = (words[0].size, attribute(settings.get("jc")) == "center", text.isupper())
        self._bold = [*(each for each in self._bold if each > look), look]
        return min(self._styled + len(self._bold), DEEPEST)
