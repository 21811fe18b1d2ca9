use super::samples::{case, problem, report, solution, unbuilt};
use crate::model::Verdict::{self, *};
use crate::model::{Change, SolutionResult};
use crate::report::baseline::compare;

fn with(verdicts: &[Verdict]) -> SolutionResult {
    let cases = verdicts.iter().zip(1..).map(|(&verdict, name)| case(&format!("{name}"), verdict));
    solution("a.c", cases.collect())
}

/// The messages under broke, fixed and slower.
fn changes(then: Option<SolutionResult>, now: SolutionResult) -> [String; 3] {
    let [then, now] = [then, Some(now)].map(|each| report(vec![problem("p", each.into_iter().collect())]));
    let changes = compare(&now, &then);
    let text = |list: Vec<Change>| list.into_iter().map(|change| change.message).collect();
    [changes.broke, changes.fixed, changes.slower].map(text)
}

#[test]
fn only_new_failures_are_broken() {
    let broken = || unbuilt("a.c", CompileError, "");
    let table = [
        (None, with(&[Accepted]), ""),
        (None, with(&[WrongAnswer]), "new, and WA"),
        (Some(with(&[Accepted])), with(&[WrongAnswer]), "was AC, now WA"),
        (Some(with(&[WrongAnswer, Accepted])), with(&[TimeLimit, Accepted]), ""),
        (Some(with(&[WrongAnswer, WrongAnswer])), with(&[Accepted, WrongAnswer]), ""),
        (Some(with(&[WrongAnswer, Accepted])), with(&[Accepted, WrongAnswer]), "now also fails 2 (WA)"),
        (Some(with(&[WrongAnswer, Skipped])), with(&[WrongAnswer, WrongAnswer]), "now also fails 2 (WA)"),
        (Some(with(&[WrongAnswer])), with(&[WrongAnswer, RuntimeError]), "now also fails 2 (RE)"),
        (Some(with(&[WrongAnswer, Accepted])), broken(), "was WA, now CE"),
        (Some(broken()), broken(), ""),
        (Some(broken()), with(&[WrongAnswer]), ""),
        (Some(with(&[Accepted])), with(&[JudgeError]), ""),
    ];
    for (then, now, broke) in table {
        assert_eq!(changes(then, now), [broke, "", ""]);
    }
}

#[test]
fn leaving_out_the_failing_case_fixes_nothing() {
    let then = || Some(with(&[Accepted, WrongAnswer]));
    let partial = |verdicts| SolutionResult { partial: true, ..with(verdicts) };
    assert_eq!(changes(then(), with(&[Accepted, Accepted])), ["", "was WA, now AC", ""]);
    assert_eq!(changes(then(), partial(&[Skipped, Accepted])), ["", "was WA, now AC", ""]);
    assert_eq!(changes(then(), partial(&[Accepted])), ["", "", ""]);
}

#[test]
fn slower_needs_both_a_factor_and_a_margin() {
    let taking = |cpu_ms| {
        let mut solution = with(&[Accepted]);
        solution.cases[0].cpu_ms = cpu_ms;
        solution
    };
    let slower = |then, now| changes(Some(taking(then)), taking(now))[2].clone();
    assert_eq!([slower(1.0, 20.0), slower(500.0, 700.0)], ["", ""]);
    assert_eq!(slower(100.0, 300.0), "its slowest case took 100 ms, now 300 ms");
}
