import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

COMMAND = [sys.executable, "-m", "everypage"]
pytest.register_assert_rewrite("browsing")

WINDOWS = sys.platform == "win32"
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
if not WINDOWS:
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # and so does one under nohup


def posix_only(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def needs(program):
    """On Linux a missing program is a failure, since scripts/test installs them all."""
    return pytest.mark.skipif(WINDOWS and not shutil.which(program), reason=f"needs {program}")


def wait_for(condition, run):
    for _ in range(6000):
        if condition():
            return
        assert run.poll() is None
        time.sleep(0.02)
    pytest.fail("it never happened")


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("EVERYPAGE_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def put(tmp_path):
    def write(name, data):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return write


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, input=None, env=None):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=input,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | (env or {}),
            timeout=300,
        )
        done.text, done.errors = (
            done.stdout.decode(errors="replace"),
            done.stderr.decode(errors="replace"),
        )
        assert "Traceback" not in done.errors
        return done

    return run


@pytest.fixture
def fake_tesseract(put, monkeypatch):
    """Installs a Tesseract that misbehaves on landscape pages and reads one word on the others."""

    def install(misbehaviour):
        script = put(
            "fake/tesseract",
            f"""#!{sys.executable}
import os, signal, sys, time
if sys.argv[1].startswith("--"):
    sys.exit(print("tesseract 0.0\\neng"))
width, height = map(int, sys.stdin.buffer.read().split(maxsplit=3)[1:3])
if abs(width / height - 22 / 17) < 0.02:
    {misbehaviour}
print("level\\n" + "\\t".join("5 1 1 1 1 1 200 230 80 30 96 fake".split()))
""",
        )
        script.chmod(0o755)
        if WINDOWS:
            script.rename(program := script.with_name("fake.py"))
            put("fake/tesseract.bat", f'@"{sys.executable}" "{program}" %*')
        monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")

    return install
