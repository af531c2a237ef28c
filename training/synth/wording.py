"""What the pages say: prose in many languages, and the figures and labels of office papers."""

import random
import string
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from random import choice, randint

from everypage.ocr.read.alphabet import (
    COMMON,
    GREEK,
    RARE_CURRENCIES,
    RARE_LETTERS,
    RARE_SIGNS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
)
from training.synth.assets import word_lists
from training.synth.dice import chance, log_uniform, weighted
from training.synth.scripts import UNKNOWN_LETTERS, UNKNOWN_SIGNS

LANGUAGES = {
    "en": 62, "fr": 6, "de": 6, "es": 6, "pt": 2.5, "it": 2, "nl": 2, "pl": 2, "cs": 1.8, "tr": 1.8,
    "hu": 1.2, "ro": 1.3, "sk": 1, "sh": 0.7, "lt": 0.9, "lv": 1, "is": 0.7, "da": 0.4, "sv": 0.4,
    "fi": 0.3,
}  # fmt: skip
_USUAL_SHARES = dict(LANGUAGES)
WITH_RARE_LETTERS = "pl cs tr hu ro sk sh lt lv is"
NAME_INITIALS = "ŁŚŻČŠŽŘĐİŞȘȚ"  # the rare capitals that names most often begin with
STATES = "AL AK AZ AR CA CO CT DC FL GA ID IL IN IA KS KY MA ME MI MN MO MT NC NJ NM NY OH TX VA WI"
UNITS = "µg µm µL mg/L °C °F kΩ Ω m² cm³ m/s² % ‰ ppm kg mL"
ENGLISH_PROSE = {"notices": 6, "government": 3, "legal": 2, "novel": 2, "en": 1.5}
ELISIONS = {"fr": ("l'", "d'", "qu'", "n'", "s'", "L'", "c'"), "it": ("l'", "dell'", "un'", "all'")}
MONTHS = "January February March April May June July August September October November December"
LABELS = """
Name Date Title Address City State Zip Phone Telephone Tel Fax Email Signature Total Subtotal Amount
Qty Quantity Price Unit Item Description Code No. Number Ref Account Invoice Receipt Order Tax VAT
Discount Balance Cash Change Card Payment Due Paid Cashier Time To From Subject Re cc Attn Page
Pages Department Dept. Division Project Budget Cost Fee Rate Net Gross Year Month Period Applicant
Agency Award Grant Contract Vendor Offeror Proposal Section Part Exhibit Appendix Table Figure Note
Comments Remarks Status Type Yes No N/A Other Approved Received Company Inc. Ltd. LLC Co. P.O. Box
Suite Street Ave. Rd. ID Case Form Rev. Revenue Income Expenses Assets Shares Sales Margin Federal
Program Eligibility Application Funding Deadline Personnel Travel Equipment Supplies Indirect Direct
Contact Organization Services Report Summary U.S. U.S.C. CFR FAR e.g., i.e., etc. a.m. p.m. Mr. Mrs.
Ms. Dr. Ph.D. vs. FY Q1 Q2 Q3 Q4 and/or website online PDF
""".split()  # noqa: SIM905
ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVIII XX XXI XXIV XL LII".split()  # noqa: SIM905
WRAPPINGS = """({}) ({}) ({} {}) "{}" "{} "{} {}" '{}' '{} [{}] {}'s {}(s) {}® {}* {}...""".split()  # noqa: SIM905
CONTINENTAL = ("«{}»", "« {} »", "¿{}", "¡{}", "{}ª", "nº", "{} ;", "{} :", "— {}")
FIRST_PERSON = ("I", "I", "I", "I'm", "I've", "I'll", "I'd", "If", "It", "In", "II", "III", "(iii)")
PRINTABLE = COMMON[1:-2].replace("_", "")


def favour_rare_letters(times: float) -> None:
    """Weigh the languages anew. Processes that draw must be forked after this."""
    LANGUAGES.update({code: times * _USUAL_SHARES[code] for code in WITH_RARE_LETTERS.split()})


def digits(count: int) -> str:
    return "".join(random.choices(string.digits, [2.2, 1.4, 1, 1, 1, 1, 1, 1, 1, 1], k=count))


def capitals(count: int) -> str:
    return "".join(random.choices(string.ascii_uppercase, k=count))


