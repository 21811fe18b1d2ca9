//! The one way in which a command builds and runs programs: the cache, the workers and the judges.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::{Environment, Judge, SandboxMode, Slot, nonsense};
use crate::build::{BuildFailure, Builder, Built, InputLog};
use crate::cache::Cache;
use crate::model::Sandbox;
use crate::process::{Cancel, Confinement, Host, Launcher, Os, Platform, Worker};
use crate::suite::{Problem, ReadScope, Solution, Source, Suite};

/// Why nothing can be graded on this machine as it is.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RunnerError(pub(crate) String);

impl RunnerError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// How one command runs its programs.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub host: Host,
    pub environment: &'a Environment,
    pub cancel: &'a Cancel,
    pub jobs: usize,
    /// Whether solutions are built with their language's run-time checks.
    pub sanitize: bool,
    /// Is told each source for which a compiler has to be started.
    pub on_compile: &'a (dyn Fn(&str) + Sync),
    pub input_log: Option<&'a InputLog>,
}

pub struct Runner<'a> {
    pub suite: &'a Suite,
    pub cache: &'a Cache,
    pub launcher: &'a Launcher,
    pub builder: &'a Builder<'a>,
    pub conditions: Conditions<'a>,
    has_students: bool,
    confinement: Mutex<Option<Confinement>>,
}

impl<'a> Runner<'a> {
    /// Does some work, and then cuts the cache back to its size. `sources` are the programs that will
    /// be built, so that they can share the work.
    pub fn open<T>(
        suite: &Suite,
        conditions: Conditions,
        sources: Vec<&Source>,
        work: impl FnOnce(&Runner) -> T,
    ) -> Result<T, RunnerError> {
        let Conditions { host, environment, cancel, sanitize, on_compile, .. } = conditions;
        let mut cache = Cache::open(&environment.cache_folder).map_err(RunnerError::new)?;
        if !environment.shortcuts {
            cache = cache.without_memory().map_err(RunnerError::new)?;
        }
        let confine = environment.sandbox != SandboxMode::Off;
        let secrets = suite.secrets(cache.folder(), cache.state.folder());
        let launcher = Launcher::new(host, confine, secrets, cancel.clone()).map_err(RunnerError::new)?;
        let has_students = sources.iter().any(|source| source.is_students());
        let builder = Builder::new(suite, &cache, &launcher)
            .expecting(sources, conditions.jobs)
            .sanitizing(sanitize)
            .logging(conditions.input_log)
            .reporting(on_compile);
        let outcome = work(&Runner {
            suite,
            cache: &cache,
            launcher: &launcher,
            builder: &builder,
            conditions,
            has_students,
            confinement: Mutex::default(),
        });
        drop(builder);
        cache.trim(environment.cache_size);
        Ok(outcome)
    }

