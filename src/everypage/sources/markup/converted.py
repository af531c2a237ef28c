"""Has LibreOffice, where it is installed, turn older and other office formats into today's."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from everypage.model.errors import InputError

USUAL_PLACES = (
    r"C:\Program Files\LibreOffice\program",
    "/Applications/LibreOffice.app/Contents/MacOS",
)
SECONDS = 100  # under a page's default time, so that it is we who end it
# No macro runs, and nothing that the file links to is loaded.
SETTINGS = {
    ("Common/Security/Scripting", "DisableMacrosExecution"): "true",
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks"): "true",
    ("Writer/Content/Update", "Link"): "0",
    ("Calc/Content/Update", "Link"): "1",
}


def libre_office() -> str | None:
    return shutil.which("soffice") or shutil.which("soffice", path=os.pathsep.join(USUAL_PLACES))


def converted(data: bytes, own: str, wanted: str) -> bytes:
    """`own` and `wanted` are extensions, such as `doc` and `docx`."""
    if not (program := libre_office()):
        raise InputError(
            f"reading a .{own} file needs LibreOffice; install it, "
            f"or save the file as .{wanted} or PDF"
        )
    with tempfile.TemporaryDirectory(prefix="everypage-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_registry())
        (folder / f"file.{own}").write_bytes(data)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        _run(
            [program, profile, "--headless", "--norestore", "--convert-to", wanted, f"file.{own}"],
            folder,
        )
        if not (result := folder / f"file.{wanted}").exists():
            raise InputError(
                f"LibreOffice cannot open this .{own} file, which may be damaged or have a "
                f"password; save it as .{wanted} or PDF"
            )
        return result.read_bytes()


def _run(command: list[str], folder: Path) -> None:
    quiet = subprocess.DEVNULL
    settings = os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(
        command, cwd=folder, env=settings, stdin=quiet, stdout=quiet, stderr=quiet
    ) as process:
        try:
            process.wait(SECONDS)
        except subprocess.TimeoutExpired:
            process.terminate()
            raise InputError(
                f"LibreOffice did not open it within {SECONDS} s; save it as PDF"
            ) from None


def _registry() -> str:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}">'
        f'<prop oor:name="{name}"><value>{value}</value></prop></item>'
        for (path, name), value in SETTINGS.items()
    )
    return f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