def amount() -> str:
    value = log_uniform(0.2, 10 ** randint(2, 8))
    if chance(0.35):
        value = round(value, -randint(0, max(0, len(str(int(value))) - 1)))
    text = f"{value:{choice((',', ',', ''))}.{choice((0, 0, 1, 2, 2, 2, 3))}f}"
    if chance(0.025):
        text = f"{random.random():.{randint(2, 3)}f}"[1:]
    elif chance(0.06):
        text = text.translate(str.maketrans(".,", ",."))
    sign = weighted(
        {
            "{}": 45,
            "${}": 25,
            "{}%": 10,
            "({})": 5,
            "-{}": 4,
            "{}-": 2,
            "$ {}": 2,
            "(${})": 1,
            "": 12,
        }
    )
    rare = ("€{}", "£{}", "{} €", "{}x", "+{}", "±{}", "{}°", "¥{}", "{}¢", "${}M", "{}*", "({}%)")
    rare += ("-${}", "- {}", "–{}", "{}CR", *(choice(RARE_CURRENCIES) + "{}" for _ in range(12)))
    return (
        sign
        or choice(
            (
                *rare,
                *[capitals(2) + "{}"] * 3,
                "{}" + choice(("kg", "mg", "ml", "K", "mm", "g", "A", "E")),
            )
        )
    ).format(text)


def date() -> str:
    year, month, day = (
        randint(1880, 2039) if chance(0.3) else randint(1985, 2032),
        randint(1, 12),
        randint(1, 31),
    )
    name, mark = MONTHS.split()[month - 1], choice("///--.")
    return choice(
        (
            f"{month}/{day}/{year % 100:02}",
            f"{month:02}{mark}{day:02}{mark}{year}",
            f"{day:02}{mark}{month:02}{mark}{choice((year, year % 100)):02}",
            f"{year}-{month:02}-{day:02}",
            f"{name} {day}, {year}",
            f"{day} {name[:3]} {year}",
            f"{day:02}-{name[:3]}-{year % 100:02}",
            f"{name[:3]} {day} '{year % 100:02}",
            f"{day}{'th' if 3 < day < 21 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}",
            f"{year}",
            f"{year}{choice('-–')}{year + randint(1, 9)}",
            f"{randint(0, 23)}:{randint(0, 59):02}"
            + choice(("", " PM", " AM", " p.m.", "pm", ":" + digits(2))),
        )
    )


def identifier() -> str:
    if chance(0.25):
        return choice(
            (
                f"({digits(3)}) {digits(3)}-{digits(4)}",
                f"{digits(3)}-{digits(3)}-{digits(4)}",
                digits(randint(4, 13)),
                f"{digits(2)}-{digits(7)}",
            )
        )
    if chance(0.12):  # a first letter that a currency's sign can look like
        return f"{choice('NNWBPSFY')}{digits(randint(4, 7))}{capitals(1)}{digits(4)}"
    if chance(0.08):
        return "".join(
            random.choices(string.digits * 2 + "ABCDEFGHJKLMNPQRSTUVWXYZ", k=randint(5, 12))
        )
    parts = [choice((digits, digits, capitals))(randint(1, 5)) for _ in range(randint(2, 4))]
    return choice(("", "", "", "", "", "#")) + choice(("-", "-", "-", "", "", "/", ".", "_")).join(
        parts
    )


def clause() -> str:
    """Return a figure run together with letters or brackets, where 0, O, 1, l and I must differ."""
    round_number = f"{choice((1, 1, 2, 4, 5, 8, 15, 25, 75))}{'0' * randint(0, 2)}"
    unit = choice(("MG", "ML", "G", "GM", "OZ", "KG", "PCS", "K", "M", "s", "x"))
    day = f"{randint(1, 28):02}{choice(MONTHS.split())[:3]}{randint(1990, 2035)}"
    return choice(
        (
            round_number + unit,
            f"${round_number}{choice('KMB')}",
            day,
            f"[{identifier()}]",
            f"({citation()})",
            f"FY{randint(2000, 2035)}",
        )
    )


def numbering() -> str:
    item = choice(
        (
            str(randint(1, 12)),
            str(randint(1, 300)),
            choice("abcdefghij" + string.ascii_lowercase) * choice((1,) * 11 + (2,)),
            choice("ABCDEFGHIJ" + string.ascii_uppercase),
            choice(ROMAN),
            choice(ROMAN).lower(),
        )
    )
    if chance(0.2):
        return ".".join(str(randint(1, 12)) for _ in range(randint(2, 4)))
    return choice(("{}.", "{}.", "({})", "{})", "{}", "[{}]")).format(item)


def citation() -> str:
    clause = "".join(f"({choice('abcdefil1234')})" for _ in range(randint(0, 3)))
    lead = choice(("§ ", "§", "§§ ", "¶ ", "No. ", "Section ", f"{randint(1, 50)} CFR ", "p. ", ""))
    part = choice(("", "." + digits(randint(1, 3)), "-" + digits(2)))
    if chance(0.3):  # three digits after a point, which is not always a comma
        part = f".{digits(3)}-{randint(1, 10 ** choice((1, 2, 2, 4)))}"
    return f"{lead}{randint(1, 300)}{part}{clause}"


