"""Times the review app's queue and its corrections: `python -m benchmarks.review [DOCUMENTS]`."""

import hashlib
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import httpx

import everypage
from benchmarks.measure import table_head, table_row, timed
from benchmarks.serving import served
from everypage.profiles.profile import load_profile
from everypage.review.intake import add_document
from everypage.review.store import Store

EXAMPLE = Path(__file__).parents[1] / "examples/blotted.pdf"  # three pages, of which one is held
REPEATS = 21  # for a median
CORRECTIONS = (60, 600)
REQUESTS = {
    "The queue": "queue",
    "Its last screen": "queue?start={last}",
    "A search for one name": "queue?search=file-77.pdf",
    "A search for a word in every document": "queue?search=the",
    "Doubtful figures": "figures",
}


def fill(store: Store, count: int) -> None:
    """Store one reading under many names, since reading is not what is timed."""
    document, profile = everypage.read(EXAMPLE), load_profile("default")
    with store.writing() as db:
        for number in range(count):
            name = f"file-{number}.pdf"
            copy = replace(document, path=name, sha256=hashlib.sha256(name.encode()).hexdigest())
            add_document(db, copy, profile, is_locked=False)


def correction_seconds(api: httpx.Client, count: int) -> list[float]:
    path, seconds = "/api/documents/1/pages/3", []
    words = api.get(path).json()["words"]
    for number in range(count):
        word = words[number % len(words)]
        box = [word[edge] for edge in ("x0", "top", "x1", "bottom")]
        decision = {"action": "correct", "reviewer": "Ada", "box": box, "before": word["text"]}
        word["text"] = f"word{number}"
        seconds.append(timed(partial(ask, api, "POST", path, decision | {"after": word["text"]})))
    return seconds


def ask(api: httpx.Client, method: str, path: str, body: object = None) -> None:
    api.request(method, path, json=body).raise_for_status()


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        fill(Store(Path(folder)), count)
        table_head(f"With {count:,} documents", "Milliseconds")
        with served(Path(folder)) as api:
            for name, path in REQUESTS.items():
                request = partial(ask, api, "GET", f"/api/{path.format(last=count - 1)}")
                table_row(name, round(1000 * median(timed(request) for _ in range(REPEATS))))
            seconds = correction_seconds(api, max(CORRECTIONS))
            for number in CORRECTIONS:
                near = median(seconds[number - REPEATS : number])
                table_row(f"The {number}th correction on a page", round(1000 * near))
            table_row(
                "Removing one", round(1000 * timed(partial(ask, api, "DELETE", "/api/documents/2")))
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
