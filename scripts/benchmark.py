#!/usr/bin/env python3
"""Time the grader beside a minimal baseline and other tools, on workloads that this script makes.

The grader's figures are medians of ratios to a baseline that ran just before. oj, verifyproblem and bt
run once each with --others, where they are on PATH (PyPI: online-judge-tools, problemtools, bapctools).
"""

import argparse
import functools
import io
import itertools
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmark_packages import compare_on
from page_timing import opening_times

JOBS = "2"
SUM = '#include <stdio.h>\nint main(void){long a,b;if(scanf("%ld %ld",&a,&b)!=2)return 1;printf("%ld\\n",a+b);}\n'
CAT = "#include <unistd.h>\nint main(void){static char b[1<<16];for(long n;(n=read(0,b,sizeof b))>0;)write(1,b,n);}\n"
CPP = (
    "#include <bits/stdc++.h>\nusing namespace std;\n"
    "int main(){vector<long> v(%d);cin>>v[0]>>v[1];cout<<accumulate(v.begin(),v.end(),0L)<<endl;}\n"
)
JAVA = (
    "import java.util.*;\npublic class S%d{public static void main(String[] a){"
    "Scanner in=new Scanner(System.in);System.out.println(in.nextLong()+in.nextLong());}}\n"
)
LOOPS = (
    '#include <stdio.h>\n#include <time.h>\nint main(void){long a,b;if(scanf("%%ld %%ld",&a,&b)!=2)return 1;'
    'while(a==2&&clock()<%s*CLOCKS_PER_SEC)for(volatile int i=0;i<99999;i++);printf("%%ld\\n",a+b);}\n'
)
LEGACY_PACKAGE = "name: P\nlimits:\n  output: 64\n"
MODERN_PACKAGE = (
    "problem_format_version: 2025-09\nname: P\nuuid: 7c0e1f5a-3b52-4d0c-8f4e-2a9d6b1c3e70\n"
    "limits:\n  time_limit: 2\n  output: 64\n"
)

Job = Callable[[], object]


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def ratio(job: Job, baseline: Job, rounds: int) -> str:
    ratios = sorted(1 / seconds(baseline) * seconds(job) for _ in range(rounds))
    return f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"


