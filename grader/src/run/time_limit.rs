//! Deriving an ICPC package's time limit from its own solutions, and checking the limit's margins.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::conclude::Concluded;
use crate::cache::{Cache, Digest, Stamp};
use crate::judge::SessionError;
use crate::model::{Bound, SolutionResult, Verdict, text};
use crate::plan::{Plan, Planned, Task};
use crate::suite::{Problem, Solution, Timing};

/// The limit under which solutions are timed.
const CEILING: Duration = Duration::from_secs(30);
/// A stated limit is not expected to leave more room than this, whatever the format derives by.
const USUAL_ROOM: f64 = 2.0;

/// The slowest run that has to fit.
#[derive(Clone, Serialize, Deserialize)]
struct Slowest {
    seconds: f64,
    place: String,
}

/// The measuring that a plan needs before it can run.
pub struct Derivation<'a> {
    /// All of a package's own solutions and cases count, whatever the plan itself leaves out.
    pub timed: Plan<'a>,
    /// The problems that state no limit, each with its last measurement if that is to be used.
    measured: Vec<(usize, Option<Slowest>)>,
}

/// A plan that was narrowed takes the last measurement, if nothing has changed since.
pub fn prepare<'a>(plan: &Plan<'a>, cache: &Cache) -> Derivation<'a> {
    let mut timed = side_plan(plan);
    let mut measured: Vec<(usize, Option<Slowest>)> = Vec::new();
    for (index, planned) in plan.problems.iter().enumerate() {
        let problem = planned.problem;
        if !problem.derives_time_limit() || planned.fault.is_some() || tasks_of(plan, index).is_empty() {
            continue;
        }
        let bounding =
            problem.solutions.iter().filter_map(|solution| bounding(index, problem, solution, Bound::Lower));
        let bounding: Vec<Task> = bounding.collect();
        let is_planned = |task: &Task| {
            let is_same = |planned: &Task| std::ptr::eq(planned.solution, task.solution);
            tasks_of(plan, index)
                .iter()
                .any(|planned| is_same(planned) && planned.cases.len() == problem.cases.len())
        };
        let known = if bounding.iter().all(is_planned) { None } else { cache.recall(&key(problem)) };
        if known.is_none() {
            timed.problems[index].limits.time = CEILING;
            timed.tasks.extend(bounding);
        }
        measured.push((index, known));
    }
    Derivation { timed, measured }
}

/// Sets the limit of each problem that states none, given the results of `derivation.timed`.
pub fn derive(plan: &mut Plan, derivation: Derivation, results: &[Concluded], cache: &Cache) {
    let Derivation { timed, measured } = derivation;
    for (index, known) in measured {
        let own = || timed.tasks.iter().zip(results).filter(|(task, _)| task.problem == index);
        let own = || own().map(|(_, concluded)| &concluded.result);
        let planned = &mut plan.problems[index];
        let (endless, ended): (Vec<_>, Vec<_>) = own().partition(|result| times_out(result));
        plan.warnings.extend(endless.iter().map(|result| {
            format!(
                "{} ran past {}, so it does not count for the time limit",
                result.path,
                text::duration(CEILING)
            )
        }));
        let fresh = slowest(ended, CEILING, |_| true);
        let is_finished = own().all(|result| result.verdict != Verdict::Skipped);
        if let Some(fresh) = fresh.as_ref().filter(|_| is_finished) {
            let _ = cache.remember(&key(planned.problem), fresh);
        }
        match known.or(fresh).zip(planned.problem.timing) {
            Some((slowest, timing)) => settle(planned, &slowest, timing),
            None if !is_finished => {}
            None => plan.warnings.push(format!(
                "{}: no time limit is stated and no accepted submission could be timed, so {} is used; set `time_limit`",
                planned.problem.id,
                text::duration(planned.limits.time)
            )),
        }
    }
}

fn settle(planned: &mut Planned, slowest: &Slowest, timing: Timing) {
    let needed = slowest.seconds * timing.multiplier;
    let steps = (needed / timing.resolution.as_secs_f64()).ceil().max(1.0);
    planned.limits.time = timing.resolution.saturating_mul(steps as u32);
    planned.time_limit_note = Some(format!(
        "{} ({}) × {} = {}, rounded up to {}",
        text::millis(slowest.seconds * 1000.0),
        slowest.place,
        timing.multiplier,
        text::millis(needed * 1000.0),
        text::duration(planned.limits.time)
    ));
}

