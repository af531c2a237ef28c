"""Fetches Debian and npm packages once, and unpacks them without installing anything."""

import subprocess
import tarfile
from pathlib import Path

DOWNLOADS = Path(__file__).parents[1] / "downloads"


def debian(name: str) -> Path:
    """Return the folder that holds a Debian package's files."""
    folder = DOWNLOADS / "debian" / name
    if not folder.exists():
        archive = _fetched(f"{name}_*.deb", ["apt-get", "download", name])
        folder.parent.mkdir(exist_ok=True)
        subprocess.run(["dpkg", "-x", archive, folder], check=True)
    return folder


def npm(name: str) -> Path:
    """Return the folder that holds an npm package's files."""
    stem = name.lstrip("@").replace("/", "-")
    folder = DOWNLOADS / "npm" / stem
    if not folder.exists():
        archive = _fetched(f"{stem}-[0-9]*.*.*.tgz", ["npm", "pack", "--silent", name])
        with tarfile.open(archive) as files:
            files.extractall(folder, filter="data")
    return folder / "package"


def _fetched(pattern: str, command: list[str]) -> Path:
    DOWNLOADS.mkdir(exist_ok=True)
    if not any(DOWNLOADS.glob(pattern)):
        subprocess.run(command, cwd=DOWNLOADS, check=True)
    return min(DOWNLOADS.glob(pattern))