@dataclass
class Project:
    """A project with the one problem `p`."""

    root: Path
    grader: str
    cases: int = 0

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def add_case(self, given: str, answer: str) -> None:
        self.cases += 1
        self.write(f"testcases/p/{self.cases}.in", given)
        self.write(f"testcases/p/{self.cases}.ans", answer)

    def add_sums(self, count: int) -> None:
        for number in range(count):
            self.add_case(f"{number} 2\n", f"{number + 2}\n")

    def add_binary(self, source: str) -> None:
        """The grader and the baseline run this very file."""
        self.write("sources/a.c", source)
        (self.root / "solutions/p").mkdir(parents=True)
        self.call("cc", "-O2", "-w", "sources/a.c", "-o", "solutions/p/a")
        self.call("cc", "-O2", str(Path(__file__).resolve().with_name("baseline.c")), "-o", "baseline")

    def call(self, *command: str, check: bool = True) -> str:
        (self.root / ".cache").mkdir(exist_ok=True)
        env = os.environ | dict.fromkeys(["GRADER_CACHE_DIR", "XDG_CACHE_HOME"], str(self.root / ".cache"))
        done = subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True, check=False)
        if check and done.returncode:
            sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return done.stdout + done.stderr

    def grade(self, *flags: str) -> None:
        self.call(self.grader, "run", "-q", "-j", JOBS, *flags)

    def peak_mib(self, code: int, *arguments: str) -> float:
        """The grader's peak memory in a command that must exit with this code."""
        env = os.environ | {"GRADER_CACHE_DIR": str(self.root / ".cache")}
        process = subprocess.Popen([self.grader, *arguments], cwd=self.root, env=env, stdout=subprocess.DEVNULL)
        _pid, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) != code:
            sys.exit(f"grader {arguments} did not exit with {code}")
        return usage.ru_maxrss / 1024

    def grade_from_nothing(self) -> None:
        shutil.rmtree(self.root / ".cache")
        self.grade()

    def baseline(self) -> None:
        self.call("./baseline", "solutions/p/a", "testcases/p", str(self.cases), JOBS)

    def verify(self, solutions: int = 1) -> None:
        """A time counts only if every case is really run, confined, and accepted."""
        self.expect([("AC", False)] * self.cases * solutions)

    def expect(self, results: list[tuple[str, bool]], *flags: str) -> None:
        """Each case's verdict, and whether it was reused."""
        report = json.loads(self.call(self.grader, "run", "-q", "--json", "--sandbox", "strict", "-j", JOBS, *flags))
        solutions = [solution for problem in report["problems"] for solution in problem["solutions"]]
        if [(case["verdict"], case["cached"]) for solution in solutions for case in solution["cases"]] != results:
            sys.exit("the grader did not accept every case, or did not reuse what it should")

    def other_tool(self, command: str, success: str, package: str = "") -> Job:
        """With no network, since oj looks for updates, and with an empty folder for its builds."""
        if package:
            folder = self.root / "package"
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(self.root / "testcases/p", folder / "data/secret", copy_function=os.link)
            shutil.copytree(self.root / "sources", folder / "submissions/accepted")
            self.write("package/problem.yaml", package)

        def run() -> None:
            with tempfile.TemporaryDirectory() as scratch:
                said = self.call("unshare", "-rn", "env", f"TMPDIR={scratch}", *command.split(), check=False)
            if success not in said:
                sys.exit(f"{command} did not accept the solution:\n{said[-2000:]}")

        return run

    def others(self, baseline: Job, builds: bool = False) -> list[str]:
        """oj builds nothing; the other two always compile the solutions."""
        tools = [
            (f"oj test -j {JOBS} -t 2 -d test -f %s.%e -c solutions/p/a", "test success", ""),
            (f"verifyproblem package -j {JOBS} -t 2 -p submissions", "OK: AC", LEGACY_PACKAGE),
            (f"bt run -G -S -B -j {JOBS} --problem package", " AC ", MODERN_PACKAGE),
        ]
        (self.root / "test").mkdir()
        for file in (self.root / "testcases/p").iterdir():
            os.link(file, self.root / "test" / file.name.replace(".ans", ".out"))
        floor = statistics.median(seconds(baseline) for _ in range(1 if builds else 3))
        return [
            f"{command.split()[0]} {seconds(self.other_tool(command, success, package)) / floor:.1f}x"
            for command, success, package in tools[builds:]
            if shutil.which(command.split()[0])
        ]


def small(project: Project, others: bool) -> list[str]:
    """2,000 tiny cases, against the baseline"""
    project.add_sums(2000)
    project.add_binary(SUM)
    project.verify()
    ours = ratio(project.grade, project.baseline, 11)
    return [f"grader {ours}", *(project.others(project.baseline) if others else [])]


def large(project: Project, others: bool) -> list[str]:
    """16 cases with 20 MB in and out, against the baseline"""
    numbers = random.Random(1)
    text = "".join(f"{numbers.randrange(10**8, 10**9)}\n" for _ in range(2_000_000))
    for number in range(16):
        project.add_case(f"{number}\n{text}", f"{number}\n{text}")
    project.add_binary(CAT)
    project.verify()
    ours = ratio(project.grade, project.baseline, 11)
    return [f"grader {ours}", *(project.others(project.baseline) if others else [])]