/// Warnings about limits that leave too little room. Only for a derived limit are solutions run past it.
pub fn margins<'a>(
    plan: &Plan<'a>,
    results: &[Concluded],
    run: impl Fn(&Plan<'a>) -> Result<Vec<Concluded>, SessionError>,
) -> Result<Vec<String>, SessionError> {
    let mut warnings = Vec::new();
    let mut probed = side_plan(plan);
    for (task, Concluded { result, .. }) in plan.tasks.iter().zip(results) {
        let Planned { problem, limits, .. } = &plan.problems[task.problem];
        let Some(timing) = problem.timing.filter(|_| result.ok && !result.partial) else { continue };
        if timing.is_derived && times_out(result) {
            probed.problems[task.problem].limits.time = limits.time.mul_f64(timing.margin);
            probed.tasks.extend(bounding(task.problem, problem, task.solution, Bound::Upper));
        } else if !timing.is_derived
            && let Some(lower) = bounding(task.problem, problem, task.solution, Bound::Lower)
            && let Some(slowest) = slowest([result], limits.time, |case| lower.cases.contains(&case))
            && slowest.seconds * timing.multiplier.min(USUAL_ROOM) > limits.time.as_secs_f64()
        {
            warnings.push(format!(
                "{} takes {}, which leaves little room under the time limit of {}",
                slowest.place,
                text::millis(slowest.seconds * 1000.0),
                text::duration(limits.time)
            ));
        }
    }
    let results = run(&probed)?;
    for (task, Concluded { result, .. }) in probed.tasks.iter().zip(&results) {
        let (limit, wider) =
            (plan.problems[task.problem].limits.time, probed.problems[task.problem].limits.time);
        if result.verdict != Verdict::Skipped && !times_out(result) {
            warnings.push(format!(
                "{} is too slow for the time limit of {}, but not for {}, so its verdict depends on the machine",
                result.path,
                text::duration(limit),
                text::duration(wider)
            ));
        }
    }
    Ok(warnings)
}

fn side_plan<'a>(plan: &Plan<'a>) -> Plan<'a> {
    Plan {
        problems: plan.problems.clone(),
        all_solutions: plan.all_solutions,
        is_timing: true,
        ..Plan::default()
    }
}

fn tasks_of<'p, 'a>(plan: &'p Plan<'a>, problem: usize) -> &'p [Task<'a>] {
    let before = |problem| plan.tasks.partition_point(|task| task.problem < problem);
    &plan.tasks[before(problem)..before(problem + 1)]
}

/// A solution on the cases by which it bounds the limit. Only the package's own have a say.
fn bounding<'a>(index: usize, problem: &Problem, solution: &'a Solution, bound: Bound) -> Option<Task<'a>> {
    let cases = solution.expectation.bounding(bound, problem.cases.len());
    let is_own = solution.source.path.starts_with(problem.folder.join("submissions"));
    (is_own && !cases.is_empty()).then(|| Task { problem: index, solution, cases: cases.into() })
}

fn times_out(result: &SolutionResult) -> bool {
    result.cases.iter().any(|case| case.verdict == Verdict::TimeLimit)
}

/// In seconds of a language without a time factor, for results that were got under `limit`.
fn slowest<'r>(
    results: impl IntoIterator<Item = &'r SolutionResult>,
    limit: Duration,
    counts: impl Fn(usize) -> bool + Copy,
) -> Option<Slowest> {
    let runs = results.into_iter().flat_map(|result| {
        let ran = result.cases.iter().enumerate().filter(move |(position, case)| {
            !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) && counts(*position)
        });
        ran.map(move |(_, case)| {
            (case.cpu_ms / result.time_limit_ms as f64 * limit.as_secs_f64(), result, case)
        })
    });
    let (seconds, result, case) = runs.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let case = if case.hidden { "a hidden case" } else { &case.name };
    Some(Slowest { seconds, place: format!("{} on {case}", result.path) })
}

/// Changes whenever the package or its settings do.
fn key(problem: &Problem) -> Digest {
    let sources = problem.solutions.iter().flat_map(|solution| solution.source.files());
    let helpers = problem.checker.iter().chain(&problem.interactor).flat_map(|helper| helper.source.files());
    let data = problem.cases.iter().map(|case| case.input.clone());
    let stamps: Vec<_> = sources.chain(helpers).chain(data).map(|file| Stamp::of(&file)).collect();
    Digest::new("slowest").with(format!("{problem:?} {stamps:?}"))
}
