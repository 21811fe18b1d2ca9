//! `generate`.

use std::fs;

use crate::distinct::{GENERATE, HELPERS, REFERENCE, SETTINGS, generator, project, solution};
use crate::kit::{Project, assert_says};

const A: &str = "testcases/distinct/secret/a.in";
const A_ANSWER: &str = "testcases/distinct/secret/a.ans";

fn generated() -> Project {
    let project = project(&[REFERENCE, HELPERS, GENERATE]);
    project.grader(&["generate"], 0);
    project
}

fn redeclare(project: &Project) {
    project.write(SETTINGS, project.read(SETTINGS).replace("1 5", "9 6"));
}

#[test]
fn cases_and_missing_answers_are_written_once() {
    let project = project(&[REFERENCE, HELPERS, GENERATE]);
    project.write("testcases/distinct/in/own.txt", "3\n4 4 4\n").grader(&["generate"], 0);
    assert_eq!(project.read("testcases/distinct/out/own.txt"), "1\n");
    assert_eq!(project.grade(&[], 0).cases("right.c"), "1 AC, own AC, secret/a AC, secret/b AC");
    let before = project.snapshot();
    assert_eq!(project.grader(&["generate"], 0).stdout, "distinct: 5 files up to date\n");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn its_own_files_are_known_without_the_cache_and_with_other_line_ends() {
    let project = generated();
    fs::remove_dir_all(&project.cache).unwrap();
    for file in [A, A_ANSWER, "testcases/distinct/.generated"] {
        project.write(file, project.read(file).replace('\n', "\r\n"));
    }
    redeclare(&project);
    assert_says(&project.grader(&["generate"], 0).stdout, &[&format!("updated {A}")]);
    assert!(project.read(A).starts_with("36\n"));
    project.grade(&[], 0);
}

#[test]
fn what_someone_else_wrote_stays() {
    for edited in [A, A_ANSWER] {
        let project = generated();
        redeclare(project.write(edited, "1\n1\n"));
        let before = project.snapshot();
        assert_says(&project.grader(&["generate"], 2).stderr, &["secret/a", "was edited since"]);
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn identical_files_are_adopted() {
    let project = generated();
    let before = project.snapshot();
    fs::remove_file(project.root.join("testcases/distinct/.generated")).unwrap();
    project.grader(&["generate"], 0);
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_bad_generator_writes_nothing() {
    let project = project(&[REFERENCE, HELPERS, GENERATE]);
    for (first, cause) in [
        ("struct timespec t;clock_gettime(CLOCK_REALTIME,&t);srand(t.tv_nsec);", "two different inputs"),
        ("puts(\"1 0\");", "0 is out of range"),
        ("fputs(\"no way\",stderr);return 3;", "exited with code 3: no way"),
        ("nonsense", "does not build"),
    ] {
        let before = project.write("testcases/distinct/gen.c", generator(first)).snapshot();
        assert_says(&project.grader(&["generate"], 2).stderr, &[cause]);
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn no_answer_is_left_where_the_reference_fails() {
    let project = generated();
    redeclare(project.write("solutions/distinct/right.c", solution("if(n==36){puts(\"1\");return 1;}")));
    assert_says(&project.grader(&["generate"], 2).stderr, &["secret/a: no answer was written"]);
    assert!(project.read(A).starts_with("36\n") && !project.root.join(A_ANSWER).exists());
}

#[test]
fn a_package_is_left_alone() {
    let project = Project::new();
    project.write("problem.yaml", "name: x\n").write("data/secret/1.in", "1\n1\n");
    let before = project.write("submissions/accepted/a.c", solution("")).snapshot();
    assert_says(&project.grader(&["generate"], 0).stderr, &["package"]);
    assert_says(&project.grader(&["add", "project", "--lang", "c"], 2).stderr, &["package"]);
    assert_eq!(project.snapshot(), before);
}