def cold(project: Project, others: bool) -> list[str]:
    """24 C++ solutions on 20 cases from an empty cache, against just compiling them"""
    project.add_sums(20)
    for number in range(24):
        project.write(f"sources/s{number}.cpp", CPP % (number + 2))
    shutil.copytree(project.root / "sources", project.root / "solutions/p")
    project.verify(24)

    def compile_all() -> None:
        project.call("sh", "-c", f"ls sources | xargs -P {JOBS} -I @ g++ -std=gnu++20 -O2 sources/@ -o @.out")

    ours = ratio(project.grade_from_nothing, compile_all, 2)
    return [f"grader {ours}", *(project.others(compile_all, builds=True) if others else [])]


def timeouts(project: Project, _: bool) -> list[str]:
    """a class in which each of 12 students loops for ever on one case, against burning the limit once for each"""
    project.add_sums(4)
    project.write("judge.toml", 'solutions = ["class/{author}/{problem}.*"]\ndefaults.time_limit = "500ms"\n')
    for number in range(12):
        project.write(f"class/s{number}/p.c", LOOPS % (20 + number))
    project.write("burn.c", LOOPS % 0.5)
    project.call("cc", "-O2", "burn.c", "-o", "burn")
    project.expect([("AC", False), ("AC", False), ("TLE", False), ("AC", False)] * 12)

    def burn() -> None:
        project.call("sh", "-c", f"seq 12 | xargs -P {JOBS} -n 1 sh -c './burn < testcases/p/3.in'")

    return [f"grader {ratio(project.grade, burn, 3)}"]


def java(project: Project, _: bool) -> list[str]:
    """24 Java solutions on one case from an empty cache, against just compiling them"""
    project.add_sums(1)
    for number in range(24):
        project.write(f"solutions/p/S{number}.java", JAVA % number)
    project.verify(24)

    def compile_all() -> None:
        project.call("sh", "-c", f"ls solutions/p/* | xargs -P {JOBS} -n 1 javac -d classes")

    return [f"grader {ratio(project.grade_from_nothing, compile_all, 2)}"]


def growth(project: Project, _: bool) -> list[str]:
    """20,000 tiny cases, against 2,000"""
    many, few = (Project(project.root / name, project.grader) for name in ("many", "few"))
    for each, count in (many, 20000), (few, 2000):
        each.add_sums(count)
        each.write("solutions/p.c", SUM)
        each.verify()
    return [ratio(many.grade, few.grade, 3)]


def problems(project: Project, _: bool) -> list[str]:
    """2,000 problems that each have their own `test` folder, against 200"""
    many, few = (Project(project.root / name, project.grader) for name in ("many", "few"))
    for each, count in (many, 2000), (few, 200):
        each.write("judge.toml", 'testcases = "{problem}/test"\nsolutions = ["{problem}/main.*"]\n')
        for number in range(count):
            each.write(f"p{number}/test/1.in", "1 2\n")
            each.write(f"p{number}/test/1.ans", "3\n")
            each.write(f"p{number}/main.sh", "read a b; echo $((a + b))\n")
        each.expect([("AC", False)] * count)
    return [ratio(many.grade, few.grade, 3)]


def reuse(project: Project, _: bool) -> list[str]:
    """--reuse of 200 unchanged problems whose checkers share a name, against 20"""
    many, few = (Project(project.root / name, project.grader) for name in ("many", "few"))
    for each, count in (many, 200), (few, 20):
        for number in range(count):
            each.write(f"testcases/p{number}/1.in", "1 2\n")
            each.write(f"testcases/p{number}/1.ans", "3\n")
            each.write(f"testcases/p{number}/problem.toml", 'checker = "check.sh"\n')
            each.write(f"testcases/p{number}/check.sh", 'check() { cmp "$2" "$3"; }\ncheck "$@"\n')
            each.write(f"solutions/p{number}.sh", "read a b; echo $((a + b))\n")
        each.expect([("AC", False)] * count, "--reuse")
        each.expect([("AC", True)] * count, "--reuse")
    return [ratio(lambda: many.grade("--reuse"), lambda: few.grade("--reuse"), 5)]


