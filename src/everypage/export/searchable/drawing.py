"""Finds the stretches of text in a page's instructions, and can label or silence each.

A stretch is one instruction that shows text, or all those that one tag gives a meaning together.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import pikepdf
from pikepdf import ContentStreamInstruction, Dictionary, Name, Object, Operator, Stream

from everypage.export.searchable.fonts import silent_copy
from everypage.sources.pdf.structure import entry, is_switched_off

SHOWING = ("Tj", "TJ", "'", '"')
INVISIBLE = 3  # the text rendering mode
LABEL = "Everypage"
DEEPEST = 8  # forms within forms


@dataclass(eq=False)
class Stretch:
    number: int
    opening: int | None = None  # the place of its tag among the instructions
    tag: tuple[Name, int] | None = None  # its role and number in the document's structure
    is_hidden: bool = True


@dataclass
class Shown:
    stretch: Stretch
    font: list[Any] | None  # the operands that chose it


@dataclass
class Drawing:
    """A page's or a form's instructions. Text on a layer that is off belongs to no stretch."""

    holder: Object
    resources: Object | None
    steps: list[Any]
    shown: dict[int, Shown] = field(default_factory=dict)  # by place among the instructions
    forms: dict[int, Drawing] = field(default_factory=dict)


def parsed(pdf: pikepdf.Pdf, page: Object) -> tuple[Drawing, list[Stretch]]:
    stretches: list[Stretch] = []
    return _parsed(pdf, page, page.get("/Resources"), stretches, 0), stretches


def _parsed(
    pdf: pikepdf.Pdf, holder: Object, resources: Object | None, stretches: list[Stretch], depth: int
) -> Drawing:
    drawing = Drawing(holder, resources, list(pikepdf.parse_content_stream(holder)))
    states: list[dict[str, Any]] = [{"Tf": None, "Tr": [0]}]
    tags: list[Stretch | bool] = []  # True for a layer that is off

    def new_stretch() -> Stretch:
        stretches.append(Stretch(len(stretches)))
        return stretches[-1]

    for at, step in enumerate(drawing.steps):
        operator, operands = str(step.operator), list(step.operands)
        tagged = [tag for tag in tags if isinstance(tag, Stretch)]
        if operator == "q":
            states.append(dict(states[-1]))
        elif operator == "Q" and len(states) > 1:
            states.pop()
        elif operator in ("Tf", "Tr") and operands:
            states[-1][operator] = operands
        elif operator in ("BDC", "BMC") and operands:
            facts = operands[-1]
            facts = (
                entry(resources, "/Properties", str(facts)) if isinstance(facts, Name) else facts
            )
            number = entry(facts, "/MCID") if not depth else None
            if number is None and entry(facts, "/ActualText") is None:
                tags.append(operands[0] == Name.OC and is_switched_off(pdf, facts))
            else:
                tags.append(stretch := new_stretch())
                stretch.opening = at
                stretch.tag = None if number is None else (operands[0], int(number))
        elif operator == "EMC" and tags:
            tags.pop()
        elif True in tags:
            continue
        elif operator in SHOWING:
            own = tagged[0] if tagged else new_stretch()
            own.is_hidden &= states[-1]["Tr"][0] == INVISIBLE
            drawing.shown[at] = Shown(own, states[-1]["Tf"])
        elif operator == "Do" and operands:
            for stretch in tagged:
                stretch.tag = None  # it must stay with its picture
            form = entry(resources, "/XObject", str(operands[0]))
            if _is_form(form) and depth < DEEPEST and not is_switched_off(pdf, entry(form, "/OC")):
                assert form is not None
                inner = form.get("/Resources", resources)
                drawing.forms[at] = _parsed(pdf, form, inner, stretches, depth + 1)
    return drawing


def _is_form(drawn: Object | None) -> bool:
    return isinstance(drawn, Stream) and drawn.get("/Subtype") == Name.Form


def label(pdf: pikepdf.Pdf, drawing: Drawing) -> None:
    """Put each stretch's number on its text, where PDFium will report it."""
    _rewrite(pdf, drawing, None)