def series() -> str:
    """Return figures that follow each other, where a space lost would make another figure."""
    width, first = choice((1, 2, 2, 3, 4)), choice((date, amount))
    return choice(
        (
            choice((", ", ", ", "; ")).join(digits(width) for _ in range(randint(2, 5))),
            choice((" – ", " - ", " to ")).join([first(), first()]),
            f"{date()}{choice((',', ''))} {randint(1, 12)}:{randint(0, 59):02} {choice('AP')}M",
        )
    )


def link() -> str:
    first, second, third = (common_word("en").lower() for _ in range(3))
    host = first + choice((".gov", ".gov", ".com", ".org", ".edu", ".net"))
    path = choice(
        (
            "",
            f"/{second}",
            f"/{second}/{third}",
            f"/{second}-{third}.html",
            f"/{second}_{digits(2)}.pdf",
            f"/?{second}={digits(3)}",
            f"/{third}.php?id={digits(5)}&{second}={digits(1)}&{first}={digits(2)}",
            f"/{second}_{third}/{digits(4)}/{third}.pdf",
        )
    )
    person = choice(("", ".", ".", "_", "_", "-")).join(
        [rare_word("en").lower()[: choice((1, 9, 9))], third + digits(choice((0, 0, 2)))]
    )
    return choice(
        (
            f"https://www.{host}{path}",
            f"www.{host}{path}",
            f"http://{host}{path}",
            f"{second}@{host}",
            f"{person}@{host}",
            f"{person}@{second}.{host}",
            host.title(),
        )
    )


def sign() -> str:
    if chance(0.3):
        return "".join(random.choices(PRINTABLE, k=randint(1, 4)))
    return choice("&&##**--–—++==//::xX@%|<>©®™±×≤≥½¼¾†✓☐☒$€£•")


def science() -> str:
    """Return a symbol, a quantity or a formula."""
    greek, number = choice(GREEK + "αβΔΔπσλ"), f"{log_uniform(0.01, 500):.{randint(0, 2)}f}"
    elements = random.sample(["C", "H", "O", "N", "Na", "Cl", "S", "Ca", "Fe"], randint(2, 3))
    return choice(
        (
            greek,
            f"{greek} {choice('==<>≈≠≤')} {number}",
            f"{choice('ΔΔδ' + greek)}{choice(string.ascii_letters)}",
            choice((f"{greek}-{rare_word('en')}", f"{capitals(3)}-{greek}", f"({greek})")),
            f"{number}{choice(('', ' '))}{choice(UNITS.split())}",
            "".join(each + choice(("", choice(SUBSCRIPTS), "₂")) for each in elements),
            f"10{choice(('', '⁻', '⁻', '⁺'))}{choice(SUPERSCRIPTS)}",
            choice(("{} {} {}", "{}{}{}")).format(digits(1), choice(RARE_SIGNS[:10]), number),
            f"{randint(1, 40)}{choice('½¼¾½¼¾' + RARE_SIGNS[10:])}",
            choice(("{}", "{}", "{}" + number, capitals(1) + "{}")).format(choice(UNKNOWN_SIGNS)),
        )
    )


def initials() -> str:
    """Return letters that are parted by points or commas, with or without spaces."""
    if chance(0.25):
        return choice((",", ", ", "/")).join(random.sample(STATES.split(), randint(2, 6)))
    dotted = choice(("", "", " ")).join(letter + "." for letter in capitals(randint(1, 3)))
    return choice((dotted, f"{dotted} {rare_word('en').title()}", f"{capitals(4)} {dotted}"))


def with_odd_letter(word: str) -> str:
    """Put a rare or unknown letter in a word, in place of its plain form if that is there."""
    letter = choice(UNKNOWN_LETTERS if chance(0.3) else RARE_LETTERS + NAME_INITIALS * 4)
    if letter.isupper():
        return letter + word[1:]
    at = word.find(unicodedata.normalize("NFD", letter)[0])
    at = random.randrange(len(word)) if at < 0 else at
    return word[:at] + letter + word[at + 1 :]


def common_word(language: str) -> str:
    ranked = word_lists()[f"common/{language}"]
    return ranked[int(log_uniform(2, len(ranked))) - 2]


def rare_word(language: str) -> str:
    lists = word_lists()
    listed = lists.get(f"{choice(('rare', 'common'))}/{language}", lists[f"common/{language}"])
    word = choice(listed).removesuffix("'s")
    if chance(0.15):  # words of no language, so that a name is read as it is spelled
        other = choice(lists[f"common/{weighted(LANGUAGES)}"])
        word = word[: randint(1, 4)] + other[-randint(1, 5) :].lower()
    return word