def regrade(project: Project, _: bool) -> list[str]:
    """an unchanged C++ solution on 10 cases"""
    project.add_sums(10)
    project.write("solutions/p.cpp", CPP % 2)
    project.verify()
    return [f"{1000 * statistics.median(seconds(project.grade) for _ in range(31)):.0f} ms"]


def once(project: Project, _: bool) -> list[str]:
    """what `exec` of an unchanged C++ program adds to running it; the target is 20 ms"""
    project.write("a.cpp", CPP % 2)
    project.write("a.txt", "1 2\n")
    project.call("g++", "-O2", "a.cpp", "-o", "plain")

    def through_grader() -> None:
        if project.call("sh", "-c", 'exec "$0" exec -q --sandbox strict a.cpp < a.txt', project.grader) != "3\n":
            sys.exit("exec did not print the sum")

    through_grader()
    added = [
        seconds(through_grader) - seconds(lambda: project.call("sh", "-c", "exec ./plain < a.txt")) for _ in range(31)
    ]
    return [f"{1000 * statistics.median(added):.1f} ms"]


def edit(project: Project, _: bool) -> list[str]:
    """from an edit of a <bits/stdc++.h> solution to its verdict, against a plain compile; the target is 0.35"""
    project.write("test/1.in", "1 2\n")
    project.write("test/1.out", "3\n")
    sizes = itertools.count(2)

    def edit_and_test(*flags: str) -> None:
        project.write("a.cpp", CPP % next(sizes))
        project.call(project.grader, "test", "a.cpp", "-q", "--sandbox", "strict", *flags)

    def compile_plainly() -> None:
        project.call("g++", "-std=gnu++20", "-O2", "a.cpp", "-o", "plain")

    figures = []
    for name, flags in ("as it is", ()), ("with --local and --flags", ("--local", "--flags=-DFAST -I.")):
        # The fourth build precompiles the header.
        for _build in range(4):
            edit_and_test(*flags)
        figures.append(f"{name} {ratio(functools.partial(edit_and_test, *flags), compile_plainly, 5)}")
    return figures


def listing(project: Project, _: bool) -> list[str]:
    """`list` of 5,000 sources with no settings; the target is 1 s"""
    figures = []
    saved = json.dumps({"name": "Sum", "timeLimit": 2000, "tests": [{"input": "1 2\n", "output": "3\n"}] * 3})
    for layout in "folders", "cph":
        each = Project(project.root / layout, project.grader)
        for number in range(5000):
            if layout == "cph":
                each.write(f"p{number}.cpp", CPP % 2)
                each.write(f".cph/.p{number}.cpp_{number:032}.prob", saved)
                continue
            folder = f"round{number // 5}/{'abcde'[number % 5]}"
            each.write(f"{folder}/main.cpp", CPP % 2)
            for case in range(3):
                each.write(f"{folder}/test/sample-{case}.in", "1 2\n")
                each.write(f"{folder}/test/sample-{case}.out", "3\n")
        if len(json.loads(each.call(each.grader, "list", "--json"))["problems"]) != 5000:
            sys.exit("list did not find every source's cases")
        took = statistics.median(seconds(functools.partial(each.call, each.grader, "list")) for _ in range(5))
        figures.append(f"{layout} {took:.2f} s")
    return figures


def memory(project: Project, _: bool) -> list[str]:
    """the grader's peak memory for 1,000 solutions that are wrong on each of 100 cases, with all reports"""
    for number in range(100):
        project.add_case(f"{number} some input\n" * 40, f"{number} another answer\n" * 40)
    project.add_binary(CAT)
    for number in range(999):
        os.link(project.root / "solutions/p/a", project.root / f"solutions/p/a{number}")
    return [f"{project.peak_mib(1, 'run', '-q', '-j', JOBS, '--report-dir', 'reports'):.0f} MiB"]


