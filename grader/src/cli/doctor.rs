use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::{Context, SUCCESS};
use crate::build::{Builder, programs_of};
use crate::config::{Language, Project};
use crate::judge::{Environment, Session};
use crate::model::{Sandbox, text};
use crate::process::Confinement;
use crate::report::{json, pad, plain};
use crate::suite::Suite;

/// Show the toolchains and the sandbox that this machine has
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
    found: bool,
    /// The version, or what is missing and how to get it.
    message: String,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let suite = Suite::empty(Project::load(Project::find_root(&context.folder))?);
    let (environment, cancel) = (Environment::default(), context.catch_signals()?);
    let session = Session::open(context.host, &suite, &environment, &cancel)?;
    drop(session.slot()?);
    let builder = session.builder(&suite);
    let findings = Findings {
        languages: suite
            .project
            .languages
            .all()
            .par_iter()
            .map(|language| toolchain(&builder, language))
            .collect(),
        sandbox: session.launcher.sandbox(),
        confinement: session.confinement().unwrap_or_default(),
        cache_folder: environment.cache_folder.display().to_string(),
        cache_bytes: session.cache.size(),
    };
    if let Some(signal) = cancel.signal() {
        return Ok(crate::model::Outcome::Stopped(signal).exit_code());
    }
    match arguments.json {
        true => context.console.print_raw(|out| json::write_value(&findings, out))?,
        false => context.console.print(|out| write(&findings, out))?,
    }
    context.console.warn(session.shortfall().as_slice());
    Ok(SUCCESS)
}

fn toolchain(builder: &Builder, language: &Language) -> Toolchain {
    let (found, message) = match builder.tools_of(language) {
        Err(cause) => (false, cause),
        Ok(()) => {
            (true, programs_of(language).first().map(|name| builder.version_of(name)).unwrap_or_default())
        }
    };
    Toolchain { name: language.name.clone(), extensions: language.extensions.clone(), found, message }
}

fn write(findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    let bold = Style::new().bold();
    let mark = |good: bool, yes: &str, no: &str| {
        let style = if good { AnsiColor::Green } else { AnsiColor::Yellow }.on_default();
        format!("{style}{}{style:#}", pad(if good { yes } else { no }, 8))
    };
    writeln!(out, "{bold}Languages{bold:#}")?;
    for language in &findings.languages {
        let name = format!("{} (.{})", language.name, language.extensions.first().map_or("", String::as_str));
        writeln!(
            out,
            "  {} {} {}",
            pad(&plain(&name), 17),
            mark(language.found, "found", "missing"),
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
        (portable, "process groups and resource limits".into()),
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
