"""A running server, and documents with doubts put straight into its store."""

import os
import re
import subprocess
from contextlib import closing
from itertools import count

import httpx
from conftest import COMMAND
from pages import pdf

import everypage
from everypage.model.geometry import around
from everypage.model.records import Finding
from everypage.profiles.profile import load_profile
from everypage.review.intake import take_in
from everypage.review.store import Store
from everypage.run.inputs import snapshot
from everypage.run.original import PooledOriginal
from everypage.run.pool import LocalPool

TOKEN = "a-token-for-the-tests"
LINES = [
    "Rent for the field office is capped at $48,250 each year.",
    "Travel is capped at $3,192 for each member.",
    "Reports are due in April of every year.",
]
DOUBTS = {"$48,250": "$48,260", "$3,192": "$3,792", "April": "Aprll"}  # as printed, and as misread
_numbers = count()


class Server:
    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self):
        self._process = subprocess.Popen(
            [*COMMAND, "serve", "--port", str(self.port), "--store", self.folder],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"EVERYPAGE_TOKEN": TOKEN},
        )
        lines = (re.search(r"(http://\S+:(\d+))/#token=\S+", line) for line in self._process.stderr)
        self.link, self.address, self.port = next(filter(None, lines)).group(0, 1, 2)
        headers = {"Authorization": f"Bearer {TOKEN}"}
        self.api = httpx.Client(
            base_url=self.address, headers=headers, timeout=120, trust_env=False
        )

    def stop(self, is_killed=False):
        self.api.close()
        with self._process as process:
            process.kill() if is_killed else process.terminate()
            assert "Traceback" not in process.stderr.read()

    def close(self):
        self.stop()

    def add(self, data, name="a.pdf", **headers):
        job = self.api.post(
            "/api/jobs", params={"name": name, "wait": True}, content=data, headers=headers
        )
        return job.json()["document"]

    def held(self, pages=1, doubts=DOUBTS, name="held.pdf"):
        return held(Store(self.folder), unique(*[LINES] * pages), doubts, name)

    def page(self, document, number=1):
        return self.api.get(f"/api/documents/{document}/pages/{number}").json()

    def decide(self, document, action, number=1, **detail):
        decision = {"action": action, "reviewer": "Bo"} | detail
        return self.api.post(f"/api/documents/{document}/pages/{number}", json=decision)

    def correct(self, document, before, after):
        word = next(each for each in self.page(document)["words"] if each["text"] == before)
        box = [word[edge] for edge in ("x0", "top", "x1", "bottom")]
        return self.decide(document, "correct", box=box, before=before, after=after)

    def decisions(self, document):
        events = self.api.get(f"/api/documents/{document}/audit").json()["events"]
        return [
            (e["reviewer"], e["action"], e["detail"].get("after")) for e in events if e["reviewer"]
        ]


def unique(*pages):
    """A file that no other test has added to a shared store."""
    return pdf(*pages) + f"%{next(_numbers)}\n".encode()


def held(store, data, doubts, name="held.pdf"):
    """Store a typed file as if these words had been misread: quicker and surer than OCR."""
    document = everypage.read(data)
    document.path = name
    for page in document.pages:
        for at, word in enumerate(page.words):
            if word.text in doubts:
                page.words[at] = word._replace(
                    text=doubts[word.text], confidence=40.0, source="ocr"
                )
                page.findings.append(
                    Finding("doubtful-value", "It may be misread.", around([word]))
                )
                page.status = "review"
    with snapshot(data, None) as source, closing(LocalPool(1)) as pool:
        take_in(
            store, document, source, None, load_profile("default"), PooledOriginal(pool, source)
        )
    with store.reading() as db:
        return db.document_id(document.sha256)


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
