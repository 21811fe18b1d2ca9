//! The groups of options that several commands take.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::{Args, ValueEnum};

use crate::config::{
    CommandLine, Compare, DOUBTFUL_SECONDS, FlagOptions, Protocol, parse_size, parse_size_limit,
    parse_time_limit, parse_tolerance, split_words,
};
use crate::judge::{Environment, SandboxMode};
use crate::process::Cancel;
use crate::run::Options;

const CACHE_SIZE_VARIABLE: &str = "GRADER_CACHE_SIZE";
const MAX_JOBS: usize = 1024;

/// What the command line changes about how a program is built and limited.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Building and limits")]
pub struct Building {
    /// CPU time per case, such as 1.5s or 500ms
    #[arg(long, value_name = "TIME", value_parser = |text: &str| parse_time_limit(text, DOUBTFUL_SECONDS))]
    time_limit: Option<Duration>,
    /// Peak memory per case, such as 256MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    memory_limit: Option<u64>,
    /// Output per case, such as 64MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    output_limit: Option<u64>,
    /// Build C, C++ and Rust with checks for memory errors, overflow and undefined behaviour
    #[arg(long)]
    sanitize: bool,
    /// Build as for your own machine: -DLOCAL and warnings, no -DONLINE_JUDGE, and LOCAL=1
    #[arg(long)]
    local: bool,
    /// Add these words to the compiler's command, or to the interpreter's; may be repeated
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true, value_parser = checked_words)]
    flags: Vec<String>,
}

/// That, and how a case is judged.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Judging")]
pub struct Overrides {
    /// How to compare: lines, tokens, unordered, exact, contains, numbers or regex
    #[arg(long, value_name = "MODE", value_parser = |text: &str| Compare::try_from(text.to_owned()))]
    compare: Option<Compare>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Let YES equal yes
    #[arg(long)]
    ignore_case: bool,
    /// A program that judges each output, for a problem with several right answers
    #[arg(long, value_name = "SOURCE")]
    checker: Option<String>,
    /// A program that the solution talks to
    #[arg(long, value_name = "SOURCE")]
    interactor: Option<String>,
    /// How those two are called: testlib, icpc or cms
    #[arg(long, value_name = "NAME", value_parser = |text: &str| Protocol::try_from(text.to_owned()))]
    protocol: Option<Protocol>,
    #[command(flatten)]
    building: Building,
}

/// For every command that runs programs.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Running")]
pub struct Machine {
    /// How many jobs run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// How much confinement to insist on
    #[arg(long, value_name = "MODE", default_value = "auto", ignore_case = true)]
    pub sandbox: SandboxChoice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum SandboxChoice {
    Auto,
    Strict,
    Off,
}

impl Machine {
    /// Options that hold only what is here.
    pub fn options(&self, cancel: &Cancel) -> Result<Options> {
        if self.jobs.is_some_and(|jobs| jobs.get() > MAX_JOBS) {
            bail!("--jobs may be at most {MAX_JOBS}");
        }
        let sandbox = match self.sandbox {
            SandboxChoice::Auto => SandboxMode::Auto,
            SandboxChoice::Strict => SandboxMode::Strict,
            SandboxChoice::Off => SandboxMode::Off,
        };
        let mut environment = Environment { sandbox, ..Environment::default() };
        if let Ok(size) = std::env::var(CACHE_SIZE_VARIABLE) {
            environment.cache_size =
                parse_size(&size).map_err(|cause| anyhow!("{CACHE_SIZE_VARIABLE}: {cause}"))?;
        }
        Ok(Options { jobs: self.jobs, environment, cancel: cancel.clone(), ..Options::default() })
    }
}

fn checked_words(text: &str) -> Result<String, &'static str> {
    split_words(text).map(|_| text.to_owned()).ok_or("it has an unclosed quote")
}

impl Building {
    pub fn apply(&self, options: Options) -> Options {
        let Self { time_limit, memory_limit, output_limit, sanitize, local, .. } = *self;
        let words: Vec<String> = self.flags.iter().filter_map(|text| split_words(text)).flatten().collect();
        let folder = std::env::current_dir().ok().filter(|_| !words.is_empty()).unwrap_or_default();
        let flags = FlagOptions { words, folder, local, for_debugger: false };
        let settings = CommandLine { flags, ..CommandLine::default() };
        Options { time_limit, memory_limit, output_limit, settings, sanitize, ..options }
    }

    fn words(&self) -> impl Iterator<Item = String> {
        let size = |bytes: u64| {
            if bytes.is_multiple_of(1 << 20) { format!("{}MiB", bytes >> 20) } else { format!("{bytes}B") }
        };
        let words = [
            self.time_limit.map(|time| format!("--time-limit={}s", time.as_secs_f64())),
            self.memory_limit.map(|bytes| format!("--memory-limit={}", size(bytes))),
            self.output_limit.map(|bytes| format!("--output-limit={}", size(bytes))),
            self.sanitize.then(|| "--sanitize".into()),
            self.local.then(|| "--local".into()),
        ];
        words.into_iter().flatten().chain(self.flags.iter().map(|text| format!("--flags={text}")))
    }
}

impl Overrides {
    pub fn apply(&self, options: Options) -> Options {
        let Self { compare, tolerance, ignore_case, protocol, .. } = *self;
        let options = self.building.apply(options);
        let [checker, interactor] = [&self.checker, &self.interactor]
            .map(|path| path.as_ref().map(|path| std::path::absolute(path).unwrap_or(path.into())));
        let settings = CommandLine {
            compare,
            tolerance,
            ignore_case,
            checker,
            interactor,
            protocol,
            ..options.settings
        };
        Options { settings, ..options }
    }

    /// The same as words of a command.
    pub fn words(&self) -> Vec<String> {
        let words = [
            self.compare.map(|mode| format!("--compare={mode}")),
            self.tolerance.map(|error| format!("--tolerance={error:e}")),
            self.ignore_case.then(|| "--ignore-case".into()),
            self.checker.as_ref().map(|path| format!("--checker={path}")),
            self.interactor.as_ref().map(|path| format!("--interactor={path}")),
            self.protocol.map(|protocol| format!("--protocol={protocol}")),
        ];
        self.building.words().chain(words.into_iter().flatten()).collect()
    }
}
