use super::*;
use crate::kit::assert_says;

fn subtasks(manifest: &str) -> Project {
    let cases = [("sample/1", 9), ("secret/a/1", 1), ("secret/a/2", 2), ("secret/b/1", 3), ("secret/b/2", 1)];
    let project = package(&format!("type: scoring\n{manifest}"), &cases);
    project
        .write("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n")
        .write("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n")
        .write(
            "data/secret/a/testdata.yaml",
            "on_reject: break\naccept_score: 30\nrange: 0 30\ngrader_flags: min",
        )
        .write(
            "data/secret/b/testdata.yaml",
            "on_reject: break\naccept_score: 70\nrange: 0 70\ngrader_flags: min",
        )
        .write("submissions/accepted/right.sh", RIGHT);
    project
}

#[test]
fn subtasks_add_up_and_break_at_a_rejection() {
    let project = subtasks("");
    project
        .write("submissions/partially_accepted/small.sh", SMALL)
        .write("submissions/wrong_answer/zero.sh", WRONG);
    let before = project.snapshot();
    let graded = project.grade(&[], 0);
    assert_eq!(graded.verdicts(), "right.sh AC, small.sh AC, zero.sh WA");
    assert_eq!(
        ["right.sh", "small.sh", "zero.sh"].map(|name| graded.solution(name).score),
        [100.0, 30.0, 0.0]
    );
    assert_eq!(groups(&graded, "small.sh"), "secret/a 30/30, secret/b 0/70");
    assert_says(&graded.cases("small.sh"), &["secret/b/1 WA, secret/b/2 SKIP"]);
    assert!(!graded.solution("small.sh").partial);
    assert_eq!((warnings(&graded), project.snapshot()), (String::new(), before));
}

#[test]
fn a_case_that_was_left_out_earns_nothing() {
    let graded = subtasks("").grade(&["--case", "secret/a", "--case", "secret/b/2"], 0);
    assert_eq!((graded.solution("right.sh").score, graded.solution("right.sh").partial), (30.0, true));
}

#[test]
fn the_wrong_folder_for_a_score_is_a_warning() {
    let project = subtasks("");
    project
        .write("submissions/accepted/small.sh", SMALL)
        .write("submissions/partially_accepted/all.sh", RIGHT);
    assert_says(&warnings(&project.grade(&[], 0)), &["small.sh scores 30", "all.sh has the full score"]);
    project.write("submissions/partially_accepted/zero.sh", WRONG);
    assert!(!project.grade(&[], 1).solution("zero.sh").ok);
}

#[test]
fn flags_of_the_default_grader() {
    let project =
        package("type: scoring\n", &[("secret/1", 1), ("secret/2", 3), ("secret/3", 4), ("secret/4", 2)]);
    project
        .write("submissions/other/mixed.sh", "read a b; [ $a = 4 ] && exit 1; echo $((a < 3 ? a + b : 0))");
    for (flags, verdict, score) in [
        ("worst_error", "RE", 0.0),
        ("first_error", "WA", 0.0),
        ("always_accept", "AC", 22.0),
        ("always_accept avg", "AC", 5.5),
        ("always_accept max min", "AC", 1.0),
        ("accept_if_any_accepted max", "AC", 10.0),
    ] {
        let settings =
            format!("on_reject: continue\naccept_score: 10\nreject_score: 1\ngrader_flags: {flags}\n");
        let graded = project.write("data/secret/testdata.yaml", settings).grade(&[], 0);
        let solution = graded.solution("mixed.sh");
        assert_eq!((solution.verdict.code(), solution.score), (verdict, score), "{flags}");
    }
}

#[test]
fn a_validator_gives_scores_and_may_leave_one_on_a_rejection() {
    let project = subtasks("validation: custom score\n");
    project
        .write(
            "output_validators/check.sh",
            format!("echo 5 > $3/score.txt\n{}", validator("echo $a > $3/score.txt")),
        )
        .write("submissions/wrong_answer/zero.sh", WRONG);
    let graded = project.grade(&[], 0);
    assert_eq!(groups(&graded, "right.sh"), "secret/a 1/30, secret/b 1/70");
    assert_eq!(graded.solution("zero.sh").verdict.code(), "WA");
    project.write("output_validators/check.sh", validator(""));
    assert_says(&project.grade(&[], 2).case("right.sh").message, &["wrote no score.txt"]);
}

#[test]
fn a_custom_grader() {
    let project = subtasks("");
    project.write("data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: 7\naccept_score: 3\n");
    assert_says(&refusal(&project), &["graders", "needs a program"]);
    project.write(
        "graders/times.sh",
        "n=0; while read verdict score; do n=$((n + score)); done; echo AC $((n * $1))",
    );
    assert_eq!(project.grade(&[], 0).solution("right.sh").score, 72.0);
    for broken in ["echo AC", "echo AC 1; exit 1", "echo JE 0"] {
        let graded = project.write("graders/times.sh", broken).grade(&[], 2);
        assert_eq!(graded.verdicts(), "right.sh JE");
        assert_says(&graded.solution("right.sh").message, &["the grader graders/times.sh"]);
    }
}

#[test]
fn flags_reach_the_default_validator() {
    let project = package("validator_flags: float_tolerance 0.1\n", &[("secret/a/1", 1), ("secret/b/1", 1)]);
    project
        .write("data/secret/a/1.ans", "YES 3\n")
        .write("data/secret/b/1.ans", "YES 3\n")
        .write("data/secret/b/testdata.yaml", "output_validator_flags: case_sensitive\n")
        .write("submissions/wrong_answer/near.sh", "echo yes; echo 3.05\n");
    assert_eq!(project.grade(&[], 0).cases("near.sh"), "secret/a/1 AC, secret/b/1 WA");
    project.write("problem.yaml", "validator_flags: float_tolerence 0.1\n");
    assert_says(&project.grade(&[], 2).case("near.sh").message, &["did you mean `float_tolerance`"]);
}

#[test]
fn every_validator_must_accept_and_gets_the_flags() {
    let project = package("validation: custom\nvalidator_flags: x\n", &[("secret/1", 1), ("secret/2", 2)]);
    project
        .write("data/testdata.yaml", "output_validator_flags: 2\n")
        .write("output_validators/a.sh", validator(""))
        .write("output_validators/b.sh", validator("[ \"$4 $5\" = \"x $a\" ] && exit 43"))
        .write("output_validators/validate.h", "")
        .write("submissions/wrong_answer/right.sh", RIGHT);
    assert_eq!(project.grade(&[], 0).cases("right.sh"), "secret/1 AC, secret/2 WA");
}

#[test]
fn cases_run_in_the_order_of_their_bytes() {
    let project = package("", &[("secret/2", 1), ("secret/10", 1), ("secret/1-a", 1), ("secret/1", 1)]);
    let graded = project.write("submissions/accepted/right.sh", RIGHT).grade(&[], 0);
    assert_eq!(graded.cases("right.sh"), "secret/1 AC, secret/1-a AC, secret/10 AC, secret/2 AC");
}
