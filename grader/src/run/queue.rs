//! What to do next. This is only bookkeeping: the pool does the work.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use crate::build::BuildFailure;
use crate::judge::{CaseOutcome, Judge};
use crate::model::Verdict;
use crate::plan::{Plan, Task};
use crate::score;
use crate::suite::Solution;

/// How many failures of a run keep their evidence, shared equally among its solutions.
const EVIDENCE_BUDGET: usize = 20_000;
const LEAST_EVIDENCE: usize = 3;

/// `P` is a solution that is ready to run.
pub enum Job<'a, P> {
    /// Build a problem's checker and interactor.
    Prepare(usize),
    Build(usize),
    /// For a later plan, which will find it built.
    BuildAhead(&'a Solution),
    Case {
        task: usize,
        position: usize,
        judge: Arc<Judge<'a>>,
        program: Arc<P>,
    },
    /// A task has no case left to run, or could not be built.
    Conclude {
        task: usize,
        progress: Progress<'a, P>,
    },
}

pub struct Progress<'a, P> {
    pub judge: Option<Result<Arc<Judge<'a>>, BuildFailure>>,
    pub program: Option<Result<Arc<P>, BuildFailure>>,
    /// By position among the task's cases.
    pub results: Vec<Option<CaseOutcome>>,
    next: usize,
    running: usize,
    failures: usize,
    skipped: Skipped,
}

/// The cases that earlier failures have made pointless.
#[derive(Default)]
pub struct Skipped {
    after: Option<usize>,
    cases: HashSet<usize>,
}

impl Skipped {
    pub fn holds(&self, case: usize) -> bool {
        self.after.is_some_and(|failed| case > failed) || self.cases.contains(&case)
    }

    pub fn note(&mut self, plan: &Plan, task: &Task, case: usize, verdict: Verdict, fail_fast: bool) {
        if verdict.is_failure() {
            let scoring = &plan.problems[task.problem].problem.scoring;
            self.cases.extend(score::ruled_out(scoring, &task.solution.expectation, case, verdict));
            let stops = if plan.is_timing { verdict == Verdict::TimeLimit } else { fail_fast };
            self.after = self.after.into_iter().chain(stops.then_some(case)).min();
        }
    }
}

pub struct Queue<'a, P> {
    plan: &'a Plan<'a>,
    jobs: usize,
    fail_fast: bool,
    unprepared: VecDeque<usize>,
    unbuilt: VecDeque<usize>,
    ahead: VecDeque<&'a Solution>,
    /// Tasks that are built and have cases left to start.
    ready: VecDeque<usize>,
    done: VecDeque<usize>,
    progress: Vec<Option<Progress<'a, P>>>,
}

/// How many failing cases of a solution keep their evidence.
pub fn evidence_allowance(plan: &Plan) -> usize {
    (EVIDENCE_BUDGET / plan.all_solutions.max(1)).max(LEAST_EVIDENCE)
}

