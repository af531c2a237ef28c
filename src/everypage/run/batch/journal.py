"""What a batch has done: a journal that grows file by file, and the manifest made from it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from everypage.disk.ledger import Ledger, json_lines, rewrite_lines
from everypage.disk.writing import append
from everypage.model.serialise import SCHEMA
from everypage.run.batch.folder import Entry

MANIFEST, JOURNAL = "manifest.json", ".everypage-journal"
PASSING_TROUBLES = {"crashed", "timeout", "time-limit", "memory-limit"}  # worth another try
Result = dict[str, Any]


class Journal:
    """A line has a file's stamp and result, its last `good` result, and those `kept` beside it."""

    def __init__(self, output: Path, recipe: str) -> None:
        """`recipe` stands for all that shapes the output besides the file itself."""
        self._output, self._recipe, self._path = output, recipe, output / JOURNAL
        self._lines = {line["result"]["path"]: line for line in json_lines(self._path)}
        self._fresh: set[str] = set()
        self.has_been_watched = any(line.get("watched") for line in self._lines.values())
        self.ledger = Ledger(output, self._unedited_outputs())
        self.manifest = self.ledger.latest_like(MANIFEST)
        rewrite_lines(self._path, self._lines.values())

    def _unedited_outputs(self) -> Iterator[str]:
        """A journal is written after its outputs, so one that is newer has been edited."""
        for line in self._lines.values():
            with suppress(OSError, KeyError):
                name = line["result"]["output"]
                if (self._output / name).stat().st_mtime_ns <= self._path.stat().st_mtime_ns:
                    yield name
        with suppress(OSError, ValueError, TypeError):
            if self._lines and list(json.loads((self._output / MANIFEST).read_bytes())) == [
                "schema",
                "files",
            ]:
                yield MANIFEST

    def is_done(self, entry: Entry) -> bool:
        line = self._lines.get(entry.name)
        if not line or (tuple(line["stamp"]), line["recipe"]) != (entry.stamp, self._recipe):
            return False
        result = line["result"]
        if entry.name in self._fresh:
            return True
        return (
            "output" in result
            and PASSING_TROUBLES.isdisjoint(result["reasons"])
            and (self._output / result["output"]).exists()
        )

    def last_good(self, name: str) -> Result | None:
        line = self._lines.get(name)
        good: Result | None = line and (
            line["result"] if "output" in line["result"] else line.get("good")
        )
        return good

    def add(self, entry: Entry, result: Result, keeping: bool) -> None:
        """With `keeping`, an earlier document of the same name stays in the manifest."""
        good = self.last_good(entry.name)
        kept = self._lines.get(entry.name, {}).get("kept", [])
        line = {"stamp": entry.stamp, "recipe": self._recipe, "result": result, "kept": kept}
        if good and "output" not in result:
            line["good"], result["earlier_output"] = good, good["output"]
        elif good and keeping and good["sha256"] != result["sha256"]:
            line["kept"] = [*kept, good]
        self._lines[entry.name] = line | {"watched": keeping}
        self._fresh.add(entry.name)
        append(self._path, json.dumps(self._lines[entry.name]) + "\n")

    def write_manifest(self, entries: list[Entry] | None) -> list[Result]:
        """List these files or, for a drop folder that people empty, all that were ever seen."""
        waiting = {e.name for e in entries or () if not (e.name in self._fresh or self.is_done(e))}
        results = []
        for name in sorted(self._lines if entries is None else (entry.name for entry in entries)):
            line = self._lines.get(name, {})
            latest = {"path": name, "status": "waiting"} if name in waiting else line["result"]
            results += [*line.get("kept", ()), latest]
        text = json.dumps({"schema": SCHEMA, "files": results}, indent=1) + "\n"
        self.manifest = self.ledger.write(MANIFEST, [text.encode()], self.manifest)
        return results
