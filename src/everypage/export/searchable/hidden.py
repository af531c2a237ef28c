"""Takes hidden text out of a page's drawing instructions, and leaves the rest as it is."""

from collections.abc import Iterator
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name, Object, Stream

from everypage.sources.pdf.structure import entry

INVISIBLE = 3  # the text rendering mode
SHOWING = ("Tj", "TJ", "'", '"')
OURS = Name("/EverypageText")
DEEPEST = 8


def draws_text(holder: Object, depth: int = 0) -> bool:
    forms = (form for _, form in _forms(holder)) if depth < DEEPEST else ()
    return bool(entry(holder, "/Resources", "/Font")) or any(
        draws_text(form, depth + 1) for form in forms
    )


def remove_hidden_text(pdf: pikepdf.Pdf, page: pikepdf.Page, everything: bool) -> None:
    """With `everything`, text that lies under a scan goes too."""
    if (drawing := _cleaned(pdf, page.obj, everything, 0)) is not None:
        page.obj.Contents = pdf.make_stream(drawing)


def own_resources(holder: Object, kind: str) -> Object:
    """Return a list of resources that other pages do not share."""
    resources = holder["/Resources"] = _copied(holder.get("/Resources"))
    resources[kind] = _copied(resources.get(kind))
    return holder["/Resources"][kind]


def _copied(entries: Object | None) -> Dictionary:
    return Dictionary(dict(entries.items()) if isinstance(entries, Dictionary) else {})


def _forms(holder: Object) -> Iterator[tuple[str, Stream]]:
    objects = entry(holder, "/Resources", "/XObject")
    for name, drawn in objects.items() if isinstance(objects, Dictionary) else ():
        if isinstance(drawn, Stream) and drawn.get("/Subtype") == Name.Form:
            yield name, drawn


def _cleaned(pdf: pikepdf.Pdf, holder: Object, everything: bool, depth: int) -> bytes | None:
    """Return a page's or form's instructions without its hidden text, or None if it has none."""
    steps = pikepdf.parse_content_stream(holder)
    kept = [
        step
        for step in _without_hidden(steps, everything)
        if not (str(step.operator) == "Do" and step.operands[0] == OURS)
    ]
    used = {str(step.operands[0]) for step in kept if str(step.operator) == "Do"}
    for name, form in list(_forms(holder)) if depth < DEEPEST else ():
        if name in used:
            copy = pdf.make_stream(
                form.read_bytes(),
                {k: v for k, v in form.items() if k not in ("/Length", "/Filter", "/DecodeParms")},
            )
            if (drawing := _cleaned(pdf, copy, everything, depth + 1)) is not None:
                copy.write(drawing)
            own_resources(holder, "/XObject")[name] = copy  # other pages may show the original
    return pikepdf.unparse_content_stream(kept) if len(kept) < len(steps) else None


def _without_hidden(steps: list[Any], everything: bool) -> Iterator[Any]:
    """Drop what a text object shows only if all is hidden, since showing moves the pen."""
    modes, text, seen = [0], list[Any](), False
    for step in steps:
        operator = str(step.operator)
        if operator == "q":
            modes.append(modes[-1])
        elif operator == "Q" and len(modes) > 1:
            modes.pop()
        elif operator == "Tr" and step.operands:
            modes[-1] = step.operands[0]
        seen |= (
            operator in SHOWING
            and modes[-1] != INVISIBLE
            and not (everything and modes[-1] < INVISIBLE)
        )
        if operator == "BT" or text:
            text.append(step)
        else:
            yield step
        if operator == "ET":
            yield from (each for each in text if seen or str(each.operator) not in SHOWING)
            text, seen = [], False
    yield from text
