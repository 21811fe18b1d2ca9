#!/usr/bin/env python3
"""Compare the rate of `grader stress` with a minimal loop that starts the same three programs.

The two sides take turns, so that both meet the same load, and their median rates are compared.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n"
ADD = 'int main(void){long v,s=0;while(scanf("%ld",&v)==1)s+=v;printf("%ld\\n",s);}\n'
PROGRAMS = {
    "generator": 'int main(int c,char**v){srand(atoi(v[1]));for(int i=0;i<10;i++)printf("%d\\n",rand()%1000);}\n',
    "reference": ADD,
    "solution": ADD,
}


def cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def timed(command: list[str], folder: Path) -> tuple[float, float, bytes]:
    """Wall seconds, CPU seconds and the output."""
    environment = os.environ | {"GRADER_CACHE_DIR": str(folder / "cache")}
    start, cpu = time.perf_counter(), cpu_of_children()
    done = subprocess.run(command, cwd=folder / "project", env=environment, check=True, stdout=subprocess.PIPE)
    return time.perf_counter() - start, cpu_of_children() - cpu, done.stdout


def compare(grader: Path, folder: Path, flags: list[str], runs: int, rounds: int, jobs: int) -> str:
    project, loop = folder / "project", folder / "loop"
    project.mkdir()
    subprocess.run(["cc", "-O2", Path(__file__).with_name("baseline_stress.c"), "-o", loop], check=True)
    for name, code in PROGRAMS.items():
        compiler = ["cc", "-O2", *flags, "-x", "c", "-", "-o", str(project / name)]
        subprocess.run(compiler, input=HEADERS + code, text=True, check=True)

    minimal = [str(loop), *(f"./{name}" for name in PROGRAMS), str(runs), str(jobs)]
    stress = [str(grader), "stress", "sum", "--json", f"--runs={runs}", f"--jobs={jobs}"]
    stress += [f"--{name}={name}" for name in PROGRAMS]
    theirs, ours, per_cpu = [], [], []
    for _ in range(rounds):
        seconds, their_cpu, _ = timed(minimal, folder)
        theirs.append(runs / seconds)
        seconds, our_cpu, printed = timed(stress, folder)
        per_cpu.append(their_cpu / our_cpu)
        ours.append(json.loads(printed)["runs"] / seconds)
    rate, floor = statistics.median(ours), statistics.median(theirs)
    shares = [a / b for a, b in zip(ours, theirs, strict=True)]
    spread = f"rounds from {min(shares):.0%} to {max(shares):.0%}; {statistics.median(per_cpu):.0%} per CPU second"
    return f"{rate:.0f} inputs a second, the loop {floor:.0f}: {rate / floor:.0%} ({spread})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grader", type=Path, default=Path(__file__).parents[1] / "target/release/grader")
    parser.add_argument("--runs", type=int, default=2000, help="inputs in a round")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    for linking, flags in {"static": ["-static"], "dynamic": []}.items():
        with tempfile.TemporaryDirectory() as folder:
            sizes = (arguments.runs, arguments.rounds, arguments.jobs)
            print(f"{linking}: {compare(arguments.grader.resolve(), Path(folder), flags, *sizes)}", flush=True)


if __name__ == "__main__":
    main()
