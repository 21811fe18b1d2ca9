//! Every verdict, and what explains it.

use crate::kit::{Project, assert_says};
use crate::programs::{SUM_PY, native, sum};

/// A program's name, verdict and body, and words of its message or hints.
const NATIVE: [(&str, &str, &str, &str); 11] = [
    ("deep", "AC", r#"printf("%lld\n", a + b + deep(100000));"#, ""),
    ("untouched", "AC", r#"static volatile char room[200 << 20]; printf("%lld\n", a + b + room[a]);"#, ""),
    ("wrong", "WA", r#"printf("%lld\n", a - b);"#, "-1"),
    (
        "slow",
        "TLE",
        "while (clock() < 30 * CLOCKS_PER_SEC) for (volatile int i = 0; i < 99999; i = i + 1);",
        "CPU time",
    ),
    (
        "large",
        "MLE",
        "volatile char *room = (char *) malloc(300 << 20); for (int i = 0; i < 300 << 20; i += 512) room[i] = 1;",
        "limit of 64 MiB",
    ),
    ("endless", "MLE", "return deep(-1);", "recursion"),
    ("flood", "OLE", r#"for (int i = 0; i < 3000000; i++) puts("0123456789");"#, "more than the limit"),
    ("null", "RE", "*(volatile int *) (size_t) (a - 1) = 1;", "an invalid memory access"),
    ("zero", "RE", "return (int) (b / (a - 1));", "division by zero"),
    ("asserts", "RE", "assert(a > b);", "a failed assertion"),
    ("broken", "CE", "return missing;", "solutions/sum/broken."),
];

const PYTHON: [(&str, &str, &str, &str); 8] = [
    ("right", "AC", SUM_PY, ""),
    ("wrong", "WA", "print(-1)", "-1"),
    (
        "slow",
        "TLE",
        "import time\nend = time.time() + 30\nwhile time.time() < end: sum(range(9999))",
        "CPU time",
    ),
    ("sleeps", "TLE", "import time\ntime.sleep(60)", "after waiting"),
    ("large", "MLE", "room = [bytearray(b'x') * (1 << 20) for _ in range(400)]", "limit of 64 MiB"),
    ("flood", "OLE", "for _ in range(300): print('x' * 99999)", "more than the limit"),
    (
        "zero",
        "RE",
        "import fractions\nfractions.Fraction(1, 0)",
        "ZeroDivisionError: Fraction(1, 0) at solutions/sum/zero.py:2",
    ),
    ("broken", "CE", "print(", "SyntaxError"),
];

fn grade_all(extension: &str, programs: &[(&str, &str, &str, &str)], source: impl Fn(&str) -> String) {
    let project = Project::with_sum(1);
    project.write(
        "testcases/sum/problem.toml",
        "time_limit = '1s'\nmemory_limit = '64MiB'\noutput_limit = '1MiB'",
    );
    for (name, _, body, _) in programs {
        project.write(&format!("solutions/sum/{name}.{extension}"), source(body));
    }
    let graded = project.grade(&[], 1);
    for (name, verdict, _, words) in programs {
        let solution = graded.solution(&format!("{name}.{extension}"));
        let told = solution.cases.iter().flat_map(|case| case.hints.iter().chain([&case.message]));
        let told = told.fold(solution.message.clone(), |all, more| all + more);
        assert_eq!(solution.verdict.to_string(), *verdict, "{name}: {told}");
        assert_says(&told, &[words]);
    }
}

#[test]
fn in_c() {
    grade_all("c", &NATIVE, native);
}

#[test]
fn in_cpp() {
    let throws = ("throws", "RE", "throw 1;", "an uncaught exception");
    grade_all("cpp", &[&NATIVE[..], &[throws]].concat(), native);
}

#[test]
fn in_python() {
    grade_all("py", &PYTHON, str::to_owned);
}

#[test]
fn a_line_end_is_what_the_source_says() {
    let project = Project::with_sum(1);
    project
        .write("testcases/sum/problem.toml", "compare = 'exact'")
        .write("solutions/sum/a.c", sum())
        .write("solutions/sum/b.py", SUM_PY)
        .write("solutions/sum/c.c", native(r#"printf("%lld\r\n", a + b);"#))
        .sum_cases("testcases/filed", 1)
        .write("testcases/filed/problem.toml", "compare = 'exact'\noutput_file = 'out.txt'")
        .write("solutions/filed/d.py", "print(3, file=open('out.txt', 'w'), flush=True)");
    assert_eq!(project.grade(&[], 1).verdicts(), "d.py AC, a.c AC, b.py AC, c.c WA");
}

#[test]
fn a_large_input_and_output_arrive_whole() {
    let (project, text) = (Project::new(), "0123456789 abc\n".repeat(200_000));
    project
        .write("testcases/echo/1.in", &text)
        .write("testcases/echo/1.out", &text)
        .write("testcases/echo/problem.toml", "compare = 'exact'\ntime_limit = '20s'")
        .write("solutions/echo/a.py", "import sys\nsys.stdout.write(sys.stdin.read())")
        .write("solutions/echo/b.py", "import sys\nsys.stdout.write(sys.stdin.read()[:-2])");
    assert_eq!(project.grade(&[], 1).verdicts(), "a.py AC, b.py WA");
}
