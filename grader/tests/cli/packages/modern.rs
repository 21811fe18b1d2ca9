use super::*;
use crate::kit::assert_says;

fn scored(cases: &[(&str, u32)]) -> Project {
    let project = package(&format!("{MODERN}type: scoring\n"), cases);
    project.write("submissions/accepted/right.sh", RIGHT);
    project
}

#[test]
fn aggregations_and_requirements() {
    let names =
        ["sample/1", "secret/a/1", "secret/b/1", "secret/b/deep/2", "secret/c/1", "secret/d/1", "secret/e/1"];
    let project = scored(&names.into_iter().zip([1, 2, 1, 3, 4, 1, 1]).collect::<Vec<_>>());
    project
        .write("data/secret/a/test_group.yaml", "max_score: 10\nrequire_pass: sample\n")
        .write("data/secret/b/test_group.yaml", "max_score: 20\nscore_aggregation: sum\n")
        .write("data/secret/c/test_group.yaml", "max_score: 30\n")
        .write("data/secret/d/test_group.yaml", "max_score: 15\nrequire_pass: [secret/c]\n")
        .write(
            "data/secret/e/test_group.yaml",
            "max_score: 25\nscore_aggregation: min\nrequire_pass: secret/d\n",
        )
        .write("submissions/wrong_answer/small.sh", SMALL);
    let graded = project.grade(&[], 0);
    assert_eq!(graded.solution("right.sh").score, 100.0);
    assert_eq!(
        groups(&graded, "small.sh"),
        "secret/a 10/10, secret/b 10/20, secret/c 0/30, secret/d 0/15, secret/e 0/25"
    );
    assert_says(&graded.cases("small.sh"), &["secret/d/1 SKIP, secret/e/1 SKIP"]);
}

#[test]
fn score_files() {
    let project = scored(&[("secret/1", 1), ("secret/2", 2)]);
    let (bounded, unbounded) = ("max_score: 100", "max_score: unbounded");
    for (group, script, expected) in [
        (bounded, "", Ok(100.0)),
        (bounded, "echo 0.5 > $3/score_multiplier.txt", Ok(50.0)),
        (bounded, "echo ${a}0 > $3/score.txt", Ok(30.0)),
        (unbounded, "echo ${a}000 > $3/score.txt", Ok(3000.0)),
        (bounded, "echo 51 > $3/score.txt", Err("not from 0 to 50")),
        (bounded, "echo 2 > $3/score_multiplier.txt", Err("not from 0 to 1")),
        (bounded, "echo nan > $3/score.txt", Err("no number")),
        (bounded, "echo 1 | tee $3/score.txt > $3/score_multiplier.txt", Err("both")),
        (bounded, "echo 1 > $3/score.txt; exit 43", Err("rejected the output, but wrote score.txt")),
        (unbounded, "", Err("no score.txt")),
        ("score_aggregation: pass-fail", "echo 1 > $3/score.txt", Err("pass-fail")),
    ] {
        project
            .write("data/secret/test_group.yaml", group)
            .write("output_validator/check.sh", validator(script));
        let graded = project.grade(&[], if expected.is_ok() { 0 } else { 2 });
        match expected {
            Ok(score) => assert_eq!(graded.solution("right.sh").score, score, "{script}"),
            Err(cause) => assert_says(&graded.case("right.sh").message, &[cause]),
        }
    }
}

#[test]
fn groups_that_cannot_be_scored_are_refused() {
    let project = scored(&[("secret/a/1", 1), ("secret/b/1", 1)]);
    project.write("data/secret/a/test_group.yaml", "max_score: 60\n");
    assert_says(&refusal(&project), &["both groups and cases"]);
    for (settings, cause) in [
        ("", "needs a `max_score`"),
        ("max_score: 40\nrequire_pass: secret/z", "no earlier group"),
        ("max_score: many", "not a number"),
        ("max_score: 40\nstatic_validation_score: 5", "static validation, which is not implemented"),
    ] {
        assert_says(&refusal(project.write("data/secret/b/test_group.yaml", settings)), &["secret/b", cause]);
    }
    let graded = project.write("data/secret/b/test_group.yaml", "max_score: 50").grade(&[], 2);
    assert_says(&graded.solution("right.sh").message, &["scores 110 in secret"]);
}

