//! Deriving a time limit from a problem's own solutions, and checking the limit's margins.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::conclude::Concluded;
use crate::build::Runnable;
use crate::cache::Digest;
use crate::judge::{Runner, RunnerError};
use crate::model::{Bound, CaseResult, Code, Diagnostic, Margins, SolutionResult, Verdict, in_millis, text};
use crate::plan::{Plan, Planned, Task};
use crate::suite::{Problem, Solution};

/// The limit under which solutions are timed.
const CEILING: Duration = Duration::from_secs(30);
/// A stated limit is not expected to leave more room than this, whatever the format derives by.
const USUAL_ROOM: f64 = 2.0;

/// The slowest run that has to fit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slowest {
    /// As a language without a time factor would take.
    pub time: Duration,
    /// Whether it was stopped, so that it needs more than that.
    pub timed_out: bool,
    /// `a.cpp on secret/1`.
    pub place: String,
}

impl Slowest {
    /// Among the cases that `count`, of results that were got under `limit`.
    pub fn of<'r>(
        results: impl IntoIterator<Item = &'r SolutionResult>,
        limit: Duration,
        counts: impl Fn(usize, &CaseResult) -> bool + Copy,
    ) -> Option<Self> {
        let runs = results.into_iter().flat_map(|result| {
            let ran = result.cases.iter().enumerate().filter(move |(position, case)| {
                !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) && counts(*position, case)
            });
            ran.map(move |(_, case)| {
                (limit.mul_f64(case.cpu_ms / result.time_limit_ms.max(1) as f64), result, case)
            })
        });
        let (time, result, case) = runs.max_by_key(|(time, ..)| *time)?;
        let name = if case.hidden { "a hidden case" } else { &case.name };
        Some(Self {
            time,
            timed_out: case.verdict == Verdict::TimeLimit,
            place: format!("{} on {name}", result.path),
        })
    }

    /// How `margins.limit_for` gets from this run to a limit.
    pub fn arithmetic(&self, margins: &Margins) -> String {
        format!(
            "{} ({}) × {} = {}, rounded up to {}",
            text::duration(self.time),
            self.place,
            margins.multiplier,
            text::duration(self.time.mul_f64(margins.multiplier)),
            text::duration(margins.limit_for(self.time))
        )
    }
}

/// The measuring that a plan needs before it can run.
pub struct Derivation<'a> {
    /// All the solutions and cases that bound a limit count, whatever the plan itself leaves out.
    pub timed: Plan<'a>,
    /// The problems that state no limit, each with its key and its last measurement if that is to be used.
    measured: Vec<(usize, Digest, Option<Slowest>)>,
}

impl<'a> Derivation<'a> {
    /// For the problems that are `wanted`. A plan that leaves out a solution or a case which bounds the
    /// limit takes the last measurement, if nothing has changed since.
    pub fn new(plan: &Plan<'a>, runner: &Runner, wanted: impl Fn(usize) -> bool) -> Self {
        let mut timed = side_plan(plan);
        let mut measured = Vec::new();
        for (index, Planned { problem, fault, .. }) in plan.problems.iter().enumerate() {
            if !problem.derives_time_limit() || fault.is_some() || !wanted(index) {
                continue;
            }
            let solutions = problem.timed_solutions();
            let is_planned = |solution: &Solution| {
                let mut tasks = plan.tasks_of(index).iter();
                tasks.any(|task| {
                    task.solution.source.entry == solution.source.entry
                        && task.cases.len() == problem.cases.len()
                })
            };
            let key = key(problem, runner);
            let known: Option<Slowest> =
                if solutions.iter().all(is_planned) { None } else { runner.cache.state.recall(&key) };
            tracing::debug!(problem = ?problem.id, solutions = solutions.len(), ?known, "the time limit is derived");
            if known.is_none() {
                timed.problems[index].limits.time = CEILING;
                timed.tasks.extend(
                    solutions.iter().filter_map(|solution| bounding(index, problem, solution, Bound::Lower)),
                );
            }
            measured.push((index, key, known));
        }
        Self { timed, measured }
    }

    /// Sets the limit of each problem that states none, given the results of `timed`.
    pub fn finish(self, plan: &mut Plan, results: &[Concluded], runner: &Runner) {
        for (index, key, known) in self.measured {
            let own = self.timed.tasks.iter().zip(results).filter(|(task, _)| task.problem == index);
            let own = own.map(|(_, concluded)| &concluded.result);
            let planned = &mut plan.problems[index];
            let (id, margins) = (&planned.problem.id, &planned.problem.margins);
            let (endless, ended): (Vec<_>, Vec<_>) = own.clone().partition(|result| times_out(result));
            plan.diagnostics.extend(endless.iter().map(|result| {
                let cause =
                    format!("ran past {}, so it does not count for the time limit", text::duration(CEILING));
                about(id, result, format!("{} {cause}", result.path))
            }));
            let fresh = Slowest::of(ended, CEILING, |_, _| true);
            let is_finished = own.clone().all(|result| result.verdict != Verdict::Skipped);
            let is_sound = own.clone().all(|result| result.verdict != Verdict::JudgeError);
            if let (true, Some(fresh)) = (is_finished && is_sound, &fresh) {
                let _ = runner.cache.state.remember(&key, fresh);
            }
            match known.or(fresh) {
                Some(slowest) => {
                    planned.limits.time = margins.limit_for(slowest.time);
                    planned.time_limit_note = Some(slowest.arithmetic(margins));
                }
                None if !is_finished => {}
                None => {
                    let message = format!(
                        "{id}: no time limit is stated and no accepted submission could be timed, so {} is used; set `time_limit`",
                        text::duration(planned.limits.time)
                    );
                    plan.diagnostics.push(Diagnostic::new(Code::TimeMargin, message).of_problem(id));
                }
            }
        }
    }
}

