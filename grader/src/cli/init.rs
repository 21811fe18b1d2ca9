use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use clap::{Args, ValueEnum};

use super::{Context, SUCCESS};
use crate::config::{PROJECT_FILE, find_file};
use crate::report::{pipeline, plain};
use crate::suite::label;

const STARTER: &str = include_str!("../../templates/judge.toml");

/// Start a project in this folder
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  grader init
  grader init --ci github --shards 8")]
pub struct Arguments {
    /// Also write a pipeline that grades every push and publishes the reports
    #[arg(long, value_name = "HOST", ignore_case = true)]
    ci: Option<CiHost>,
    /// Split the pipeline's grading among this many jobs
    #[arg(long, value_name = "N", requires = "ci", value_parser = clap::value_parser!(u16).range(2..=200))]
    shards: Option<u16>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum CiHost {
    Github,
    Gitlab,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let folder = &context.folder;
    let host = arguments.ci.map(|host| match host {
        CiHost::Github => pipeline::Host::GitHub,
        CiHost::Gitlab => pipeline::Host::GitLab,
    });
    let pipeline =
        host.map(|host| pipeline::files(host, arguments.shards.map(usize::from))).unwrap_or_default();
    for (name, text) in &pipeline {
        if fs::read(folder.join(name)).is_ok_and(|old| old != text.as_bytes()) {
            bail!("{name} exists and differs from the one to be written; move it away first");
        }
    }

    let is_new = find_file(folder, PROJECT_FILE).is_none();
    if is_new {
        create(context, &folder.join(PROJECT_FILE), STARTER)?;
        // An empty testcases/ would hide the contest packages that are already here.
        let has_problems = crate::suite::Suite::load(folder).is_ok_and(|suite| !suite.problems.is_empty());
        for name in ["testcases", "solutions"].into_iter().filter(|_| !has_problems) {
            fs::create_dir_all(folder.join(name)).with_context(|| format!("cannot create {name}/"))?;
        }
    }
    pipeline.iter().try_for_each(|(name, text)| create(context, &folder.join(name), text))?;
    if let Some(repository) = folder
        .ancestors()
        .skip(1)
        .find(|above| host.is_some() && !folder.join(".git").exists() && above.join(".git").exists())
    {
        let (top, below) = (repository.display(), label(repository, folder));
        context.console.warn(&[format!("a pipeline is only read at the repository's top; move it to {top} and add `-C {below}` to its grader commands")]);
    }
    if host.is_some() && !folder.join("grader/Cargo.toml").exists() {
        context.console.say("set the CI variable GRADER_GIT_URL to a Git address of the grader's source");
    }
    context.console.say(if is_new {
        "next: grader add NAME --lang cpp"
    } else {
        "judge.toml is here already, and stays as it is"
    });
    Ok(SUCCESS)
}

fn create(context: &Context, path: &Path, text: &str) -> Result<()> {
    let name = label(&context.folder, path);
    let created = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()));
    match created {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_file() => Ok(()),
        created => {
            created.with_context(|| format!("cannot write {name}"))?;
            context.console.print(|out| writeln!(out, "created {}", plain(&name)))
        }
    }
}
