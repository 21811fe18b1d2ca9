//! The threads that take jobs from the queue.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use super::Options;
use super::conclude::{Concluded, conclude};
use super::contestant::{Contestant, with_overrun};
use super::dedup::Dedup;
use super::queue::{Job, Progress, Queue, evidence_allowance};
use super::reuse::Reuse;
use super::time_limit::{is_past_margin, overrun_to_margin};
use crate::build::BuildFailure;
use crate::judge::{CaseOutcome, Judge, Keeper, Runner, RunnerError, Slot, Submission};
use crate::model::{Event, LocalPaths, Verdict};
use crate::plan::{Plan, Planned, Task};
use crate::process::Cancel;
use crate::suite::Problem;

/// How soon an idle thread notices an interruption.
const PATIENCE: Duration = Duration::from_millis(50);

struct Pool<'a> {
    plan: &'a Plan<'a>,
    runner: &'a Runner<'a>,
    options: &'a Options,
    on_event: &'a (dyn Fn(Event) + Sync),
    queue: Mutex<Queue<'a, Contestant>>,
    has_work: Condvar,
    /// Every job holds it shared, but for a run that must be alone.
    machine: RwLock<()>,
    reuse: Option<Reuse<'a>>,
    dedup: &'a Dedup,
    paths: LocalPaths,
    /// How many failures of a solution keep their files.
    most_kept: usize,
    concluded: Mutex<Vec<Option<Concluded>>>,
}

/// Grades every task of a plan, and returns the results in the plan's order. The solutions of `later` tasks are
/// built too, as builds fill the time before and between the first cases.
pub fn run<'a>(
    plan: &'a Plan<'a>,
    later: &[Task<'a>],
    runner: &'a Runner<'a>,
    options: &'a Options,
    dedup: &'a Dedup,
    on_event: &'a (dyn Fn(Event) + Sync),
) -> Result<Vec<Concluded>, RunnerError> {
    let later = if plan.tasks.is_empty() { &[] } else { later };
    let most_at_once = plan.tasks.iter().map(|task| task.cases.len().max(1)).sum::<usize>() + later.len();
    let jobs = options.jobs().min(most_at_once);
    let pool = Pool {
        plan,
        runner,
        options,
        on_event,
        queue: Mutex::new(Queue::new(plan, later, jobs, options.fail_fast)),
        has_work: Condvar::new(),
        machine: RwLock::default(),
        reuse: (options.reuse && options.environment.shortcuts).then(|| Reuse::new(plan, runner)),
        dedup,
        paths: options.environment.local_paths(runner.root()),
        // Cases end out of order, by as many as run at once.
        most_kept: evidence_allowance(plan) + jobs,
        concluded: Mutex::new(plan.tasks.iter().map(|_| None).collect()),
    };
    runner.on_threads(jobs, |slot| pool.work(slot))?;

    let unfinished = std::mem::replace(&mut *lock(&pool.queue), Queue::new(plan, &[], 0, false)).unfinished();
    let mut concluded = std::mem::take(&mut *lock(&pool.concluded));
    for (task, progress) in unfinished {
        concluded[task] = Some(conclude(plan, options, task, progress, None));
    }
    Ok(concluded.into_iter().flatten().collect())
}

