"""Rewords messages that were written for the command line."""

import re

REWORDINGS = {
    r"; give it with --password": "",
    r"; give the right one with --password": "",
    r"; allow that with --break-signature": "",
    r"Read the file again with --ocr-lang or --engine paddle\.": (
        "Type it in, or ask whoever starts everypage to choose its language."
    ),
    r", and --no-ocr was given": ", which is switched off",
    r"--ocr-max-pages": "the limit on scanned pages",
    r"the time given by --ocr-timeout": "the time allowed",
    r"At --ocr-max-dim \d+": "At the size allowed,",
    r"; name one, or another format": "; choose another format",
    r"; change --pages": ", and none of them is among those that everypage was told to read",
    r"(?<=[.] )[^.]*--[a-z][^.]*\.|; [^;]*--[a-z].*": "",  # any other advice about an option
}


def for_the_web(message: str) -> str:
    for pattern, wording in REWORDINGS.items():
        message = re.sub(pattern, wording, message)
    return message.strip()