def name(language: str) -> str:
    return choice(word_lists()[f"names/{language if chance(0.8) else choice(list(LANGUAGES))}"])


def label(language: str) -> str:
    words = [
        choice(LABELS) if language == "en" and chance(0.6) else common_word(language).title()
        for _ in range(choice((1, 1, 2, 2, 3)))
    ]
    return choice((" ", " ", " ", " ", " ", " ", "/", " of ")).join(words)


FIGURES: dict[Callable[[], str], float] = {
    amount: 34, date: 14, identifier: 16, numbering: 6, citation: 8, clause: 7, link: 12, sign: 6,
    science: 9, initials: 5, series: 8,
    lambda: choice(word_lists()["figures/notices"]): 32,
    lambda: str(randint(0, 10 ** randint(1, 3))): 10,
    lambda: capitals(randint(1, 5)): 7,
}  # fmt: skip


def figure() -> str:
    return weighted(FIGURES)()


def value(language: str) -> str:
    """Return something that a form or a table cell might hold."""
    if chance(0.55):
        return figure()
    return name(language) if chance(0.5) else " ".join(islice(prose(language), randint(1, 4)))


def goods(language: str) -> str:
    """Return an item as a till prints it: clipped words, sizes and codes."""
    words = [rare_word(language)[: randint(2, 10)] for _ in range(randint(1, 3))]
    extra = choice(
        (
            "",
            "",
            f"{randint(1, 999)}{choice(('g', 'ml', 'pcs', 'L', 'cm', 'x' + digits(2)))}",
            f"({capitals(1)})",
            digits(4),
        )
    )
    return " ".join([*words, extra]).title()


def prose(language: str) -> Iterator[str]:
    """Yield words without end, with figures among them."""
    figure_rate = choice((0, 0.02, 0.05, 0.15, 0.4))
    for word in (
        _running_text(language)
        if chance(0.55 if language == "en" else 0.35)
        else _drawn_text(language)
    ):
        if chance(0.004):
            word += "".join(random.choices(SUPERSCRIPTS, k=randint(1, 2)))
        if chance(0.001):
            word = "".join(random.choices(SUPERSCRIPTS, k=randint(1, 2))) + word
        if chance(0.004):
            yield from name(language).split()
        yield word + choice('""\'') if word[-1] in ".,;?!" and chance(0.04) else word
        if chance(figure_rate):
            yield from (figure() + choice(("", "", "", "", ",", ".", ";", ")", ":"))).split()


def foreign_prose(script: str, drawable: frozenset[str]) -> Iterator[str]:
    letters = "".join(c * (12 if c.islower() else 1) for c in script if c in drawable)
    while True:
        yield (
            digits(randint(1, 4))
            if chance(0.05)
            else "".join(random.choices(letters, k=randint(2, 9)))
        )


def _running_text(language: str) -> Iterator[str]:
    words = word_lists().get(f"prose/{weighted(ENGLISH_PROSE) if language == 'en' else language}")
    if words:
        start = randint(0, len(words) - 400)
        yield from words[start : start + 400]
    yield from _drawn_text(language)


def _drawn_text(language: str) -> Iterator[str]:
    rare_rate, capital = choice((0.05, 0.2, 0.6)), True
    while True:
        if chance(0.02):
            yield from name(language).split()
        word = rare_word(language) if chance(rare_rate) else common_word(language)
        for _ in range(6 * (language != "en" and chance(0.3))):  # accents need more practice
            word = common_word(language) if word.isascii() else word
        if chance(0.02):
            word = with_odd_letter(word)
        if language == "en" and chance(0.02):
            word = choice(FIRST_PERSON)
        if language in ELISIONS and word[0] in "aeiouéèh" and chance(0.35):
            word = choice(ELISIONS[language]) + word
        if capital or chance(0.5 if word[0] in RARE_LETTERS else 0.1):  # as names begin
            word = word[0].upper() + word[1:]
        if chance(0.025):
            word += choice("----/—") + common_word(language)
        if chance(0.012):  # an acronym, whose I looks like an l in many faces
            word = capitals(randint(1, 3)) + choice("IIO") + capitals(randint(0, 2))
        if chance(0.06):
            word = choice(WRAPPINGS if language == "en" or chance(0.5) else CONTINENTAL).format(
                word
            )
        mark = choice(",,,,,,....;:?!") if chance(0.14) else ""
        capital = mark in (".", "?", "!")
        yield from (word + mark).split()