#[test]
fn drafts_score_by_either_older_set_of_keys() {
    let project = scored(&[("secret/a/1", 1), ("secret/b/1", 3)]);
    project.write("problem.yaml", "problem_format_version: 2023-07-draft\ntype: [scoring]\n");
    project.write("submissions/partially_accepted/small.sh", SMALL);
    for (secret, group) in [
        ("scoring:\n  aggregation: sum", "scoring:\n  aggregation: min\n  score: 50"),
        ("on_reject: continue\ngrader_flags: accept_if_any_accepted", "grader_flags: min\naccept_score: 50"),
    ] {
        project.write("data/secret/testdata.yaml", secret);
        project.write("data/secret/a/testdata.yaml", group).write("data/secret/b/testdata.yaml", group);
        assert_eq!(groups(&project.grade(&[], 0), "small.sh"), "secret/a 50/50, secret/b 0/50");
    }
}

#[test]
fn arguments_and_files_of_a_case() {
    let project = package(MODERN, &[("secret/1", 1), ("secret/2", 2)]);
    project
        .write("data/secret/test_group.yaml", "args: [one]\n")
        .write("data/secret/2.yaml", "args: [sub/two words]\n")
        .write("data/secret/1.files/one", "3\n")
        .write("data/secret/2.files/sub/two words", "4\n")
        .write("submissions/accepted/file.sh", "cat \"$1\"\n");
    assert_eq!(project.grade(&[], 0).cases("file.sh"), "secret/1 AC, secret/2 AC");
}

#[test]
fn passes_feed_each_other_and_share_only_the_feedback_folder() {
    let project = package(&format!("{MODERN}type: multi-pass\n"), &[("secret/1", 1)]);
    let check = "read said; read a b < $1; [ $said = $((a + b)) ] || exit 43\n\
                 [ -e $3/seen ] || { touch $3/seen; echo $said 4 > $3/nextpass.in; }; exit 42";
    project
        .write("output_validator/check.sh", check)
        .write("submissions/accepted/right.sh", format!("[ -e note ] && exit 1; touch note; {RIGHT}"))
        .write("submissions/wrong_answer/small.sh", SMALL);
    assert_says(&project.grade(&[], 0).case("small.sh").message, &["pass 2"]);

    for (ending, cause) in [("42", "validation_passes"), ("43", "rejected the output, but wrote nextpass.in")]
    {
        project.write("output_validator/check.sh", format!("echo 1 2 > $3/nextpass.in; exit {ending}"));
        assert_says(&project.grade(&[], 2).case("right.sh").message, &[cause]);
    }
    project.write("problem.yaml", MODERN).write("output_validator/check.sh", check);
    assert_says(&project.grade(&[], 2).case("right.sh").message, &["not a multi-pass"]);
}

#[test]
fn interactive_passes() {
    let project = package(&format!("{MODERN}type: [interactive, multi-pass]\n"), &[("secret/1", 1)]);
    let host = "read a b < $1; echo $a $b; read said; [ \"$said\" = $((a + b)) ] || exit 43\n\
                [ $b = 4 ] || echo $said 4 > $3/nextpass.in; exit 42";
    project
        .write("output_validator/host.sh", host)
        .write("data/sample/1.in", "for the statement")
        .write("data/sample/1.interaction", "")
        .write("submissions/accepted/right.sh", RIGHT)
        .write("submissions/wrong_answer/small.sh", SMALL);
    let graded = project.grade(&[], 0);
    assert_eq!(graded.cases("right.sh"), "secret/1 AC");
    assert_says(&graded.case("small.sh").message, &["pass 2"]);
}

#[test]
fn an_interactor_can_close_its_output_and_listen_on() {
    let project = package(&format!("{MODERN}type: interactive\n"), &[("secret/1", 1)]);
    project
        .write(
            "output_validator/host.sh",
            "cat $1; exec >&-; read said; [ \"$said\" = 3 ] && exit 42; exit 43",
        )
        .write("submissions/accepted/whole.sh", "set -- $(cat); echo $(($1 + $2))")
        .write("submissions/run_time_error/crash.sh", "input=$(cat); exit 1");
    assert_eq!(project.grade(&[], 0).verdicts(), "whole.sh AC, crash.sh RE");
}

#[test]
fn what_is_not_implemented_is_named() {
    let project = package(&format!("{MODERN}type: submit-answer\n"), &[("secret/1", 1)]);
    let graded = project.write("submissions/accepted/right.sh", RIGHT).grade(&[], 2);
    assert_eq!(graded.verdicts(), "right.sh JE");
    assert_says(&graded.solution("right.sh").message, &["submit-answer"]);
    assert_says(&refusal(project.write("problem.yaml", "problem_format_version: 2031-01")), &["2031-01"]);
}
