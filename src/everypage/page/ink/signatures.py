"""A scrawl is a signature only where one belongs. Elsewhere it may be a note, and must be read."""

import re
from itertools import compress

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import edges_of, gathered, shares_in
from everypage.model.records import Word
from everypage.page.ink.spots import Spot
from everypage.page.ink.view import View

CUE = re.compile(
    r"(?i)^sign(ed|at\w+|ing)?\W*$|sincere|regards|truly|faithful|respectful|yours|^by\W*$|^name|approved|witness"
    r"|attest|unterschrift|grü(ß|ss)|firma|assinatura|handtekening|atentamente|cordial"
)
CUE_EMS = (15.0, 5.0)  # across and down, within which such a word stands
NAME_EMS = 2.5  # under it, where the signer's name is typed
NAME_SHARE = 0.7  # of the words there, in capitals
SHORTEST_EMS = 3.0  # less is a tick or a slip of the pen


def with_stray_scrawls_as_writing(
    view: View, spots: list[Spot], words: list[Word], em: float
) -> list[Spot]:
    scrawls = [spot for spot in spots if spot.kind == "signature"]
    if not scrawls:
        return spots
    cues = edges_of(word for word in words if CUE.search(word.text))
    edges, is_name = (
        edges_of(words),
        np.array([not word.text[0].islower() for word in words], np.bool_),
    )
    across, down = (ems * em for ems in CUE_EMS)
    stray: set[Box] = set()
    for box in gathered(edges_of(spot.box for spot in scrawls), em):
        parts = list(compress(scrawls, shares_in(box, edges_of(s.box for s in scrawls)) > 0))
        is_cued = shares_in(
            Box(box.x0 - across, box.top - down, box.x1 + across, box.bottom + down), cues
        )
        below = Box(box.x0, box.bottom - em, box.x1, box.bottom + NAME_EMS * em)
        under = is_name[shares_in(below, edges) > 0.5]
        is_named = len(under) > 1 and under.mean() > NAME_SHARE
        is_long = max(box.x1 - box.x0, box.bottom - box.top) > SHORTEST_EMS * em
        if is_long and not (is_cued.any() or is_named or _is_on_a_line(view, parts)):
            stray.update(spot.box for spot in parts)
    return [
        spot._replace(kind="writing", chance=1.0) if spot.box in stray else spot for spot in spots
    ]


def _is_on_a_line(view: View, parts: list[Spot]) -> bool:
    boxes = np.array([spot.patch.box for spot in parts])
    (x0, top), (x1, bottom) = boxes[:, :2].min(0), boxes[:, 2:].max(0)
    return bool(view.lines[top : bottom + round(view.em), x0:x1].any(0).mean() > 0.7)
