//! A whole run, from a suite to its report.

use std::collections::HashSet;
use std::path::Path;
use std::time::Instant;

use super::conclude::Concluded;
use super::dedup::Dedup;
use super::fingerprint::{Contents, Fingerprints};
use super::generation::{self, Inputs};
use super::time_limit::{Derivation, check_margins};
use super::{Options, crashes, pool};
use crate::judge::{Runner, RunnerError};
use crate::model::{Code, Diagnostic, Event, FORMAT, Limits, ProblemResult, Report, Shard, in_millis};
use crate::plan::{Plan, Planned};
use crate::process::{Host, Os, Platform};
use crate::score;
use crate::suite::{Case, Problem, Suite, label};

impl Suite {
    /// Builds and runs the solutions, and returns the results. `on_event` hears of progress.
    ///
    /// Nothing is an `Err` here: a failing solution has its verdict, and what kept anything from
    /// being graded is in [`Report::errors`]. [`Report::outcome`] sums it all up.
    pub fn grade(&self, host: Host, options: &Options, on_event: impl Fn(Event) + Sync) -> Report {
        let mut report = grade(host, self, options, &on_event);
        report.withhold_hidden(options.show_hidden);
        report
    }
}

/// The report still holds what hidden cases showed.
pub fn grade(host: Host, suite: &Suite, options: &Options, on_event: &(dyn Fn(Event) + Sync)) -> Report {
    let started_at = Instant::now();
    let suite = options.applied_to(suite);
    let mut plan = Plan::new(&suite, &options.selection);
    let mut contents = Contents::default();
    let shard = options.shard.map(|share| {
        let heading = Fingerprints::new(&suite, options, &mut contents).shard(&plan, options, share);
        Shard { positions: plan.keep(share), ..heading }
    });
    let machine = shard.as_ref().map(|_| Os::host_name());
    let mut report = Report {
        shard,
        format: FORMAT,
        folder_in_repository: folder_in_repository(&suite.project.root),
        ..Report::default()
    };
    report.enrol(&plan.students);
    let foreseen = std::mem::take(&mut plan.diagnostics);
    let graded = match plan.tasks.is_empty() {
        true => Ok(Vec::new()),
        false => run(host, &suite, &mut plan, options, on_event, &mut report),
    };
    let graded = graded.and_then(|graded| match contents.first_changed() {
        Some(file) => Err(RunnerError(format!(
            "{} changed while this shard was being graded; grade it again",
            label(&suite.project.root, &file)
        ))),
        None => Ok(graded),
    });
    report.signal = options.cancel.signal();
    report.complete = graded.is_ok() && report.signal.is_none();
    report.add(foreseen);
    report.add(graded.as_ref().err().map(|error| Diagnostic::new(Code::RunFailed, error.to_string())));
    report.problems = plan.problems.iter().map(problem_result).collect();
    for (task, Concluded { mut result, diagnostics, .. }) in plan.tasks.iter().zip(graded.unwrap_or_default())
    {
        let problem = &mut report.problems[task.problem];
        problem.max_score = problem.max_score.max(result.max_score);
        result.host.clone_from(&machine);
        problem.solutions.push(result);
        plan.diagnostics.extend(diagnostics);
    }
    plan.diagnostics.sort_by_cached_key(|diagnostic| report.position_of(&diagnostic.subject));
    report.add(plan.diagnostics);
    report.total_marks();
    options.environment.local_paths(&suite.project.root).shorten_results(&mut report);
    report.elapsed_ms = in_millis(started_at.elapsed()).round();
    report
}

fn run<'a>(
    host: Host,
    suite: &'a Suite,
    plan: &mut Plan<'a>,
    options: &Options,
    on_event: &(dyn Fn(Event) + Sync),
    report: &mut Report,
) -> Result<Vec<Concluded>, RunnerError> {
    let on_compile = |path: &str| on_event(Event::Building { path });
    let makers = plan.problems.iter().flat_map(|planned| planned.problem.makers());
    let sources = plan.tasks.iter().map(|task| &task.solution.source).chain(makers).collect();
    Runner::open(suite, options.conditions(host, &on_compile), sources, |runner| {
        let concluded = run_with_generated_cases(plan, runner, options, on_event);
        report.sandbox = runner.launcher.sandbox();
        if concluded.is_ok() {
            plan.diagnostics.extend(runner.builder.warnings());
            report.add(runner.shortfall().map(|shortfall| Diagnostic::new(Code::WeakSandbox, shortfall)));
        }
        concluded
    })?
}

