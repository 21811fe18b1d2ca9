//! Checkers and interactors.

use crate::kit::{Project, assert_says};
use crate::programs::{SUM_PY, native, sum};

const CHECKER_C: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    FILE *output = fopen(words[2], "r"), *answer = fopen(words[3], "r");
    int got, wanted;
    if (!output || !answer || fscanf(answer, "%d", &wanted) != 1) return 3;
    if (fscanf(output, "%d", &got) == 1 && got == wanted) return 0;
    fprintf(stderr, "not the sum\n");
    return 1;
}"#;
const CHECKER_PY: &str = "import sys\nif open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split():\n    \
                          print('not the sum', file=sys.stderr)\n    sys.exit(1)";

const INTERACTOR_C: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    int rounds, got;
    if (fscanf(fopen(words[1], "r"), "%d", &rounds) != 1) return 3;
    for (int i = rounds; i >= 0; i--) {
        printf("%d 2\n", i);
        fflush(stdout);
        if (scanf("%d", &got) != 1 || got != i + 2) return 1;
    }
    return 0;
}"#;
const INTERACTOR_PY: &str = "import sys\nfor i in range(int(open(sys.argv[1]).read()), -1, -1):\n    \
                             print(i, 2, flush=True)\n    if sys.stdin.readline() != f'{i + 2}\\n': sys.exit(1)";

#[test]
fn a_checker_decides() {
    for (name, source) in [("checker.c", CHECKER_C), ("checker.cpp", CHECKER_C), ("checker.py", CHECKER_PY)] {
        let project = Project::new();
        project
            .sum_cases("testcases/두 수의 합", 2)
            .write(&format!("testcases/두 수의 합/{name}"), source)
            .write("testcases/두 수의 합/problem.toml", format!("checker = '{name}'"))
            .write("solutions/두 수의 합/내 풀이.c", sum())
            .write("solutions/두 수의 합/풀이 2.py", SUM_PY)
            .write("solutions/두 수의 합/wrong.py", "print(0)");
        let graded = project.grade(&[], 1);
        assert_eq!(graded.verdicts(), "wrong.py WA, 내 풀이.c AC, 풀이 2.py AC", "{name}");
        assert_says(&graded.case("wrong.py").message, &["not the sum"]);
        assert_eq!(graded.solution("내 풀이.c").path, "solutions/두 수의 합/내 풀이.c");
    }
}

#[test]
fn an_interactor_talks_with_a_solution() {
    let answers = native(
        r#"do { printf("%lld\n", a + b); fflush(stdout); } while (a && scanf("%lld %lld", &a, &b) == 2);"#,
    );
    for (name, source) in [("interactor.cpp", INTERACTOR_C), ("interactor.py", INTERACTOR_PY)] {
        let project = Project::new();
        project
            .write("testcases/talk/1.in", "300\n")
            .write(&format!("testcases/talk/{name}"), source)
            .write("testcases/talk/problem.toml", format!("interactor = '{name}'"))
            .write("solutions/talk/a.c", &answers)
            .write("solutions/talk/a.cpp", &answers)
            .write(
                "solutions/talk/b.py",
                "a = 1\nwhile a:\n    a, b = map(int, input().split())\n    print(a + b, flush=True)",
            )
            .write("solutions/talk/crashes.py", "input()\n1 / 0")
            .write("solutions/talk/mute.py", "import sys\nfor line in sys.stdin: sys.stdout.write('302\\n')")
            .write("solutions/talk/wrong.py", "print(0, flush=True)");
        let graded = project.grade(&["--time-limit", "1s"], 1);
        assert_eq!(
            graded.verdicts(),
            "a.c AC, a.cpp AC, b.py AC, crashes.py RE, mute.py TLE, wrong.py WA",
            "{name}"
        );
        assert_says(&graded.case("mute.py").message, &["did you flush?"]);
    }
}

#[test]
fn a_pipe_that_fills_loses_nothing() {
    let project = Project::new();
    project
        .write("testcases/talk/1.in", "\n")
        .write(
            "testcases/talk/interactor.py",
            "import sys\nprint('ab' * 200000, flush=True)\nsys.exit(input() != 'ba' * 200000)",
        )
        .write("testcases/talk/problem.toml", "interactor = 'interactor.py'")
        .write("solutions/talk/a.py", "print(input()[::-1])");
    assert_eq!(project.grade(&["--time-limit", "10s"], 0).verdicts(), "a.py AC");
}
