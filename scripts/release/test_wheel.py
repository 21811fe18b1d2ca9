#!/usr/bin/env python3
"""Installs the built wheel with pip, pipx and uv where there is no Rust, and grades with each copy."""

import argparse
import sys
import zipfile
from pathlib import Path

from crate import PROGRAM, REPOSITORY
from newcomer import expect, install_as_a_pipeline, newcomer, stopwatch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=REPOSITORY / "dist", help="default: dist")
    wheels = list(parser.parse_args().folder.resolve().glob("batch_grader-*.whl"))
    expect(len(wheels) == 1, f"the folder should hold one wheel, not {len(wheels)}")
    wheel = wheels[0]

    expect(sys.platform != "linux" or "manylinux_2_28" in wheel.name, f"{wheel.name} is not for glibc 2.28")
    with zipfile.ZipFile(wheel) as files:
        installed = [name for name in files.namelist() if ".dist-info/" not in name]
    expect([Path(name).name for name in installed] == [PROGRAM], f"the wheel installs {installed}")

    with newcomer() as user, stopwatch("pip"):
        user.run("pip", "install", "--no-index", "--disable-pip-version-check", wheel)
        user.grade()
    with newcomer() as user, stopwatch("uv tool"):
        user.run(sys.executable, "-m", "uv", "tool", "install", "--offline", "--python", sys.executable, wheel)
        user.grade()
    with newcomer() as user:
        # pipx first sets itself up, which says nothing of the wheel, so this is not timed.
        user.environment["PIP_NO_INDEX"] = user.environment["UV_OFFLINE"] = "1"
        user.run(sys.executable, "-m", "pipx", "install", wheel)
        user.grade()
        print("pipx: installed and graded")
    install_as_a_pipeline("package", str(wheel))


if __name__ == "__main__":
    main()
