use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, anyhow, bail};
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::{Context, SUCCESS};
use crate::build::{BuildFailure, Builder, programs_of};
use crate::config::{Language, Project, Sample};
use crate::judge::Runner;
use crate::model::{Limits, MIB, Sandbox, text};
use crate::process::{Confinement, Os, Platform, Stdin, Transcript, Worker};
use crate::report::{json, pad, plain};
use crate::run::Options;
use crate::suite::{Source, Suite};

const SAMPLE_LIMITS: Limits = Limits { time: Duration::from_secs(20), memory: 256 * MIB, output: MIB };

/// Try out the toolchains, and show the sandbox that this machine has
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  grader doctor")]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Findings {
    languages: Vec<Toolchain>,
    sandbox: Sandbox,
    #[serde(skip)]
    confinement: Confinement,
    cache_folder: String,
    cache_bytes: u64,
}

#[derive(Serialize)]
struct Toolchain {
    name: String,
    extensions: Vec<String>,
    status: Status,
    /// Whether it is there and not broken.
    found: bool,
    /// The version, what went wrong, or what is missing and how to get it.
    message: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    /// A sample program was built, and gave its answer.
    Works,
    /// A project's own language has no sample.
    Untried,
    Broken,
    Missing,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let suite = Suite::empty(Project::load(Project::find_root(&context.folder))?);
    let mut options = Options { cancel: context.catch_signals()?, ..Options::default() };
    // A kept build would not show that its toolchain has broken since.
    options.environment.shortcuts = false;
    let examine = |runner: &Runner| {
        drop(runner.slot()?);
        let languages = suite.project.languages.all().par_iter();
        let findings = Findings {
            languages: languages.map(|language| toolchain(runner, runner.builder, language)).collect(),
            sandbox: runner.launcher.sandbox(),
            confinement: runner.confinement().unwrap_or_default(),
            cache_folder: options.environment.cache_folder.display().to_string(),
            cache_bytes: runner.cache.size(),
        };
        anyhow::Ok((findings, runner.shortfall()))
    };
    let (findings, shortfall) =
        Runner::open(&suite, options.conditions(context.host, &|_| {}), Vec::new(), examine)??;
    if let Some(signal) = options.cancel.signal() {
        return Ok(crate::model::Outcome::Stopped(signal).exit_code());
    }
    match arguments.json {
        true => context.console.print_raw(|out| json::write_value(&findings, out))?,
        false => context.console.print(|out| write(&findings, out))?,
    }
    context.console.warn(shortfall.as_slice());
    Ok(SUCCESS)
}

fn toolchain(runner: &Runner, builder: &Builder, language: &Arc<Language>) -> Toolchain {
    let version = || programs_of(language).first().map(|name| builder.version_of(name)).unwrap_or_default();
    let (status, message) = match (builder.tools_of(language), &language.sample) {
        (Err(cause), _) => (Status::Missing, cause),
        (Ok(()), None) => (Status::Untried, version()),
        (Ok(()), Some(sample)) => match try_out(runner, builder, language, sample) {
            Ok(()) => (Status::Works, version()),
            Err(cause) => (Status::Broken, format!("{}: {cause}", version())),
        },
    };
    let found = matches!(status, Status::Works | Status::Untried);
    Toolchain { name: language.name.clone(), extensions: language.extensions.clone(), status, found, message }
}

/// Builds and runs the language's sample as it would a solution.
fn try_out(runner: &Runner, builder: &Builder, language: &Arc<Language>, sample: &Sample) -> Result<()> {
    let mut worker = Worker::for_solutions(runner.launcher);
    let folder = runner.cache.folder_with(&[(sample.name.clone().into(), sample.text.clone().into())])?;
    let source = Source::of_sample(&folder.join(&sample.name), language);
    let built = builder.build(&source, &mut worker).map_err(|failure| match failure {
        BuildFailure::Compile(said) | BuildFailure::Judge(said) => {
            anyhow!("a sample program does not build: {}", gist(&said))
        }
        BuildFailure::Cancelled => anyhow!("interrupted"),
    })?;
    let mut printed = Transcript::default();
    worker.fresh_scratch()?;
    let finished =
        worker.run(&built.runnable(SAMPLE_LIMITS).call(), Stdin::Bytes(b"40 2\n"), &mut printed)?;
    if !finished.usage.succeeded() || printed.head().trim_ascii() != b"42" {
        bail!(
            "a sample program does not give its answer: {}",
            gist(&text::from_bytes(finished.stderr.head()))
        );
    }
    Ok(())
}

fn gist(said: &str) -> &str {
    let error = said.lines().find(|line| line.to_lowercase().contains("error"));
    error.or(said.lines().last()).unwrap_or("no message")
}

fn write(findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    let bold = Style::new().bold();
    let mark = |good: bool, yes: &str, no: &str| {
        let style = if good { AnsiColor::Green } else { AnsiColor::Yellow }.on_default();
        format!("{style}{}{style:#}", pad(if good { yes } else { no }, 8))
    };
    writeln!(out, "{bold}Languages{bold:#}")?;
    for language in &findings.languages {
        let status = match language.status {
            Status::Works => "found",
            Status::Untried => "untried",
            Status::Broken => "broken",
            Status::Missing => "missing",
        };
        let name = format!("{} (.{})", language.name, language.extensions.first().map_or("", String::as_str));
        writeln!(
            out,
            "  {} {} {}",
            pad(&plain(&name), 17),
            mark(language.found, status, status),
            plain(&language.message)
        )?;
    }
    writeln!(out, "{bold}Sandbox{bold:#}")?;
    let Sandbox { files, network, processes } = findings.sandbox;
    for (name, is_held) in [("files", files), ("network", network), ("processes", processes)] {
        writeln!(out, "  {} {}", pad(name, 17), mark(is_held, "confined", "open"))?;
    }
    let Confinement { namespaces, landlock, seccomp, portable, .. } = findings.confinement;
    let mechanisms = [
        (landlock > 0, format!("Landlock {landlock}")),
        (seccomp, "seccomp".into()),
        (namespaces, "namespaces".into()),
        (portable, Os::LIMITS_ALONE.into()),
    ];
    let used: Vec<String> =
        mechanisms.into_iter().filter(|(is_used, _)| *is_used).map(|(_, name)| name).collect();
    writeln!(
        out,
        "  {} {}",
        pad("by", 17),
        if used.is_empty() { "limits alone".into() } else { used.join(", ") }
    )?;
    writeln!(
        out,
        "{bold}Cache{bold:#}\n  {} in {}",
        text::size(findings.cache_bytes),
        plain(&findings.cache_folder)
    )
}
