use std::path::Path;
use std::time::Duration;

use super::Slowest;
use super::dedup::Dedup;
use super::queue::Skipped;
use crate::config::Project;
use crate::judge::CaseOutcome;
use crate::model::{CaseResult, Expectation, Margins, SolutionResult, Verdict};
use crate::plan::{Plan, Planned, Task};
use crate::suite::{Case, Data, Problem, ReadScope, Solution, Source, TimeLimit};

const SECOND: Duration = Duration::from_secs(1);

fn solution() -> Solution {
    let project = Project::load(Path::new("/nonexistent")).unwrap();
    let source = Source::open(&project, &std::env::current_exe().unwrap(), ReadScope::Project).unwrap();
    Solution::new(source, None, Expectation::accepted())
}

fn case(name: &str, input: &str) -> Case {
    Case { name: name.into(), input: Data::Text(input.as_bytes().into()), ..Case::default() }
}

fn result(verdict: Verdict, cpu_ms: f64) -> CaseResult {
    CaseResult { name: cpu_ms.to_string(), verdict, cpu_ms, ..CaseResult::default() }
}

#[test]
fn a_result_serves_another_case_only_on_the_same_data_rules_and_limit() {
    let problem = Problem { time_limit: TimeLimit::Derived { from: Vec::new() }, ..Problem::default() };
    let (dedup, solution) = (Dedup::default(), solution());
    let is_run = |case: &Case, limit| {
        let mut is_run = false;
        let outcome = dedup.unless_known(&problem, &solution, case, limit, || {
            is_run = true;
            Some(CaseOutcome {
                result: CaseResult { name: case.name.clone(), ..result(Verdict::Accepted, 1500.0) },
                ..CaseOutcome::default()
            })
        });
        assert_eq!(outcome.unwrap().result.name, case.name);
        is_run
    };
    let mut with_arguments = case("d", "1");
    with_arguments.rules.args.push("x".into());
    assert!(is_run(&case("a", "1"), 30 * SECOND));
    assert!(!is_run(&case("b", "1"), 2 * SECOND));
    assert!(is_run(&case("b", "1"), SECOND));
    assert!(is_run(&case("c", "2"), SECOND));
    assert!(is_run(&with_arguments, SECOND));
}

#[test]
fn failing_fast_skips_what_follows_the_earliest_failure_in_any_order() {
    let (problem, solution) = (Problem::default(), solution());
    let task = Task { problem: 0, solution: &solution, cases: (0..9).collect() };
    for (is_timing, fail_fast, last_run) in [(false, true, 2), (true, false, 5), (false, false, 8)] {
        let plan = Plan { problems: vec![Planned::new(&problem)], is_timing, ..Plan::default() };
        let mut skipped = Skipped::default();
        for (case, verdict) in [(5, Verdict::TimeLimit), (2, Verdict::WrongAnswer), (0, Verdict::Accepted)] {
            skipped.note(&plan, &task, case, verdict, fail_fast);
        }
        assert_eq!((0..9).rfind(|&case| !skipped.holds(case)), Some(last_run));
    }
}

#[test]
fn the_slowest_run_counts_without_its_languages_factor() {
    let solution = |path: &str, time_limit_ms, cases| SolutionResult {
        path: path.into(),
        time_limit_ms,
        cases,
        ..SolutionResult::default()
    };
    let results = [
        solution("a.c", 30_000, vec![result(Verdict::Accepted, 600.0), result(Verdict::JudgeError, 9000.0)]),
        solution("b.py", 90_000, vec![result(Verdict::Accepted, 1500.0)]),
    ];
    let slowest = Slowest::of(&results, 30 * SECOND, |_, _| true).unwrap();
    assert_eq!(slowest.arithmetic(&Margins::default()), "600 ms (a.c on 600) × 2 = 1.2 s, rounded up to 2 s");
}

#[test]
fn a_limit_is_the_smallest_multiple_that_leaves_the_room() {
    let margins = Margins { multiplier: 2.0, resolution: Duration::from_millis(100), ..Margins::default() };
    let limits = [0, 150, 151].map(|ms| margins.limit_for(Duration::from_millis(ms)).as_millis());
    assert_eq!(limits, [100, 300, 400]);
}
