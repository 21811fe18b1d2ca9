//! Each command, used once as its page shows.

use std::fs::File;
use std::process::Stdio;

use crate::kit::{Project, assert_says, soon};
use crate::programs::{SUM_PY, WRONG_PY, sum};

const GENERATOR: &str = "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(1, 9), 2)\n";

#[test]
fn the_shipped_examples_do_as_expected() {
    for example in ["checker", "interactor", "subtasks"] {
        Project::copy_of(&format!("docs/examples/{example}")).grade(&[], 0);
    }
    let class = Project::copy_of("docs/examples/class");
    class.grade(&["--sandbox", "off", "--report-dir", "marks"], 0);
    assert_says(&class.read("marks/scores.csv"), &["student-01", "student-05"]);
}

#[test]
fn a_problem_is_set_from_nothing() {
    let project = Project::new();
    project.grader(&["init"], 0);
    project.grader(&["add", "sum", "--lang", "c"], 0);
    project.write("solutions/sum.c", sum()).write("answer", "3\n");
    project.grader_with_input(&["add", "sum", "--input", "-", "--answer", "answer"], "1 2\n", 0);
    project.write("testcases/sum/gen.py", GENERATOR).write(
        "testcases/sum/problem.toml",
        "reference = '../../solutions/sum.c'\ngenerator = 'gen.py'\n[generate]\nrandom = '7'\n",
    );
    project.grader(&["generate"], 0);
    assert!(project.read("testcases/sum/random.in").ends_with(" 2\n"));
    project.grader(&["check"], 0);
    assert_says(&project.grader(&["list"], 0).stdout, &["sum", "2 cases"]);
    assert_says(&project.grader(&["infer", "sum"], 0).stdout, &["1..10"]);
    project.write("solutions/sum/wrong.py", WRONG_PY);
    assert_says(
        &project.grader(&["stress", "sum", "--solution", "solutions/sum/wrong.py"], 1).stdout,
        &["WA"],
    );
    project.grader(&["run"], 1);
    assert_says(&project.grader(&["diff"], 0).stdout, &["solutions/sum/wrong.py"]);
    project.grader(&["export", "sum", "--to", "icpc", "--output", "package"], 0);
    assert!(project.root.join("package/sum/problem.yaml").is_file());
}

#[test]
fn one_program_is_tested_and_run() {
    let project = Project::new();
    project.sum_cases("my folder/test", 2).write("my folder/a.cpp", sum());
    assert_eq!(
        project.grader(&["test", "my folder/a.cpp", "--json"], 0).graded().cases("a.cpp"),
        "1 AC, 2 AC"
    );
    assert_eq!(project.grader_with_input(&["exec", "my folder/a.cpp"], "40 2\n", 0).stdout, "42\n");
    assert_eq!(project.grader(&["exec", "my folder/a.cpp", "my folder/test/2.in"], 0).stdout, "4\n");
}

#[test]
fn a_save_is_graded_again() {
    let project = Project::with_sum(1);
    project.write("solutions/sum/a.py", "print(0)");
    let log = project.root.with_file_name("log");
    let mut command = project.command(&["run", "--watch"]);
    let mut grader = command.stdout(File::create(&log).unwrap()).stderr(Stdio::null()).spawn().unwrap();
    let shows = |word| soon(|| std::fs::read_to_string(&log).unwrap().contains(word));
    let failed = shows("WA");
    project.write("solutions/sum/a.py", SUM_PY);
    let passed = failed && shows("AC");
    grader.kill().and_then(|()| grader.wait()).unwrap();
    assert!(passed, "{}", std::fs::read_to_string(&log).unwrap());
}

#[test]
fn shards_are_merged() {
    let project = Project::with_sum(2);
    project.write("solutions/sum/a.py", SUM_PY).write("solutions/sum/b.py", "print(3)");
    for shard in ["1", "2"] {
        project.command(&["run", "--shard", &format!("{shard}/2"), "--report-dir", shard]).output().unwrap();
    }
    assert_eq!(project.grader(&["report", "1", "2", "--json"], 1).graded().verdicts(), "a.py AC, b.py WA");
}