def silence(pdf: pikepdf.Pdf, drawing: Drawing, stretches: Collection[Stretch]) -> None:
    """Make stretches read as spaces. They look as before, and give up their tags."""
    _rewrite(pdf, drawing, stretches)


def _rewrite(
    pdf: pikepdf.Pdf, drawing: Drawing, silenced: Collection[Stretch] | None
) -> Object | None:
    """Return the changed page, or a changed copy of a form, since other pages may draw it too."""
    chosen = {
        at: shown
        for at, shown in drawing.shown.items()
        if silenced is None or shown.stretch in silenced
    }
    forms = {at: _rewrite(pdf, form, silenced) for at, form in drawing.forms.items()}
    if not chosen and not any(form is not None for form in forms.values()):
        return None
    is_page = not isinstance(drawing.holder, Stream)
    holder = drawing.holder if is_page else _copy_of_form(pdf, drawing)
    steps = [[step] for step in drawing.steps]
    for at, form in forms.items():
        if form is not None:
            steps[at] = [_step("Do", added(holder, "/XObject", form))]
    fonts = {} if silenced is None else _silent_fonts(pdf, drawing, holder, chosen)
    for at, shown in chosen.items():
        if silenced is None:
            opening = _step("BMC", Name(f"/{LABEL}{shown.stretch.number}"))
        else:
            opening = _step("BDC", Name.Span, Dictionary(ActualText=" "))
            if shown.stretch.opening is not None:
                steps[shown.stretch.opening] = [_step("BMC", Name.Artifact)]
        if shown.font and (font := fonts.get(str(shown.font[0]))):
            steps[at] = [_step("Tf", font, *shown.font[1:]), *steps[at], _step("Tf", *shown.font)]
        steps[at] = [opening, *steps[at], _step("EMC")]
    code = pikepdf.unparse_content_stream([step for some in steps for step in some])
    if is_page:
        holder.Contents = pdf.make_stream(code)
    else:
        holder.write(code)
    return holder


def _silent_fonts(
    pdf: pikepdf.Pdf, drawing: Drawing, holder: Object, chosen: dict[int, Shown]
) -> dict[str, Name]:
    texts: dict[str, list[bytes]] = {}
    for at, shown in chosen.items():
        if shown.font:
            texts.setdefault(str(shown.font[0]), []).extend(_strings(drawing.steps[at].operands))
    is_hidden = all(shown.stretch.is_hidden for shown in chosen.values())
    copies = {
        name: silent_copy(pdf, entry(drawing.resources, "/Font", name), shown, is_hidden)
        for name, shown in texts.items()
    }
    return {name: added(holder, "/Font", font) for name, font in copies.items() if font is not None}


def _strings(operands: Any) -> Iterator[bytes]:
    for each in operands:
        if isinstance(each, pikepdf.Array):
            yield from _strings(each)
        elif isinstance(each, pikepdf.String):
            yield bytes(each)


def _copy_of_form(pdf: pikepdf.Pdf, form: Drawing) -> Object:
    packing = ("/Length", "/Filter", "/DecodeParms")
    copy = pdf.make_stream(b"", {k: v for k, v in form.holder.items() if k not in packing})
    copy.Resources = _copied(form.resources)
    return copy


def added(holder: Object, kind: str, resource: Object) -> Name:
    """Add to a list of resources that other pages do not share, and return the new name."""
    resources = holder["/Resources"] = _copied(holder.get("/Resources"))
    names = resources[kind] = _copied(resources.get(kind))
    name = next(each for n in range(len(names) + 1) if (each := Name(f"/{LABEL}{n}")) not in names)
    holder["/Resources"][kind][name] = resource
    return name


def _copied(entries: Object | None) -> Dictionary:
    return Dictionary(dict(entries.items()) if isinstance(entries, Dictionary) else {})


def _step(operator: str, *operands: Any) -> ContentStreamInstruction:
    return ContentStreamInstruction(list(operands), Operator(operator))
