"""Says what each date is the date of."""

import re
from collections.abc import Iterator

from everypage.notices.fields.mentions import FURTHER_LABEL, HINTED, LABELLED, STATED, Mention
from everypage.notices.package import Package
from everypage.notices.statements import Statement
from everypage.notices.values.dates import dates_in
from everypage.notices.values.found import Found
from everypage.notices.values.times import IN_CANADA, TIME, times_in, zone_in, zone_of

DEADLINES = ("application_due", "questions_due", "letter_of_intent_due")
TOPICS = {  # the first that is named counts
    "other": (
        r"(?:answers?|responses?|repl\w+) (?:to|will|shall)\b.{0,30}(?:question|inquir"
        r"|quer|post|issu|provid)|(?:questions?|inquiries).{0,20}(?:answered|posted)"
        r"|questionnaire|site (?:visit|tour|inspection)|walk.?through|webinar"
        r"|(?<!pre.bid )conference|\bmeeting "
        r"(?:will|is|date|on)|protests?\b|invoice|\breports?\b|\bdecisions?\b|notifi(?:ed|cation)"
        r"|announc\w+ (?:of|by)"
        r"|(?:award|start|end|expiration|effective|delivery|completion|open|review) dates?\b"
        r"|(?:period of|project|budget) (?:performance|period)|earliest|presentations?\b|interview"
        r"|register|registration"
        r"|pre-? ?(?:application|proposal)s? (?:\w+ )?(?:due|deadline|must)|preliminary proposal"
        r"|white papers?|concept papers?|on or after|\bexpires?\b|due dates? (?:before|prior)"
        r"|\bdated\b|\bas of\b|\bsince\b"
    ),
    "questions_due": (
        r"question|(?<!letter of )(?<!letters of )[ie]nquir|\bquer(?:y|ies)|clarification"
        r"|requests? for information"
        r"|\bRFIs?\b"
    ),
    "letter_of_intent_due": (
        r"(?:letter|notice|statement)s? of (?:intent|interest|[ie]nquiry)|expressions? of interest"
        r"|intent to (?:apply|bid|propose|respond)|\b(?-i:[LNE]OIs?)\b"
    ),
    "application_due": (
        r"applications?\b|\bapply\b|proposals?\b|\boffers?\b|\bbids?\b"
        r"|\bquot(?:e|ation)s?\b|responses?\b|submi(?:ssion|ttal)s?\b|tenders?\b"
        r"|\bclos(?:ing|e|es)\b"
    ),
}
_TOPICS = {name: re.compile(words, re.IGNORECASE) for name, words in TOPICS.items()}
DUE = re.compile(
    r"(?i)\bdue\b|deadline|clos(?:ing|es?)\b|last (?:date|day)|cut-?off|(?:receipt|submission"
    r"|response) (?:date|of)|date for receipt"
)
LIMIT = re.compile(
    r"(?i)\b(?:not? later than|NLT|by|until|till|before|prior to|through|ends|extended|up to"
    r"|received|submitted)\b"
)
HANDING_IN = re.compile(  # as a duty or an offer: "has submitted" and "Submitted Questions" are not
    r"(?i)\b(?:be|is|are) (?:\w+,? ){0,3}(?:submitted|received|delivered|sent|e-?mailed|postmarked"
    r"|accepted|entertained|uploaded|filed|made|directed|addressed|extended|open)\b"
    r"|\b(?:submit|send|e-?mail|fax|upload|apply|respond|direct|receive|accept|entertain|ends)\b"
)
END_OF_DAY = re.compile(r"(?i)close of business")
WINDOW = re.compile(r"(?i)(?:application|submission) (?:range|window|period)")
SEALED_OFFERS = re.compile(
    r"(?i)\buntil\b.{0,30}local time|\(hour\).{0,20}\(date\)"
)  # SF-33's box 9
OPENING = re.compile(r"(?i)\b(?:bid opening|opening date|opened)\b")
POSTED = re.compile(
    r"(?i)(?:\b(?:post(?:ed|ing)|released?|issue[ds]?|issuance|publi(?:cation|shed)|advertised?)"
    r"(?: (?:date|on)| by [\w ]{3,50} on)?"
    r"|\bdate (?:issued|posted|released|published|of (?:issu\w+|release|publication))"
    r"|(?:release|issu\w+|publication|availability) of (?:the )?(?:RF[PQA]|solicitation|bid"
    r"|tender|NOFO)[\w ]{0,24})\W*$"
)
NOT_OF_THIS = re.compile(r"(?i)amend|addend|answers|award|response|\bnot-|order|notice \w+-")
CHANGED = re.compile(
    r"(?i)\b(?:extend|chang|revis|amend|mov|postpon|reschedul)\w+|\bnew (?:due|dead|clos)|\bnow\b"
)
WAS = re.compile(
    r"(?i)\b(?:from|previous\w*|original\w*|formerly|was|instead of|in lieu of|delete\w*)\W+"
    r"(?:(?!to\b|is\b|now\b)\w+\W+){0,5}$"
)
FILLER = re.compile(
    r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|[ecmp][sd]?t|eastern|central|mountain"
    r"|pacific|standard|daylight|time|local|at|on|and|or)\b|\W"
)
JOINS_CYCLES = re.compile(r"(?i)\W*(?:and|or)?\W*")
NEAR = 130  # characters before a date, in which its topic is sought first
LIMIT_REACH = 45  # characters from a date, in which its "by" or its time stands
LABEL_WORDS = 9  # a longer text is a sentence


