"""Real ICPC packages from an empty cache: the grader's time, how busy it keeps the cores, and verifyproblem's time."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# verifyproblem can hang on a package.
PATIENCE_SECONDS = 600


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu)


def run(*command: str | Path) -> tuple[Cost, str]:
    """With empty folders for builds."""
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {"TMPDIR": scratch, "GRADER_CACHE_DIR": f"{scratch}/cache"}
        before, start = os.times(), time.perf_counter()
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False, timeout=PATIENCE_SECONDS)
        wall, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(wall, cpu), done.stdout


def grade(package: Path, grader: str, jobs: str) -> tuple[Cost, list[str]]:
    """A time counts only if every submission is judged. Also returns their names."""
    cost, printed = run(grader, "-C", package, "run", "--json", "--sandbox", "strict", "-j", jobs)
    solutions = [solution for problem in json.loads(printed)["problems"] for solution in problem["solutions"]]
    if not solutions or any(solution["verdict"] == "JE" for solution in solutions):
        sys.exit(f"the grader could not judge all of {package}; remove the submissions in languages that it lacks")
    return cost, [Path(solution["path"]).name for solution in solutions]


def verify(package: Path, names: list[str], jobs: str) -> Cost:
    cost, printed = run("unshare", "-rn", "verifyproblem", package, "-p", "submissions", "-j", jobs)
    if missing := [name for name in names if name not in printed]:
        sys.exit(f"verifyproblem did not judge {missing} of {package}:\n{printed[-2000:]}")
    return cost


def line(name: str, ours: Cost, theirs: Cost, jobs: str) -> str:
    other = f", verifyproblem {theirs.wall:.1f} s ({theirs.wall / ours.wall:.1f}x)" if theirs.wall else ""
    return f"    {name}: grader {ours.wall:.1f} s with the cores {ours.cpu / ours.wall / int(jobs):.0%} busy{other}"


def compare_on(packages: list[Path], grader: str, jobs: str, others: bool) -> None:
    print("packages: each from an empty cache")
    all_ours, all_theirs = Cost(), Cost()
    for package in packages:
        ours, names = grade(package, grader, jobs)
        theirs = verify(package, names, jobs) if others and shutil.which("verifyproblem") else Cost()
        all_ours, all_theirs = all_ours + ours, all_theirs + theirs
        print(line(package.name, ours, theirs, jobs), flush=True)
    print(line("in all", all_ours, all_theirs, jobs))
