#!/usr/bin/env python3
"""Builds the wheel, the archive and their checksums for this machine's platform. See CONTRIBUTING.md."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from crate import ARCHIVE_EXTENSION, IS_WINDOWS, NAME, PACKAGE, PROGRAM, RELEASE_URL, REPOSITORY, VERSION

COMPLETIONS = {"bash": "grader.bash", "zsh": "_grader", "fish": "grader.fish", "powershell": "_grader.ps1"}


def check_address() -> None:
    repository, _, tag = RELEASE_URL.partition("/releases/download/")
    if tag != f"v{VERSION}":
        sys.exit(f"the crate's version is {VERSION}, so {RELEASE_URL} must end in /releases/download/v{VERSION}")
    if repository.startswith("https://") and PACKAGE.get("repository") != repository:
        print(f"warning: cargo binstall will not find this release: the crate's `repository` is not {repository}")


def build_wheel(target: str, folder: Path) -> Path:
    command = ["maturin", "build", "--release", "--target", target, "--out", str(folder)]
    if "linux" in target:
        # Zig links against an old glibc. A static musl would run anywhere, but has a slower allocator.
        command += ["--zig", "--compatibility", "manylinux_2_28"]
    # Measuring a run needs a call that macOS 10.12, Rust's default on Intel, lacks.
    environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "11.0"}
    if IS_WINDOWS:
        # Or it would need the Visual C++ runtime to be installed.
        environment["RUSTFLAGS"] = "-C target-feature=+crt-static"
    if not RELEASE_URL:
        environment.pop("GRADER_RELEASE_URL", None)
    subprocess.run(command, cwd=REPOSITORY, env=environment, check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def build_archive(target: str, wheel: Path, folder: Path) -> Path:
    """Packs the wheel's own binary."""
    top = folder / f"{NAME}-{target}"
    (top / "completions").mkdir(parents=True)
    grader = top / PROGRAM
    with zipfile.ZipFile(wheel) as files:
        (member,) = (name for name in files.namelist() if name.endswith(f".data/scripts/{PROGRAM}"))
        grader.write_bytes(files.read(member))
    grader.chmod(0o755)
    shutil.copyfile(REPOSITORY / "LICENSE", top / "LICENSE")
    subprocess.run([grader, "man", top / "man"], check=True)
    for shell, name in COMPLETIONS.items():
        (top / "completions" / name).write_bytes(subprocess.check_output([grader, "completions", shell]))
    archive = folder / f"{top.name}{ARCHIVE_EXTENSION}"
    if IS_WINDOWS:
        shutil.make_archive(str(top), "zip", folder, top.name)
    else:
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(top, top.name, filter=without_owner)
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, nargs="?", default=REPOSITORY / "dist", help="default: dist")
    out: Path = parser.parse_args().out
    if RELEASE_URL:
        check_address()
    if not shutil.which("maturin"):
        sys.exit("maturin is missing: pip install -r scripts/release/requirements.txt")
    target = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        wheel = build_wheel(target, Path(scratch))
        for file in wheel, build_archive(target, wheel, Path(scratch)):
            digest = hashlib.sha256(file.read_bytes()).hexdigest()
            (out / f"{file.name}.sha256").write_text(f"{digest}  {file.name}\n", newline="\n")
            print(shutil.copyfile(file, out / file.name))


if __name__ == "__main__":
    main()
