"""What a batch has done: a journal that grows file by file, and the manifest made from it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from everypage.disk.writing import written_whole
from everypage.model.errors import OutputError
from everypage.model.serialise import SCHEMA
from everypage.run.batch.folder import Entry

MANIFEST, JOURNAL = "manifest.json", ".everypage-journal"
PASSING_TROUBLES = {"crashed", "timeout", "time-limit", "memory-limit"}  # worth another try
Result = dict[str, Any]


class Journal:
    def __init__(self, output: Path, recipe: str) -> None:
        """`recipe` stands for all that shapes the output besides the file itself."""
        self._output, self._recipe, self._path = output, recipe, output / JOURNAL
        self._lines: dict[str, dict[str, Any]] = {}
        self._fresh: set[str] = set()
        for text in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError):  # a kill can cut the last line short
                line = json.loads(text)
                self._lines[line["result"]["path"]] = line
        with written_whole(self._path) as file:
            file.writelines(json.dumps(line).encode() + b"\n" for line in self._lines.values())

    def is_done(self, entry: Entry) -> bool:
        line = self._lines.get(entry.name)
        if not line or (tuple(line["stamp"]), line["recipe"]) != (entry.stamp, self._recipe):
            return False
        result = line["result"]
        if result["status"] == "skipped" or entry.name in self._fresh:
            return True
        return (
            result["status"] != "failed"
            and PASSING_TROUBLES.isdisjoint(result["reasons"])
            and (self._output / result["output"]).exists()
        )

    def add(self, entry: Entry, result: Result) -> None:
        self._lines[entry.name] = line = {
            "stamp": entry.stamp,
            "recipe": self._recipe,
            "result": result,
        }
        self._fresh.add(entry.name)
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(line) + "\n")
        except OSError as error:
            raise OutputError(f"cannot write {self._path}: {error.strerror}") from None

    def write_manifest(self, names: Iterable[str] | None) -> list[Result]:
        """List these files or, for a drop folder that people empty, all that were ever seen."""
        results = [
            self._lines[name]["result"] for name in sorted(self._lines if names is None else names)
        ]
        with written_whole(self._output / MANIFEST) as file:
            file.write(json.dumps({"schema": SCHEMA, "files": results}, indent=1).encode() + b"\n")
        return results