    pub fn root(&self) -> &'a Path {
        &self.suite.project.root
    }

    /// Fails when no worker starts, or when there is less confinement than the programs need.
    pub fn slot(&self) -> Result<Slot<'a>, RunnerError> {
        let mut solution = Worker::for_solutions(self.launcher);
        let confinement = solution.confinement().map_err(RunnerError::new)?;
        if let Ok(mut known) = self.confinement.lock() {
            *known = Some(confinement);
        }
        match (self.shortfall(), self.conditions.environment.sandbox) {
            (Some(shortfall), SandboxMode::Strict) => {
                Err(RunnerError(format!("--sandbox strict refuses to grade: {shortfall}")))
            }
            (Some(shortfall), _) if self.has_students => Err(RunnerError(format!(
                "students' code runs only when it is confined, and {shortfall}. {}. To run it with your own \
                 rights all the same, give --sandbox off",
                way_to_confine(confinement)
            ))),
            _ => Ok(Slot {
                cache: self.cache,
                solution,
                judge: Worker::for_judge(self.launcher),
                further: Vec::new(),
            }),
        }
    }

    /// Builds a program with the worker that may see what the program may.
    pub fn build(&self, source: &Source, slot: &mut Slot) -> Result<Arc<Built>, BuildFailure> {
        let worker = if source.read_scope == ReadScope::Judge { &mut slot.judge } else { &mut slot.solution };
        match self.builder.build(source, worker) {
            // A compiler that was killed along with the grader has found no error.
            Err(_) if self.conditions.cancel.is_set() => Err(BuildFailure::Cancelled),
            built => built,
        }
    }

    pub fn build_solution(&self, solution: &Solution, slot: &mut Slot) -> Result<Arc<Built>, BuildFailure> {
        match &solution.rejection {
            Some(cause) => Err(BuildFailure::Compile(cause.clone())),
            None => self.build(&solution.source, slot),
        }
    }

    /// A program that others rely on, so that a compile error in it is the judge's fault. `role` names
    /// it in a message: `checker`.
    pub fn build_helper(
        &self,
        role: &str,
        source: &Source,
        slot: &mut Slot,
    ) -> Result<Arc<Built>, BuildFailure> {
        self.build(source, slot).map_err(|failure| match failure {
            BuildFailure::Compile(said) => BuildFailure::Judge(format!(
                "the {role} {} does not build:\n{}",
                source.label,
                said.trim_end()
            )),
            other => other,
        })
    }

    /// The problem's judge, built but not yet tried on nonsense.
    pub fn untried_judge<'p>(
        &self,
        problem: &'p Problem,
        slot: &mut Slot,
    ) -> Result<Judge<'p>, BuildFailure> {
        Judge::new(problem, |role, source| self.build_helper(role, source, slot))
    }

    /// The problem's judge, unless its checker accepts anything.
    pub fn judge<'p>(&self, problem: &'p Problem, slot: &mut Slot) -> Result<Judge<'p>, BuildFailure> {
        let judge = self.untried_judge(problem, slot)?;
        match nonsense::try_once(&judge, self.builder, self.cache, self.root(), slot)? {
            Some(cause) => Err(BuildFailure::Judge(cause)),
            None => Ok(judge),
        }
    }

    /// Does a job for each item, side by side, and returns the outcomes in the items' order. An
    /// interruption leaves some out.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        job: impl Fn(&I, &mut Slot) -> T + Sync,
    ) -> Result<Vec<T>, RunnerError> {
        let (next, outcomes) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        self.on_threads(items.len(), |slot| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let indices =
                indices.take_while(|&index| index < items.len() && !self.conditions.cancel.is_set());
            let done: Vec<_> = indices.map(|index| (index, job(&items[index], slot))).collect();
            if let Ok(mut all) = outcomes.lock() {
                all.extend(done);
            }
        })?;
        let mut outcomes = outcomes.into_inner().map_err(RunnerError::new)?;
        outcomes.sort_by_key(|(index, _)| *index);
        Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }

    /// Calls `work` on a thread for each job, but on no more than `most`.
    pub fn on_threads(&self, most: usize, work: impl Fn(&mut Slot) + Sync) -> Result<(), RunnerError> {
        if most == 0 {
            return Ok(());
        }
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.conditions.jobs.min(most));
        let outcomes = threads
            .build()
            .map_err(RunnerError::new)?
            .broadcast(|_| self.slot().map(|mut slot| work(&mut slot)));
        // A system that is short of processes or files can still work with fewer jobs.
        if outcomes.iter().any(Result::is_ok) { Ok(()) } else { outcomes.into_iter().collect() }
    }

    /// The mechanisms in force, once there has been a slot.
    pub fn confinement(&self) -> Option<Confinement> {
        *self.confinement.lock().ok()?
    }

    /// What confinement was asked for and is not in force, in words.
    pub fn shortfall(&self) -> Option<String> {
        let confinement =
            self.confinement().filter(|_| self.conditions.environment.sandbox != SandboxMode::Off)?;
        let Sandbox { files, network, processes } = self.launcher.sandbox();
        let open = [
            (files, "read and change your files"),
            (network, "use the network"),
            (processes, "signal other processes"),
        ];
        let open: Vec<&str> = open.into_iter().filter(|(held, _)| !held).map(|(_, risk)| risk).collect();
        let lacks = match confinement {
            Confinement { portable: true, .. } => Os::WHY_UNCONFINED,
            Confinement { seccomp: false, .. } => "this system has no seccomp filters",
            Confinement { landlock: 0, .. } => "this system has no Landlock",
            Confinement { shows_secrets: true, .. } => {
                "this system allows neither namespaces nor a supervisor of system calls"
            }
            _ => "this system's Landlock is old and it allows no namespaces",
        };
        (!open.is_empty()).then(|| format!("{lacks}, so solutions can {}", open.join(", and ")))
    }
}

fn way_to_confine(confinement: Confinement) -> &'static str {
    match confinement {
        Confinement { portable: true, .. } => Os::WAY_TO_LINUX,
        Confinement { seccomp: false, .. } => {
            "Grade on a host or in a container that lets programs use seccomp"
        }
        Confinement { shows_secrets: true, landlock: 1.., .. } => {
            "Grade on a host or in a container that allows user namespaces"
        }
        _ => {
            "Grade on Linux 5.13 or later with `landlock` in the kernel's `lsm=` list; a container's seccomp \
             profile must allow the landlock calls"
        }
    }
}
