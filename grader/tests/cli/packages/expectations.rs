use super::*;
use crate::kit::assert_says;

const WRONG_THEN_CRASH: &str = "read a b; [ $a = 1 ] && echo 0\n";

#[test]
fn legacy_folders_go_by_the_first_failure_or_by_the_cases() {
    let project = package("", &[("secret/1", 1), ("secret/2", 2)]);
    project
        .write("submissions/wrong_answer/first.sh", WRONG_THEN_CRASH)
        .write("submissions/runtime_error/later.sh", WRONG_THEN_CRASH)
        .write("submissions/run_time_error/never.sh", WRONG);
    let graded = project.grade(&[], 1);
    assert_eq!(
        ["first.sh", "later.sh", "never.sh"].map(|name| graded.solution(name).ok),
        [true, true, false]
    );
    assert_eq!(graded.cases("first.sh"), "secret/1 WA, secret/2 SKIP");
    project.write("problem.yaml", MODERN);
    assert!(!project.grade(&[], 1).solution("first.sh").ok);
}

#[test]
fn rules_of_submissions_yaml() {
    let project = package(&format!("{MODERN}type: scoring\n"), &[("secret/easy/1", 1), ("secret/hard/1", 3)]);
    project
        .write("data/secret/easy/test_group.yaml", "max_score: 40")
        .write("data/secret/hard/test_group.yaml", "max_score: 60")
        .write("output_validator/check.sh", validator("{ seq 20; echo Well done; } > $3/judgemessage.txt"))
        .write("submissions/wrong_answer/small.sh", SMALL);
    for (rules, objection) in [
        ("wrong_answer/*: {score: 40, message: Well done}", None),
        ("wrong_answer: {permitted: [AC]}", Some("case secret/hard/1 is WA")),
        ("'*/{big, small}.sh': {score: [50, 100]}", Some("a score of 50 to 100, but it is 40")),
        ("'*/small{,er}.sh': {message: well done}", Some("`well done`")),
        ("wrong_answer: {secret/easy: {permitted: [AC], score: 40}, secret/h*: {required: [WA]}}", None),
        ("wrong_answer: {secret/easy: {required: [WA]}}", Some("WA on secret/easy")),
        ("wrong_answer: {secret/hard: {score: 60}}", Some("60 on secret/hard, but it is 0")),
        ("small.sh: {permitted: [AC]}", None),
    ] {
        let graded =
            project.write("submissions/submissions.yaml", rules).grade(&[], objection.is_some().into());
        assert_says(&graded.solution("small.sh").message, objection.as_slice());
    }
}

#[test]
fn only_the_bare_folder_name_replaces_its_rule() {
    let project = package(MODERN, &[("secret/1", 1)]);
    project.write("submissions/accepted/zero.sh", WRONG);
    project.write("submissions/submissions.yaml", "accepted: {permitted: [WA]}").grade(&[], 0);
    project.write("submissions/submissions.yaml", "accepted/*: {permitted: [WA]}").grade(&[], 1);
}

#[test]
fn comments_count_outside_the_classic_folders() {
    let project = package("", &[("secret/1", 1)]);
    project
        .write("submissions/accepted/right.sh", format!("# @EXPECTED_RESULTS@: TIMELIMIT\n{RIGHT}"))
        .write("submissions/mixed/crash.sh", format!("# @EXPECTED_RESULTS@: correct, run_error\n{CRASH}"))
        .write("submissions/mixed/broken.sh", "# @EXPECTED_RESULTS@: COMPILER-ERROR\nif\n")
        .write("submissions/zero.sh", format!("# @EXPECTED_RESULTS@: CORRECT\n{WRONG}"));
    let graded = project.grade(&[], 1);
    let names = ["right.sh", "crash.sh", "broken.sh", "zero.sh"];
    assert_eq!(names.map(|name| graded.solution(name).ok), [true, true, true, false]);
}

#[test]
fn a_class_is_graded_against_a_package_under_the_projects_settings() {
    let project = Project::new();
    let settings = "solutions = ['class/{author}/{problem}.*']\n\
                    [defaults]\ntime_limit = 9\nmemory_limit = 99\ncompare = 'exact'\n\
                    [problems.sum]\nmemory_limit = 77\nhidden = ['secret']\n";
    project
        .write("judge.toml", settings)
        .write("testcases/sum/problem.yaml", "limits: {time_limit: 3, memory: 88}")
        .write("class/student-01/sum.sh", SMALL);
    for (name, input, answer) in [("1", "3 2", " 5"), ("2", "1 2", " 3")] {
        project.write(&format!("testcases/sum/data/secret/{name}.in"), input);
        project.write(&format!("testcases/sum/data/secret/{name}.ans"), answer);
    }
    let graded = project.grade(&[], 0);
    let problem = &graded.0.problems[0];
    assert_eq!((problem.time_limit_ms, problem.memory_limit_kib), (3000, 77 * 1024));
    assert_eq!((graded.solution("sum.sh").score, graded.case("sum.sh").hidden), (50.0, true));
}