/// Warnings about limits that leave too little room. Only for a derived limit are solutions run past it.
pub fn check_margins<'a>(
    plan: &Plan<'a>,
    results: &[Concluded],
    run: impl Fn(&Plan<'a>) -> Result<Vec<Concluded>, RunnerError>,
) -> Result<Vec<Diagnostic>, RunnerError> {
    let mut warnings = Vec::new();
    let mut probed = side_plan(plan);
    for (task, Concluded { result, .. }) in plan.tasks.iter().zip(results) {
        let Planned { problem, limits, .. } = &plan.problems[task.problem];
        if !task.solution.is_own || !result.ok || result.partial {
            continue;
        }
        if problem.derives_time_limit() && times_out(result) {
            probed.problems[task.problem].limits.time = limits.time.mul_f64(problem.margins.beyond);
            let limit = Duration::from_millis(result.time_limit_ms);
            let is_shown = |upper: &Task| {
                upper
                    .cases
                    .iter()
                    .filter_map(|&case| result.cases.get(case))
                    .any(|case| is_past_margin(problem, case, limit))
            };
            let upper = bounding(task.problem, problem, task.solution, Bound::Upper);
            probed.tasks.extend(upper.filter(|upper| !is_shown(upper)));
        } else if !problem.derives_time_limit()
            && let Some(lower) = bounding(task.problem, problem, task.solution, Bound::Lower)
            && let Some(slowest) =
                Slowest::of([result], limits.time, |case, _| lower.cases.binary_search(&case).is_ok())
            && slowest.time.mul_f64(problem.margins.multiplier.min(USUAL_ROOM)) > limits.time
        {
            let [time, limit] = [slowest.time, limits.time].map(text::duration);
            let message = format!(
                "{} takes {time}, which leaves little room under the time limit of {limit}",
                slowest.place
            );
            warnings.push(about(&problem.id, result, message));
        }
    }
    let results = run(&probed)?;
    for (task, Concluded { result, .. }) in probed.tasks.iter().zip(&results) {
        let [limit, wider] =
            [plan, &probed].map(|plan| text::duration(plan.problems[task.problem].limits.time));
        if result.verdict != Verdict::Skipped && !times_out(result) {
            let message = format!(
                "{} is too slow for the time limit of {limit}, but not for {wider}, so its verdict depends on the machine",
                result.path
            );
            warnings.push(about(&plan.problems[task.problem].problem.id, result, message));
        }
    }
    Ok(warnings)
}

/// For a solution that must be too slow by a margin: the overrun that shows it, and so spares a second run.
/// None where the bound on waiting would end the run first.
pub fn overrun_to_margin(problem: &Problem, solution: &Solution, runnable: &Runnable) -> Option<Duration> {
    let is_probed = problem.derives_time_limit() && solution.is_own && solution.expectation.is_slow();
    let limits = &runnable.limits;
    let margin = limits.time.mul_f64(problem.margins.beyond);
    let overrun = margin.saturating_sub(limits.time);
    (is_probed && overrun > limits.close_call() && margin < runnable.call().bounds.wall).then_some(overrun)
}

pub fn is_past_margin(problem: &Problem, case: &CaseResult, limit: Duration) -> bool {
    case.verdict == Verdict::TimeLimit && case.cpu_ms >= in_millis(limit) * problem.margins.beyond
}

fn about(problem: &str, result: &SolutionResult, message: String) -> Diagnostic {
    Diagnostic::new(Code::TimeMargin, message).of_problem(problem).of_solution(&result.path)
}

fn side_plan<'a>(plan: &Plan<'a>) -> Plan<'a> {
    Plan {
        problems: plan.problems.clone(),
        all_solutions: plan.all_solutions,
        is_timing: true,
        ..Plan::default()
    }
}

/// A solution on the cases by which it bounds the limit.
fn bounding<'a>(index: usize, problem: &Problem, solution: &'a Solution, bound: Bound) -> Option<Task<'a>> {
    let cases = solution.expectation.bounding(bound, problem.cases.len());
    (!cases.is_empty()).then(|| Task { problem: index, solution, cases: cases.into() })
}

fn times_out(result: &SolutionResult) -> bool {
    result.cases.iter().any(|case| case.verdict == Verdict::TimeLimit)
}

/// Changes whenever the problem does, or its files, or how solutions are built.
fn key(problem: &Problem, runner: &Runner) -> Digest {
    let measured = Problem { recipe: Default::default(), ..problem.clone() };
    let mut key = Digest::new("slowest").with_value(&(measured, runner.conditions.sanitize), runner.root());
    let timed = problem.timed_solutions().iter().map(|solution| &solution.source);
    key.add(runner.builder.digest_around(timed.clone(), &problem.folder));
    let sources = timed.chain(problem.judges()).flat_map(|source| source.files());
    for file in sources.chain(problem.cases.iter().flat_map(|case| case.all_files())) {
        key.add(Digest::of_file(&file).unwrap_or_default());
    }
    key
}