impl<'a, P> Queue<'a, P> {
    pub fn new(plan: &'a Plan<'a>, later: &[Task<'a>], jobs: usize, fail_fast: bool) -> Self {
        let (sound, faulty): (Vec<usize>, Vec<usize>) =
            (0..plan.tasks.len()).partition(|&task| plan.problems[plan.tasks[task].problem].fault.is_none());
        let mut unprepared: Vec<usize> = sound.iter().map(|&task| plan.tasks[task].problem).collect();
        unprepared.dedup();
        let mut unbuilt = sound;
        unbuilt.sort_by(|&a, &b| {
            plan.expected_seconds(&plan.tasks[b]).total_cmp(&plan.expected_seconds(&plan.tasks[a]))
        });
        let own: HashSet<_> =
            plan.tasks.iter().map(|task| (task.problem, &task.solution.source.entry)).collect();
        let ahead = later.iter().filter(|task| {
            plan.problems[task.problem].fault.is_none()
                && !own.contains(&(task.problem, &task.solution.source.entry))
        });
        let fresh = |_| {
            Some(Progress {
                judge: None,
                program: None,
                results: Vec::new(),
                next: 0,
                running: 0,
                failures: 0,
                skipped: Skipped::default(),
            })
        };
        let progress = plan.tasks.iter().map(fresh).collect();
        Self {
            plan,
            jobs,
            fail_fast,
            unprepared: unprepared.into(),
            unbuilt: unbuilt.into(),
            ahead: ahead.map(|task| task.solution).collect(),
            ready: VecDeque::new(),
            done: faulty.into(),
            progress,
        }
    }

    /// Whether no job will ever come again.
    pub fn is_finished(&self) -> bool {
        self.progress.iter().all(Option::is_none)
    }

    pub fn next(&mut self) -> Option<Job<'a, P>> {
        if let Some(task) = self.done.pop_front() {
            return self.progress[task].take().map(|progress| Job::Conclude { task, progress });
        }
        if let Some(problem) = self.unprepared.pop_front() {
            return Some(Job::Prepare(problem));
        }
        // Cases come first, so that results flow. But the last builds go ahead, so that their
        // cases do not trail on after everything else.
        let is_waiting = |task: &usize| self.progress[*task].as_ref().is_some_and(|own| own.running == 0);
        let waiting = self.ready.iter().copied().find(is_waiting);
        if waiting.is_none() || self.unbuilt.len() <= 4 * self.jobs {
            let build = self.unbuilt.pop_front().map(Job::Build);
            if let Some(build) = build.or_else(|| self.ahead.pop_front().map(Job::BuildAhead)) {
                return Some(build);
            }
        }
        // A second case of one solution comes last, as the failure of the first may make it pointless.
        let is_meant_to_pass = |task: &usize| self.plan.tasks[*task].solution.expectation.is_accepted();
        let task = waiting
            .or_else(|| self.ready.iter().copied().find(is_meant_to_pass))
            .or(self.ready.front().copied())?;
        let progress = self.progress[task].as_mut()?;
        let (judge, program) = (progress.judge.clone()?.ok()?, progress.program.clone()?.ok()?);
        let position = progress.next;
        (progress.next, progress.running) = (position + 1, progress.running + 1);
        self.advance(task);
        Some(Job::Case { task, position, judge, program })
    }

    pub fn prepared(&mut self, problem: usize, judge: Result<Arc<Judge<'a>>, BuildFailure>) {
        let first = self.plan.tasks.partition_point(|task| task.problem < problem);
        for task in
            (first..self.plan.tasks.len()).take_while(|&task| self.plan.tasks[task].problem == problem)
        {
            self.progress[task].iter_mut().for_each(|progress| progress.judge = Some(judge.clone()));
            self.begin(task);
        }
    }

    pub fn built(&mut self, task: usize, program: Result<Arc<P>, BuildFailure>) {
        if let Some(progress) = &mut self.progress[task] {
            progress.program = Some(program);
        }
        self.begin(task);
    }

    pub fn judged(&mut self, task: usize, position: usize, mut judged: CaseOutcome) {
        let (Some(progress), planned) = (&mut self.progress[task], &self.plan.tasks[task]) else { return };
        progress.skipped.note(
            self.plan,
            planned,
            planned.cases[position],
            judged.result.verdict,
            self.fail_fast,
        );
        // Counting only earlier cases keeps this from depending on the order in which they end.
        if judged.result.verdict.is_failure() {
            progress.failures += 1;
            let later = progress.results[position + 1..progress.next].iter().flatten().count();
            if progress.failures.saturating_sub(later) > evidence_allowance(self.plan) {
                judged.result.evidence = None;
            }
        }
        (progress.results[position], progress.running) = (Some(judged), progress.running - 1);
        self.advance(task);
    }

    /// What an interrupted run leaves.
    pub fn unfinished(self) -> impl Iterator<Item = (usize, Progress<'a, P>)> {
        self.progress.into_iter().enumerate().filter_map(|(task, progress)| Some((task, progress?)))
    }

    fn begin(&mut self, task: usize) {
        let Some(progress) = &mut self.progress[task] else { return };
        match (&progress.judge, &progress.program) {
            (Some(Ok(_)), Some(Ok(_))) => {
                progress.results.resize_with(self.plan.tasks[task].cases.len(), || None);
                self.ready.push_back(task);
                self.advance(task);
            }
            (Some(_), Some(_)) => self.done.push_back(task),
            _ => {}
        }
    }

    /// Moves past skipped cases, and takes a task off the list once it has none left.
    fn advance(&mut self, task: usize) {
        let (Some(progress), cases) = (&mut self.progress[task], &self.plan.tasks[task].cases) else {
            return;
        };
        while cases.get(progress.next).is_some_and(|&case| progress.skipped.holds(case)) {
            progress.next += 1;
        }
        if progress.next == cases.len() {
            self.ready.retain(|&other| other != task);
            self.done.extend((progress.running == 0).then_some(task));
        }
    }
}
