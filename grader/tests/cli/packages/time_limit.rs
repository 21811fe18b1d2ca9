use super::*;
use crate::kit::{ADD, assert_says, c};

/// The accepted solution takes 0.2 s of CPU time, on the second case only.
fn unlimited(limits: &str) -> Project {
    let project = package(&format!("{MODERN}limits: {{{limits}}}"), &[("secret/1", 1), ("secret/2", 2)]);
    std::fs::remove_file(project.root.join(".timelimit")).unwrap();
    project
        .write("submissions/accepted/quick.sh", RIGHT)
        .write("submissions/accepted/steady.c", c(&format!("{ADD}if(a==2)spin(0.2);")));
    project
}

fn limit(graded: &Graded) -> u64 {
    graded.0.problems[0].time_limit_ms
}

#[test]
fn the_limit_is_derived_from_everything_whatever_the_filters() {
    let project = unlimited("time_multipliers: {ac_to_time_limit: 15.1}, time_resolution: 3");
    let narrow = ["--solution", "quick.sh", "--case", "secret/1"];
    for filters in [&narrow[..], &[], &narrow] {
        let graded = project.grade(filters, 0);
        assert_eq!((limit(&graded), graded.solution("quick.sh").time_limit_ms), (6000, 6000));
        assert_says(
            graded.0.problems[0].time_limit_note.as_ref().unwrap(),
            &["steady.c on secret/2", "× 15.1"],
        );
    }
    project.write(
        "submissions/submissions.yaml",
        "accepted: {use_for_time_limit: false}\n'*/quick.sh': {use_for_time_limit: lower}",
    );
    assert_eq!(limit(&project.grade(&narrow, 0)), 3000);
}

#[test]
fn a_stated_limit_wins() {
    let project = unlimited("");
    let graded = project.grade(&["--time-limit", "700ms"], 0);
    assert_eq!((limit(&graded), &graded.0.problems[0].time_limit_note), (700, &None));
    assert_eq!(
        limit(&project.write("domjudge-problem.ini", "name = Sum\ntimelimit = '4'\n").grade(&[], 0)),
        4000
    );
    assert_eq!(limit(&project.write(".timelimit", "2.5\r\n").grade(&[], 0)), 2500);
    assert_says(&warnings(&project.write(".timelimit", "0.39").grade(&[], 0)), &["steady.c", "little room"]);
}

#[test]
fn a_slow_solution_close_to_a_derived_limit_is_a_warning() {
    let mut project =
        unlimited("time_multipliers: {ac_to_time_limit: 1, time_limit_to_tle: 3}, time_resolution: 0.5");
    project
        .write("submissions/time_limit_exceeded/close.c", c(&format!("{ADD}if(a==2)spin(0.7);")))
        .write("submissions/time_limit_exceeded/far.c", c(&format!("{ADD}if(a==2)spin(5);")));
    let done = project.set_env("GRADER_LOG", "debug").grader(&["run", "--json"], 0);
    let warnings = warnings(&done.graded());
    // Its first run went on to the margin, so it needed none under the wider limit.
    let is_probed = |name| done.stderr.lines().any(|line| line.contains(name) && line.contains("limit=1.5s"));
    let was_starved = done.stderr.contains("was_starved=true");
    assert!(is_probed("close.c") && (was_starved || !is_probed("far.c")), "{}", done.stderr);
    assert_says(&warnings, &["close.c is too slow for the time limit of 500 ms, but not for 1.5 s"]);
    assert!(!warnings.contains("far.c"), "{warnings}");
}
