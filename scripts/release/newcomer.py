"""A new user's machine, with Python and no Rust, on which the built files are tried."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from crate import IS_WINDOWS, REPOSITORY, VERSION

SECONDS_ALLOWED = 10


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        sys.exit(f"failed: {otherwise}")


class Newcomer:
    """PATH holds only a new virtual environment and ~/.local/bin."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.bin = home / ".local/bin"
        self.bin.mkdir(parents=True)
        subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
        scripts = home / "venv" / ("Scripts" if IS_WINDOWS else "bin")
        self.environment = {"HOME": str(home), "PATH": f"{scripts}{os.pathsep}{self.bin}"}
        if IS_WINDOWS:
            self.environment |= {name: os.environ[name] for name in ("SYSTEMROOT", "PATHEXT", "TEMP", "TMP")}
            self.environment |= dict.fromkeys(("USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home))

    def run(self, *command: str | Path, code: int = 0) -> str:
        # Windows would look on this script's own PATH.
        program = shutil.which(command[0], path=self.environment["PATH"]) or command[0]
        done = subprocess.run(
            [program, *command[1:]],
            cwd=self.home,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        expect(done.returncode == code, f"{command} exited with {done.returncode}\n{done.stdout}{done.stderr}")
        return done.stdout

    def grade(self) -> None:
        """Grades a right and a wrong Python solution."""
        (self.home / "tests").mkdir()
        (self.home / "tests/1.in").write_text("1 2\n")
        (self.home / "tests/1.out").write_text("3\n")
        for source, verdict, code in ("print(sum(map(int, input().split())))", "AC", 0), ("print(4)", "WA", 1):
            (self.home / "sum.py").write_text(source)
            report = json.loads(self.run("grader", "test", "sum.py", "tests", "--json", code=code))
            found = report["problems"][0]["solutions"][0]["verdict"]
            expect(found == verdict, f"{source} is {found}")


@contextmanager
def newcomer() -> Iterator[Newcomer]:
    with TemporaryDirectory() as home:
        yield Newcomer(Path(home).resolve())


@contextmanager
def stopwatch(what: str) -> Iterator[None]:
    start = time.monotonic()
    yield
    seconds = time.monotonic() - start
    print(f"{what}: installed and graded in {seconds:.1f} s")
    expect(seconds < SECONDS_ALLOWED, f"that should take under {SECONDS_ALLOWED} s")


def install_as_a_pipeline(kind: str, source: str) -> None:
    """Runs the install step of a generated pipeline, which ends by asking the grader for its version."""
    if IS_WINDOWS:
        print("the generated pipelines are for Linux and macOS, so their install step is not tried")
        return
    parts = (REPOSITORY / f"grader/templates/ci/install/{part}.sh" for part in (kind, "place", "version"))
    script = "".join(part.read_text() for part in parts)
    with TemporaryDirectory() as tools:
        variables = [f"GRADER_INSTALL_FROM={source}", f"GRADER_VERSION={VERSION}", f"GRADER_TOOLS={tools}"]
        subprocess.run(["env", *variables, f"TMPDIR={tools}", "sh", "-euc", script], check=True)