def date_mentions(package: Package) -> Iterator[tuple[str, Mention]]:
    for at, statement in enumerate(package.statements):
        dates = list(dates_in(statement.text, package.order))
        for n, found in enumerate(dates):
            field, strength, label = _meaning(statement, dates, n)
            if field:
                before = TIME.sub("", statement.text[dates[n - 1].end if n else 0 : found.start])
                is_changing = bool(
                    CHANGED.search(statement.text[: found.start] + statement.before[-80:])
                )
                is_old = bool(WAS.search(before)) and (
                    is_changing or "from" not in before.lower()[-24:]
                )
                mention = Mention(
                    statement,
                    found,
                    strength + 1.5 * (is_changing and not is_old and field != "posted"),
                    is_old,
                    label,
                )
                if field != "posted":
                    _add_time(
                        mention, dates, package.statements[at + 1 : at + 3], package.is_canadian
                    )
                yield field, mention


def _meaning(statement: Statement, dates: list[Found], n: int) -> tuple[str, float, str | None]:
    """Return a date's field, the strength of that, and the label that says so."""
    text, found = statement.text, dates[n]
    own = text[dates[n - 1].end if n else 0 : found.start]
    if n and JOINS_CYCLES.fullmatch(TIME.sub("", own)) and not re.search("[-–]", own):
        return _meaning(statement, dates, n - 1)
    is_bare = len(FILLER.sub("", TIME.sub("", text[: dates[0].start]))) < 12
    after = text[found.end : dates[n + 1].start if dates[n + 1 :] else None]
    texts = [own[-NEAR:], own] + [text[: found.start]] * (
        n > 0 and not _TOPICS["other"].search(text[: dates[n - 1].start])
    )
    if is_bare:
        rest = [cell for cell in statement.row[statement.column + 1 :][:1] if len(cell) < NEAR]
        texts += (
            [after[:NEAR]] * bool(re.match(r" ?[:–—-] ", after))
            + [f"{label} {own}" for label in statement.labels]
            + rest
            + [after[:NEAR]]
        )
    if LIMIT.search(own) and not any(topic.search(own) for topic in _TOPICS.values()):
        texts += [f"{statement.before[-NEAR:]} {own}"]
    ends_range = n > 0 and bool(re.search(r"[-–]|\b(to|through)\b", own))
    is_timed = any(times_in(own[-NEAR:] + after[:LIMIT_REACH]))
    for step, each in enumerate(dict.fromkeys(texts)):
        field, strength = _read_as(each, ends_range, is_timed)
        if field == "other":
            return "", 0, None
        if field:
            is_own = each in text[: found.start]
            return (
                field,
                strength - FURTHER_LABEL * (step - 1) * (not is_own),
                " ".join(each.split()[-LABEL_WORDS:]).strip(" :;,("),
            )
    if (
        re.fullmatch(r"(?i)\W*(date)?\W*", own)
        and not after.strip(" .")
        and not statement.row
        and len(statement.section) < 3
    ):
        return "posted", HINTED * (statement.page_in_file < 3), None
    return "", 0, None


