"""The labelled sentences, and unlabelled ones for the teacher to label.

labels.tsv names each sentence by its file and its place in characters, then its lead-in's place,
and its label: A binds the applicant, W the awardee and N nobody. The written files hold a label, a
heading, a lead-in and a sentence. All are model-labelled, and the written ones model-written.
"""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import everypage
from everypage.notices.duties.classifier import Sentence
from everypage.notices.duties.requirements import sentence_of
from everypage.notices.statements import statements_of

HERE = Path(__file__).parent
LONGEST = 400  # characters; the networks read no further
# Most notices at hand are federal solicitations. Other funders say the same in these words.
DIALECTS = {
    "offeror": "applicant applicant bidder proposer respondent proponent vendor investigator firm",
    "contractor": "recipient recipient awardee grantee supplier consultant subrecipient",
    "proposal": "application application bid submission tender response",
    "offer": "bid application tender",
    "government": "city county foundation department agency state university committee",
    "contract": "award grant project agreement",
    "solicitation": "NOFO announcement call RFP program",
    "contracting officer": "director coordinator buyer agency",
    "shall": "must must should will shall",
}


def labelled(folder: Path) -> Iterator[tuple[Sentence, int]]:
    text_of = cache(lambda name: (folder / f"{name}.txt").read_bytes().decode())
    for line in (HERE / "labels.tsv").read_text("utf-8").splitlines():
        name, *places, label = line.split("\t")
        text, (start, end, lead_start, lead_end) = text_of(name), map(int, places)
        sentence, lead = (" ".join(t.split()) for t in (text[start:end], text[lead_start:lead_end]))
        yield (sentence, lead), "AWN".index(label)
    for path in sorted(HERE.glob("written-*.tsv")):
        for line in path.read_text("utf-8").splitlines():
            label, _, lead, sentence = line.split("\t")
            yield (sentence, lead), "AWN".index(label)


def unlabelled(folder: Path) -> Iterator[Sentence]:
    for path in sorted(folder.glob("*.txt")):
        for statement in statements_of(everypage.read(path, workers=1)):
            text, lead = sentence_of(statement)
            if len(statement.words) > 1:
                yield text[:LONGEST], lead[-LONGEST:]


def in_dialect(sentence: Sentence) -> Sentence:
    words = {word: random.choice(others.split()) for word, others in DIALECTS.items()}
    pattern = re.compile(rf"(?i)\b({'|'.join(sorted(words, key=len)[::-1])})(?=s?\b)")
    text, lead = (pattern.sub(lambda found: words[found[1].lower()], each) for each in sentence)
    return text, lead


def spliced(one: Sentence, other: Sentence) -> Sentence:
    """Return one's start with the other's end, which shows the student what the teacher heeds."""
    first, second = one[0].split(), other[0].split()
    cut = random.randint(1, 8)
    return " ".join(first[:cut] + second[random.randint(cut // 2, cut) :]), one[1]
