//! A finished build, and how to run it under given limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::command::{Values, binary_in};
use super::toolchain::Tool;
use crate::cache::Witness;
use crate::config::Language;
use crate::model::{LEAST_OVERRUN, Limits, MIB};
use crate::process::{Access, Bounds, Call, Program};

const MAX_PROCESSES: usize = 64;
/// Sanitizers make a program this much slower and larger.
const SANITIZER_COST: u32 = 3;
/// The leak check needs ptrace, and a leak is no fault in a solution. Only a trace leads from a fault in
/// the standard library to the solution's own line.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:print_legend=0:handle_abort=1:handle_sigill=1"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

#[derive(Clone, Debug)]
pub struct Built {
    /// Changes whenever the program does.
    pub digest: String,
    /// What the compiler warned of, one line for each.
    pub warnings: Vec<String>,
    /// Those of its files that a run reads where they lie, as they were when the digest was taken.
    pub(super) files: Witness,
    /// Which of several entry points it starts at, and how to choose another.
    pub(super) choice: Option<String>,
    pub(super) language: Option<Arc<Language>>,
    pub(super) tools: Vec<Arc<Tool>>,
    /// The executable, where the command's first word names a tool or there is no command.
    pub(super) executable: Option<PathBuf>,
    /// The command, or what follows the executable.
    pub(super) words: Vec<String>,
    pub(super) values: Values,
    pub(super) common: Arc<Access>,
    pub(super) own: Access,
    pub(super) is_sanitized: bool,
    pub(super) is_local: bool,
    /// The folder of a program that has several files.
    pub(super) folder: Option<PathBuf>,
}

/// A program with its limits.
#[derive(Clone, Debug)]
pub struct Runnable {
    /// With the language's time factor. The memory is without its allowance for a runtime.
    pub limits: Limits,
    /// The folder of a program that has several files.
    pub folder: Option<PathBuf>,
    /// Whether `--sanitize` would add checks that it does not have.
    pub could_be_sanitized: bool,
    pub is_sanitized: bool,
    program: Arc<Program>,
    bounds: Bounds,
    has_language: bool,
}

impl Built {
    /// The one file that is the whole program, where a compiler wrote one.
    pub fn binary(&self) -> Option<PathBuf> {
        let language = self.language.as_ref().filter(|language| language.is_native())?;
        Some(binary_in(self.folder.as_ref().filter(|_| language.works_in_copy).unwrap_or(&self.values.dir)))
    }

    pub fn runnable(&self, limits: Limits) -> Runnable {
        let language = self.language.as_deref();
        let cost = if self.is_sanitized { SANITIZER_COST } else { 1 };
        let time = limits.time.mul_f64(language.map_or(1.0, Language::time_factor)) * cost;
        let sanitizer_room = if self.is_sanitized { 512 * MIB } else { 0 };
        let memory =
            limits.memory * u64::from(cost) + sanitizer_room + language.map_or(0, Language::memory_extra);

        let values = Values { memory: limits.memory, ..self.values.clone() };
        let argv = self.executable.iter().map(OsString::from).chain(values.expand_all(&self.words)).collect();
        let mut env = values.environment(language, &self.tools);
        env.push(("RUST_MIN_STACK".into(), limits.memory.to_string().into()));
        let mut added = language.iter().flat_map(|language| &language.added_flags);
        let has_checks = self.is_sanitized || added.any(|flag| flag.starts_with("-fsanitize="));
        if has_checks {
            env.extend(SANITIZER_OPTIONS.map(|(name, value)| (name.into(), value.into())));
        }
        if self.is_local {
            env.push(("LOCAL".into(), "1".into()));
        }
        let mut access = Access::clone(&self.common);
        access.read.extend(self.own.read.iter().cloned());
        access.list.extend(self.own.list.iter().cloned());
        // Only an interpreter has to list folders, to find modules.
        access.list.retain(|_| self.executable.is_some() && !self.tools.is_empty());

        let bounds = Bounds {
            cpu: time,
            overrun: LEAST_OVERRUN,
            wall: 2 * time + Duration::from_secs(1),
            memory,
            // A little more, so that endless recursion meets the memory limit and not the stack's. But a
            // sanitizer can show the recursion only if the stack ends first.
            stack: if self.is_sanitized { limits.memory * u64::from(cost) } else { memory + 16 * MIB },
            output: limits.output,
            disk: limits.output,
            processes: MAX_PROCESSES,
        };
        Runnable {
            limits: Limits { time, ..limits },
            folder: self.folder.clone(),
            could_be_sanitized: !self.is_sanitized
                && language.is_some_and(|language| !language.sanitize.0.is_empty()),
            is_sanitized: has_checks,
            program: Arc::new(Program { argv, env, access }),
            bounds,
            has_language: language.is_some(),
        }
    }
}

impl Runnable {
    /// Whether this is the executable at that path, just as its author handed it in or had it made.
    pub fn is_prebuilt(&self, path: &Path) -> bool {
        (!self.has_language || path.is_relative()) && self.program.argv.first().is_some_and(|own| own == path)
    }

    pub fn call(&self) -> Call {
        Call::new(&self.program, self.bounds)
    }

    /// The same, with no more stack than this.
    pub fn with_stack(mut self, bytes: u64) -> Self {
        self.bounds.stack = bytes;
        self
    }

    /// The same, stopped once it has used this much CPU time past its limit.
    pub fn with_overrun(mut self, overrun: Duration) -> Self {
        self.bounds.overrun = overrun;
        self
    }

    /// The same, stopped after this much wall time.
    pub fn with_wall(mut self, wall: Duration) -> Self {
        self.bounds.wall = wall;
        self
    }
}