fn run_with_generated_cases(
    plan: &mut Plan,
    runner: &Runner,
    options: &Options,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<Vec<Concluded>, RunnerError> {
    let mut problems = Vec::new();
    for (index, Planned { problem, .. }) in plan.problems.iter().enumerate() {
        let tasks = plan.tasks_of(index);
        let mut planned = HashSet::new();
        if problem.cases.iter().any(Case::is_generated) {
            planned.extend(tasks.iter().flat_map(|task| task.cases.iter().copied()));
        }
        let wanted = |case| planned.contains(&case) || problem.derives_time_limit() && !tasks.is_empty();
        problems.push(generation::make(runner, problem, wanted, Inputs::Validated)?);
    }
    let mut whole = plan.clone();
    whole.problems.iter_mut().zip(&problems).for_each(|(planned, problem)| planned.problem = problem);
    let concluded = run_with_derived_limits(&mut whole, runner, options, on_event);
    plan.diagnostics = whole.diagnostics;
    for (planned, Planned { limits, time_limit_note, .. }) in plan.problems.iter_mut().zip(whole.problems) {
        (planned.limits, planned.time_limit_note) = (limits, time_limit_note);
    }
    concluded
}

fn run_with_derived_limits(
    plan: &mut Plan,
    runner: &Runner,
    options: &Options,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<Vec<Concluded>, RunnerError> {
    let dedup = Dedup::default();
    let run = |plan: &Plan, on_event: &(dyn Fn(Event) + Sync)| {
        pool::run(plan, &[], runner, options, &dedup, on_event)
    };
    let derivation = Derivation::new(plan, runner, |problem| !plan.tasks_of(problem).is_empty());
    on_event(Event::Started {
        solutions: plan.tasks.len(),
        cases: plan.tasks.iter().chain(&derivation.timed.tasks).map(|task| task.cases.len()).sum(),
    });
    let timings = pool::run(&derivation.timed, &plan.tasks, runner, options, &dedup, &|event| {
        if let Event::Advanced { .. } = event {
            on_event(event);
        }
    })?;
    derivation.finish(plan, &timings, runner);
    let mut concluded = run(plan, on_event)?;
    let warnings = check_margins(plan, &concluded, |plan| run(plan, &|_| {}))?;
    plan.diagnostics.extend(warnings);
    crashes::diagnose(plan, runner, &mut concluded, on_event)?;
    Ok(concluded)
}

/// The limits under which `grade` would run a problem, with what it would say of them.
pub fn limits_of(
    problem: &Problem,
    runner: &Runner,
    options: &Options,
) -> Result<(Limits, Vec<Diagnostic>), RunnerError> {
    let problem = generation::make(runner, problem, |_| problem.derives_time_limit(), Inputs::Validated)?;
    let mut plan = Plan { problems: vec![Planned::new(&problem)], ..Plan::default() };
    let derivation = Derivation::new(&plan, runner, |_| true);
    let timings = pool::run(&derivation.timed, &[], runner, options, &Dedup::default(), &|_| {})?;
    derivation.finish(&mut plan, &timings, runner);
    Ok((plan.problems[0].limits, plan.diagnostics))
}

fn problem_result(planned: &Planned) -> ProblemResult {
    let problem = planned.problem;
    ProblemResult {
        id: problem.id.clone(),
        time_limit_ms: in_millis(planned.limits.time).round() as u64,
        time_limit_note: planned.time_limit_note.clone(),
        memory_limit_kib: planned.limits.memory / 1024,
        max_score: score::unrun(&problem.scoring, problem.cases.len()).max,
        solutions: Vec::new(),
    }
}

fn folder_in_repository(root: &Path) -> String {
    let repository = root.ancestors().find(|folder| folder.join(".git").exists());
    repository
        .filter(|repository| *repository != root)
        .map(|repository| label(repository, root))
        .unwrap_or_default()
}
