//! What every format says about a run as a whole, and about each solution in a table.

use super::class;
use crate::model::text::{count, grouped, millis, size, some_of};
use crate::model::{CaseResult, Change, Outcome, ProblemResult, Report, SolutionResult, Verdict};

/// An accepted case that used more than this share of its time limit is pointed out.
const CLOSE_TO_LIMIT: f64 = 0.8;

/// The outcome in a word.
pub fn status(report: &Report) -> &'static str {
    match report.outcome() {
        Outcome::AsExpected if !report.authors.is_empty() => "Graded",
        Outcome::AsExpected => "Passed",
        Outcome::Unexpected => "Failed",
        Outcome::Incomplete => "Incomplete",
        Outcome::Stopped(_) => "Interrupted",
    }
}

/// `3 of 4 solutions as expected, 1 not; 48 cases in 1.2 s`.
pub fn totals(report: &Report) -> String {
    let totals = report.totals();
    if totals.solutions == 0 {
        return "nothing was graded".into();
    }
    let number = |number: usize| grouped(number as u64);
    let solutions = count(totals.solutions, "solution");
    let mut parts = vec![match report.authors.len() {
        0 => format!("{} of {solutions} as expected", number(totals.as_expected)),
        students => format!("{}, {solutions}", count(students, "student")),
    }];
    let unexpected = if report.authors.is_empty() { "not" } else { "not as expected" };
    let others =
        [(totals.unexpected, unexpected), (totals.judge_errors, "JE"), (totals.unfinished, "unfinished")];
    parts.extend(
        others.iter().filter(|(many, _)| *many > 0).map(|(many, what)| format!("{} {what}", number(*many))),
    );
    if !report.errors.is_empty() {
        parts.push(count(report.errors.len(), "error"));
    }
    format!("{}; {} in {}", parts.join(", "), count(totals.cases, "case"), millis(report.elapsed_ms))
}

/// What a reader should know before trusting the verdicts.
pub fn notes(report: &Report) -> Vec<String> {
    let mut notes = Vec::new();
    if !report.complete {
        notes.push("The run is incomplete: it stopped before everything was graded.".into());
    }
    if let Some(shard) = &report.shard {
        notes.push(format!("This is shard {} of {}; `grader report` merges them.", shard.index, shard.count));
    }
    let close = report.solutions().filter_map(|(_, solution)| {
        let close = solution.cases.iter().filter(|case| is_close(solution, case));
        let case = close.max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))?;
        let (used, limit) = (millis(case.cpu_ms), millis(solution.time_limit_ms as f64));
        Some(format!("{} ({used} of {limit} on {})", solution.path, case.name))
    });
    let rerun = report.solutions().flat_map(|(_, solution)| {
        let cases = solution.cases.iter().filter(|case| case.rerun_alone);
        cases.map(|case| format!("{} on {} ({})", solution.path, case.name, case.verdict))
    });
    let lists = [
        ("Accepted, but over 80% of the time limit", some_of(close, 5)),
        ("Run again alone, as the first time was in doubt", some_of(rerun, 3)),
    ];
    notes.extend(
        lists.iter().filter(|(_, list)| !list.is_empty()).map(|(what, list)| format!("{what}: {list}.")),
    );
    let totals = report.totals();
    if totals.cases_cached > 0 {
        notes.push(format!("Cached from an earlier run: {}.", count(totals.cases_cached, "case result")));
    }
    let partial = report.solutions().filter(|(_, solution)| class::is_partial(solution)).count();
    if partial > 0 {
        notes.push(format!(
            "Partial scores (*), as not every case was judged: {}.",
            count(partial, "solution")
        ));
    }
    let sandbox = report.sandbox;
    let protections =
        [(sandbox.files, "files"), (sandbox.network, "the network"), (sandbox.processes, "processes")];
    let missing: Vec<_> = protections.iter().filter(|(held, _)| !held).map(|(_, what)| *what).collect();
    if !missing.is_empty() && totals.cases > 0 {
        notes.push(format!("The sandbox did not protect: {}.", missing.join(", ")));
    }
    notes
}

/// The lists of a comparison with a baseline that have something in them, under their titles.
pub fn changes(report: &Report) -> Vec<(&'static str, &[Change])> {
    let Some(changes) = &report.baseline else { return Vec::new() };
    let lists = [("Broke", &changes.broke[..]), ("Fixed", &changes.fixed), ("Slower", &changes.slower)];
    lists.into_iter().filter(|(_, list)| !list.is_empty()).collect()
}

/// `1 broke, 0 fixed, 2 slower`.
pub fn change_counts(report: &Report) -> Option<String> {
    let changes = report.baseline.as_ref()?;
    let [broke, fixed, slower] = [&changes.broke, &changes.fixed, &changes.slower].map(Vec::len);
    Some(format!("{broke} broke, {fixed} fixed, {slower} slower"))
}

pub fn is_close(solution: &SolutionResult, case: &CaseResult) -> bool {
    case.verdict == Verdict::Accepted && case.cpu_ms > solution.time_limit_ms as f64 * CLOSE_TO_LIMIT
}

/// `12 cases, 1 s, 256 MiB`.
pub fn limits(problem: &ProblemResult) -> String {
    let cases = problem.solutions.iter().map(|solution| solution.cases.len()).max().unwrap_or(0);
    let cases = if cases > 0 { count(cases, "case") + ", " } else { String::new() };
    format!("{cases}{}, {}", millis(problem.time_limit_ms as f64), memory(problem.memory_limit_kib))
}

pub fn memory(kib: u64) -> String {
    size(kib.saturating_mul(1024))
}

/// Whether a case has a time and a memory to show.
pub fn is_measured(case: &CaseResult) -> bool {
    !case.hidden && !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError)
}

/// The most CPU time (ms) and memory (KiB) of any measured case.
pub fn peaks(solution: &SolutionResult) -> Option<(f64, u64)> {
    let measured = solution.cases.iter().filter(|case| is_measured(case));
    measured.map(|case| (case.cpu_ms, case.memory_kib)).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
}

pub fn accepted(solution: &SolutionResult) -> usize {
    solution.cases.iter().filter(|case| case.verdict == Verdict::Accepted).count()
}

/// The names of a problem's groups, from a solution that has results for them.
pub fn group_heads(problem: &ProblemResult) -> &[crate::model::GroupResult] {
    problem.solutions.iter().map(|each| &each.groups[..]).max_by_key(|groups| groups.len()).unwrap_or(&[])
}

/// The solutions' paths without the folders that they all share. A student's name is never cut off.
pub fn labels<'a>(solutions: &[&'a SolutionResult]) -> Vec<&'a str> {
    let Some(first) = solutions.first() else { return Vec::new() };
    let folders = first.path.match_indices('/').map(|(at, _)| &first.path[..=at]);
    let shared = folders.take_while(|folder| {
        let name = folder.rsplit('/').nth(1).unwrap_or_default();
        let telling =
            first.author.as_deref() == Some(name) || crate::model::Expectation::of_folder(name).is_some();
        !telling && solutions.iter().all(|solution| solution.path.starts_with(folder))
    });
    let cut = shared.last().map_or(0, str::len);
    solutions.iter().map(|solution| &solution.path[cut..]).collect()
}