def intake(project: Project, _: bool) -> list[str]:
    """class import of a Canvas download of 3,000 students, each with a zip of 4 files, against just unpacking it"""
    students = 3000
    project.add_sums(1)
    with zipfile.ZipFile(project.root / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(students):
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as own:
                for name in "main.c", "list.c", "list.h", "Makefile":
                    own.writestr(f"lab/{name}", f"/* {number} {name} */\n" + SUM * 20)
            download.writestr(f"student{number}_{10_000 + number}_{50_000 + number}_lab-1.zip", packed.getvalue())

    def unpack() -> None:
        with zipfile.ZipFile(project.root / "download.zip") as download:
            for name in download.namelist():
                zipfile.ZipFile(io.BytesIO(download.read(name))).extractall(project.root / "unpacked" / name)

    peaks: list[float] = []
    floor = seconds(unpack)
    first, again = (seconds(lambda: peaks.append(project.peak_mib(0, "class", "import", "download.zip"))) for _ in "12")
    if len(list(project.root.glob("submissions/*/p/*"))) != 4 * students:
        sys.exit("the grader did not import every file")
    return [f"{first:.1f} s ({first / floor:.1f}x Python's zipfile)", f"again {again:.1f} s", f"{max(peaks):.0f} MiB"]


def compare(project: Project, _: bool) -> list[str]:
    """50 MB of output that is right but never byte-identical, per second of a whole run of one case"""
    numbers = random.Random(1)
    values = [numbers.uniform(1, 1e6) for _ in range(100_000)]
    project.add_binary(CAT)
    figures = []
    for name, setting, printed, expected in [
        ("tokens", 'compare = "tokens"', "{:.0f} ", "{:.0f}\n"),
        ("tolerance", "tolerance = 1e-6", "{:.9f}\n", "{:.7f}\n"),
    ]:
        output, answer = ("".join(form.format(value) for value in values) for form in (printed, expected))
        copies = 50_000_000 // len(output)
        project.cases = 0
        project.add_case(output * copies, answer * copies)
        project.write("testcases/p/problem.toml", setting)
        project.verify()
        took = statistics.median(seconds(project.grade) for _ in range(5))
        figures.append(f"{name} {len(output) * copies / 1e6 / took:.0f} MB/s")
    return figures


def page(project: Project, _: bool) -> list[str]:
    """from opening a page of 100,000 case results in Chromium, 90% of them different WAs, to a case opened on it"""
    project.add_sums(1)
    project.write("solutions/p.c", CAT)
    project.call(project.grader, "run", "--report-dir", "out", check=False)
    shapes = [(1, 10), (1, 100_000), (1000, 100), (20_000, 5)]
    floor, *times = opening_times(project.grader, project.root / "out", shapes)
    figures = zip(shapes[1:], times, strict=True)
    return [f"{count:,} solutions {ms:.0f} ms ({ms / floor:.1f}x a page of 10)" for (count, _), ms in figures]


# The workloads that measure memory come first, as a child's peak starts from that of this script.
WORKLOADS = {
    each.__name__: each
    for each in (
        memory,
        intake,
        small,
        large,
        cold,
        timeouts,
        java,
        growth,
        problems,
        reuse,
        regrade,
        once,
        edit,
        listing,
        compare,
        page,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"any of {', '.join(WORKLOADS)}")
    parser.add_argument("--grader", default="target/release/grader")
    parser.add_argument("--others", action="store_true", help="also time the other tools")
    parser.add_argument("--packages", nargs="+", type=Path, default=[], metavar="FOLDER", help="ICPC packages to time")
    arguments = parser.parse_args()
    if arguments.packages:
        compare_on(arguments.packages, str(Path(arguments.grader).resolve()), JOBS, arguments.others)
    for name in arguments.workloads or ([] if arguments.packages else WORKLOADS):
        if name not in WORKLOADS:
            parser.error(f"there is no workload {name}")
        with tempfile.TemporaryDirectory() as folder:
            project = Project(Path(folder), str(Path(arguments.grader).resolve()))
            figures = WORKLOADS[name](project, arguments.others)
        print(f"{name}: {WORKLOADS[name].__doc__}\n    {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
