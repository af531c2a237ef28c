"""Closes up mail and web addresses, in which wide signs look as if a space stood beside them."""

import re
from dataclasses import replace

from everypage.ocr.read.recognise import Guess

HOST = r"[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}"
# Two words, of which neither makes sense alone and which together are one address.
SPLIT = re.compile(
    rf".*\w( @|@ ){HOST}\W*|.*\w@[\w-]+(\. [a-z]| \.[a-z])[\w.-]+\W*"
    rf"|\W*(https?:/{{0,2}} /*|(https?://)?www(\. | \.)){HOST}.*"
)


def with_addresses_joined(line: list[Guess]) -> list[Guess]:
    joined = line[:1]
    for guess in line[1:]:
        last = joined[-1]
        pair = f"{last.text} {guess.text}"
        if ("@" in pair or "http" in pair or "www" in pair) and SPLIT.fullmatch(pair):
            weaker = min(last, guess, key=lambda each: each.chance)
            joined[-1] = replace(
                weaker, text=last.text + guess.text, start=last.start, end=guess.end
            )
        else:
            joined.append(guess)
    return joined