/// The other threads would otherwise wait for ever for the job of one that panicked.
struct StopOnPanic<'a>(&'a Cancel);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Pool<'a> {
    fn work(&self, slot: &mut Slot) {
        let _guard = StopOnPanic(&self.options.cancel);
        while let Some(job) = self.next_job() {
            match job {
                Job::Prepare(problem) => {
                    let judge =
                        self.together(|| self.runner.judge(self.plan.problems[problem].problem, slot));
                    self.update(|queue| queue.prepared(problem, judge.map(Arc::new)));
                }
                Job::Build(task) => {
                    let contestant = self.together(|| self.build(task, slot));
                    self.update(|queue| queue.built(task, contestant.map(Arc::new)));
                }
                Job::BuildAhead(solution) => _ = self.together(|| self.runner.build_solution(solution, slot)),
                Job::Case { task, position, judge, program } => {
                    // A program that was killed along with the grader has not crashed.
                    let Some(judged) = self
                        .judge(task, position, &judge, &program, slot)
                        .filter(|_| !self.options.cancel.is_set())
                    else {
                        return;
                    };
                    program.failures.fetch_add(judged.result.verdict.is_failure().into(), Ordering::Relaxed);
                    (self.on_event)(Event::Advanced { cases: 1 });
                    lock(&self.queue).judged(task, position, judged);
                }
                Job::Conclude { task, progress } => self.conclude(task, progress, slot),
            }
        }
        self.has_work.notify_all();
    }

    fn next_job(&self) -> Option<Job<'a, Contestant>> {
        let mut queue = lock(&self.queue);
        while !self.options.cancel.is_set() {
            if let Some(job) = queue.next() {
                return Some(job);
            }
            if queue.is_finished() {
                break;
            }
            queue = self.has_work.wait_timeout(queue, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    fn together<T>(&self, job: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        job()
    }

    fn update(&self, change: impl FnOnce(&mut Queue<'a, Contestant>)) {
        change(&mut lock(&self.queue));
        self.has_work.notify_all();
    }

    fn build(&self, task: usize, slot: &mut Slot) -> Result<Contestant, BuildFailure> {
        let task = &self.plan.tasks[task];
        let built = self.runner.build_solution(task.solution, slot)?;
        let Planned { problem, limits, .. } = self.plan.problems[task.problem];
        let runnable = built.runnable(limits);
        let overrun =
            overrun_to_margin(problem, task.solution, &runnable).unwrap_or(runnable.limits.close_call());
        let earlier = self.reuse.as_ref().map(|reuse| reuse.recall(task, &built, &runnable));
        let submission = Submission::new(&task.solution.source, runnable);
        Ok(Contestant {
            overrunning: Mutex::new(with_overrun(&submission, overrun)),
            submission,
            warnings: built.warnings.clone(),
            earlier,
            failures: AtomicUsize::new(0),
        })
    }

    /// None once the solution has more failures than will keep their evidence.
    fn keeper(&self, task: &Task, contestant: &Contestant) -> Option<Keeper<'_>> {
        let is_wanted = contestant.failures.load(Ordering::Relaxed) < self.most_kept;
        let store = self.options.files.as_deref().filter(|_| is_wanted)?;
        let is_pressing = task.solution.expectation.is_accepted() || task.solution.author.is_some();
        Some(Keeper { store, paths: &self.paths, is_pressing })
    }

    fn judge(
        &self,
        task: usize,
        position: usize,
        judge: &Judge,
        contestant: &Contestant,
        slot: &mut Slot,
    ) -> Option<CaseOutcome> {
        let task = &self.plan.tasks[task];
        let case = &judge.problem.cases[task.cases[position]];
        let keeper = self.keeper(task, contestant);
        let mut run = || {
            self.run_case(judge.problem, contestant, |submission| {
                judge.judge_keeping(slot, submission, case, keeper)
            })
        };
        if !self.options.environment.shortcuts {
            return run();
        }
        let run = || match self.reuse.as_ref().zip(contestant.earlier.as_ref()) {
            Some((reuse, earlier)) => {
                reuse.unless_known(earlier, judge, task.problem, task.cases[position], run)
            }
            None => run(),
        };
        self.dedup.unless_known(
            judge.problem,
            task.solution,
            case,
            contestant.submission.runnable.limits.time,
            run,
        )
    }

    /// Runs a case beside the other jobs, and if that leaves a doubt, once more while they wait.
    fn run_case(
        &self,
        problem: &Problem,
        contestant: &Contestant,
        mut run: impl FnMut(&Submission) -> Option<CaseOutcome>,
    ) -> Option<CaseOutcome> {
        let plain = &contestant.submission;
        if self.plan.is_timing {
            return self.together(|| run(plain));
        }
        let (overrunning, limits) = (lock(&contestant.overrunning).clone(), &plain.runnable.limits);
        let first = self.together(|| run(&overrunning))?;
        if is_past_margin(problem, &first.result, limits.time) {
            *lock(&contestant.overrunning) = with_overrun(plain, limits.close_call());
        }
        if !first.is_in_doubt(limits) {
            return Some(first);
        }
        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        tracing::debug!(case = ?first.result.name, first.result.cpu_ms, first.was_starved, "running a case again, alone");
        let mut second = run(plain)?;
        second.result.rerun_alone = true;
        if second.result.verdict == Verdict::TimeLimit {
            second.result.message.push_str(", confirmed by a run alone");
        }
        Some(second)
    }

    fn conclude(&self, task: usize, progress: Progress<'a, Contestant>, slot: &mut Slot) {
        let planned = &self.plan.tasks[task];
        (self.on_event)(Event::Advanced {
            cases: planned.cases.len() - progress.results.iter().flatten().count(),
        });
        let concluded = conclude(self.plan, self.options, task, progress, Some(slot));
        if !self.plan.is_timing && !planned.solution.expectation.is_slow() {
            self.dedup.forget(self.plan.problems[planned.problem].problem, planned.solution);
        }
        (self.on_event)(Event::Graded {
            problem: &self.plan.problems[planned.problem].problem.id,
            solution: &concluded.result,
        });
        lock(&self.concluded)[task] = Some(concluded);
    }
}
