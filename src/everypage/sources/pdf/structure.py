"""What PDFium does not tell: units, layers, signatures and attachments."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Stream

from everypage.model.pixels import Floats


def entry(holder: Object | None, *keys: str) -> Object | None:
    """Follow dictionary keys, giving None where a file has something else in the way."""
    for key in keys:
        holder = holder.get(key) if isinstance(holder, Dictionary | Stream) else None
    return holder


def listed(thing: Object | None) -> list[Object]:
    return list(thing) if isinstance(thing, Array) else [] if thing is None else [thing]


def user_unit(page: Object) -> float:
    """Return the points in one of the page's units. PDFium takes it to be 1."""
    unit = page.get("/UserUnit")
    return float(unit) if isinstance(unit, int | Decimal) and 0 < unit <= 75_000 else 1.0


def view_of(visible: Sequence[float], rotation: int, unit: float) -> Floats:
    """Return the matrix from a page's own coordinates to points on it as shown."""
    left, bottom, right, top = visible
    by_rotation = {
        0: [[1, 0, -left], [0, -1, top]],
        90: [[0, 1, -bottom], [1, 0, -left]],
        180: [[-1, 0, right], [0, 1, -bottom]],
        270: [[0, -1, top], [-1, 0, right]],
    }
    return np.asarray(np.multiply(by_rotation[rotation // 90 % 4 * 90], unit), float)


def view_matrix(page: pikepdf.Page) -> Floats:
    media, crop = (
        np.sort(np.array([float(edge) for edge in box]).reshape(2, 2), axis=0)
        for box in (page.mediabox, page.cropbox)
    )
    visible = [*np.maximum(media[0], crop[0]), *np.minimum(media[1], crop[1])]
    return view_of(visible, int(page.obj.get("/Rotate", 0)), user_unit(page.obj))


def is_signed(pdf: pikepdf.Pdf) -> bool:
    return "/Perms" in pdf.Root or any(
        entry(thing, "/ByteRange") or entry(thing, "/V", "/ByteRange") for thing in pdf.objects
    )


def embedded_files(pdf: pikepdf.Pdf) -> list[tuple[str, Stream]]:
    """Return the name and data of each attachment, of the document or of a page."""
    specifications: list[Object | None] = [attached.obj for attached in pdf.attachments.values()]
    for page in pdf.pages:
        specifications += [entry(note, "/FS") for note in listed(page.obj.get("/Annots"))]
    found = {}
    for each in specifications:
        if isinstance(data := entry(each, "/EF", "/F") or entry(each, "/EF", "/UF"), Stream):
            found[data.objgen] = (str(entry(each, "/UF") or entry(each, "/F") or "unnamed"), data)
    return list(found.values())


def names_layers(page: Object) -> bool:
    named = entry(page, "/Resources", "/Properties")
    kinds = (
        (entry(each, "/Type") for _, each in named.items()) if isinstance(named, Dictionary) else ()
    )
    return any(kind in (Name.OCG, Name.OCMD) for kind in kinds)


def is_switched_off(pdf: pikepdf.Pdf, layer: Object | None) -> bool:
    """Say whether a layer, or a rule over several, is hidden when the file is opened."""
    if not isinstance(layer, Dictionary):
        return False
    if layer.get("/Type") == Name.OCMD:
        off = [is_switched_off(pdf, each) for each in listed(layer.get("/OCGs"))]
        policies = {"/AllOn": any(off), "/AnyOff": not any(off), "/AllOff": not all(off)}
        return bool(off) and policies.get(str(layer.get("/P")), all(off))
    settings = entry(pdf.Root, "/OCProperties", "/D")
    if entry(settings, "/BaseState") == Name.OFF:
        return all(each.objgen != layer.objgen for each in listed(entry(settings, "/ON")))
    return any(each.objgen == layer.objgen for each in listed(entry(settings, "/OFF")))
