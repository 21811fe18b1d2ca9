#!/usr/bin/env python3
"""Unpacks the built archive where there is no Rust, grades with it, and checks what it holds."""

import argparse
import hashlib
import shutil
from pathlib import Path

from crate import ARCHIVE_EXTENSION, NAME, PACKAGE, PROGRAM, RELEASE_URL, REPOSITORY, VERSION
from newcomer import expect, install_as_a_pipeline, newcomer, stopwatch

CONTENTS = {
    "LICENSE": "MIT",
    "man/grader.1": ".TH",
    "man/grader-run.1": ".TH",
    "completions/grader.bash": "complete",
    "completions/_grader": "#compdef",
    "completions/grader.fish": "complete",
    "completions/_grader.ps1": "Register-ArgumentCompleter",
}


def binstall(key: str, target: str) -> str:
    """What cargo binstall makes of one of the crate's templates."""
    settings = PACKAGE["metadata"]["binstall"]
    text: str = (settings | settings["overrides"].get(target, {}))[key]
    values = {"repo": "", "name": NAME, "version": VERSION, "target": target, "bin": "grader"}
    values["binary-ext"] = Path(PROGRAM).suffix
    for name, value in values.items():
        text = text.replace(f"{{ {name} }}", value)
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=REPOSITORY / "dist", help="default: dist")
    folder: Path = parser.parse_args().folder.resolve()
    archives = list(folder.glob(f"{NAME}-*{ARCHIVE_EXTENSION}"))
    expect(len(archives) == 1, f"the folder should hold one archive, not {len(archives)}")
    archive = archives[0]
    top = archive.name.removesuffix(ARCHIVE_EXTENSION)
    target = top.removeprefix(f"{NAME}-")
    checksum = f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n".encode()
    expect((folder / f"{archive.name}.sha256").read_bytes() == checksum, "the checksum is wrong")

    with newcomer() as user:
        with stopwatch("archive"):
            shutil.unpack_archive(archive, user.home)
            (user.home / binstall("bin-dir", target)).rename(user.bin / PROGRAM)
            user.grade()
        for name, word in CONTENTS.items():
            expect(word in (user.home / top / name).read_text("utf-8"), f"{name} lacks {word}")
        user.run("grader", "init", "--ci", "github")
        pipeline = (user.home / ".github/workflows/grade.yml").read_text("utf-8")
        source = f'"{RELEASE_URL}"' if RELEASE_URL else "${{ vars.GRADER_GIT_URL }}"
        expect(f"GRADER_INSTALL_FROM: {source}" in pipeline, f"the pipeline does not install from {source}")

    address = binstall("pkg-url", target)
    expect(address == f"/releases/download/v{VERSION}/{archive.name}", f"cargo binstall would fetch {address}")
    install_as_a_pipeline("release", folder.as_uri())


if __name__ == "__main__":
    main()