def _read_as(text: str, ends_range: bool, is_timed: bool) -> tuple[str, float]:
    text = TIME.sub("", END_OF_DAY.sub("", text))
    is_label = len(FILLER.sub(" ", text).split()) <= LABEL_WORDS
    if POSTED.search(re.sub(r"(?i)\b\w+day\b|\([^)]*\)", "", text)):
        return (
            ("other", 0)
            if NOT_OF_THIS.search(text[-40:])
            else ("posted", LABELLED if is_label else STATED - 0.5)
        )
    if SEALED_OFFERS.search(text):
        return "application_due", LABELLED
    topic = next((name for name, words in _TOPICS.items() if words.search(text)), "")
    if topic == "other" or (WINDOW.search(text) and not DUE.search(text)):
        return ("application_due", STATED) if topic != "other" and ends_range else ("other", 0)
    if DUE.search(text):
        return topic or "application_due", (LABELLED if is_label else STATED + 0.3) - (
            0 if topic else 0.8 if is_label else 2
        )
    if topic and LIMIT.search(text):
        # A sentence can name an application and end in any date. Few dates have a time of day.
        is_plain = (
            len(text) <= NEAR and HANDING_IN.search(text) and LIMIT.search(text[-LIMIT_REACH:])
        )
        return topic, STATED if is_timed or is_plain else HINTED
    return ("application_due", HINTED + 0.5) if OPENING.search(text) else ("", 0)


def _add_time(
    mention: Mention, dates: list[Found], following: list[Statement], is_canadian: bool
) -> None:
    """The nearest time is the date's, unless it is nearer to another date."""
    statement, found = mention.statement, mention.found

    def gap(time: Found, date: Found) -> int:
        return max(time.start - date.end, date.start - time.end)

    text = statement.text
    times = [time for time in times_in(text) if gap(time, found) < NEAR]
    own = [time for time in times if min(dates, key=lambda date: gap(time, date)) is found]
    places = [
        (text, time)
        for time in sorted(own or times * (len(times) == 1), key=lambda time: gap(time, found))
    ]
    beside = [
        *statement.row[statement.column + 1 :],
        *statement.labels[:2],
        *(each.text for each in following if len(each.text) < 40 and not statement.row),
    ]
    places += [
        (each, time)
        for each in beside
        if not any(dates_in(each, "month"))
        for time in times_in(each)
    ]
    if places and found.value != "anytime":
        mention.time, mention.zone = (
            str(places[0][1].value),
            zone_of(*places[0]) or zone_of(text, found),
        )
        mention.zone = in_country(
            mention.zone or (zone_in(" ".join(statement.heads)) if statement.heads else None),
            is_canadian,
        )


def in_country(zone: str | None, is_canadian: bool) -> str | None:
    return IN_CANADA.get(zone or "", zone) if is_canadian else zone


def time_alone(text: str, field: str) -> Found | None:
    """Return the time of day that a sentence with no date gives a field."""
    found = list(times_in(text))
    is_changed = len(found) == 2 and re.search(r"\bto $", text[: found[1].start])
    is_due = (len(found) == 1 or is_changed) and _read_as(text[: found[0].start], False, True)[
        0
    ] == field
    is_standard = re.search(r"(?i)\bif no time|prior to the|4:30 p\.m\., local", text)
    return found[-1] if is_due and not is_standard and not any(dates_in(text, "month")) else None


def general_time(package: Package, field: str) -> tuple[str | None, str | None]:
    """Return the time and zone that sentences with no date give a field, or give all times."""
    times, zones = set[str](), set[str | None]()
    for each in package.statements:
        found = list(times_in(text := each.text))
        zones |= {zone_of(text, time) for time in found}
        if re.search(r"(?i)\b(all )?times\b.{0,40}\b(are|in|refer)\b|time zone", text):
            zones.add(zone_in(text))
        if found and not package.rank(each) and (own := time_alone(text, field)):
            times.add(f"{own.value} {zone_of(text, own) or ''}")
    time, _, zone = times.pop().partition(" ") if len(times) == 1 else ("", "", "")
    zones -= {None, "applicant"}
    return time or None, in_country(
        zone or (zones.pop() if len(zones) == 1 else None), package.is_canadian
    )
