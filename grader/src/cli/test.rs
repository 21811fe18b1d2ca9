use std::cell::RefCell;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::grading::Grading;
use super::{Context, local};
use crate::model::slashed;
use crate::report::plain;
use crate::suite::{Suite, label};

/// Grade one program against one folder of cases, with no project
#[derive(Clone, Debug, Args)]
#[command(after_help = "\
Examples:
  grader test main.py
  grader test a.cpp samples --time-limit 1s --tolerance 1e-6")]
pub struct Arguments {
    /// A source file, a folder with a main file, or an executable
    source: PathBuf,
    /// The folder of cases [default: test/, the cases beside the source, or an editor's]
    #[arg(value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    grading: Grading,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    arguments.grading.outputs.recording_failure(context, || grade(context, arguments))
}

fn grade(context: &Context, arguments: &Arguments) -> Result<u8> {
    let options = arguments.grading.options(context, &[], &context.catch_signals()?)?;
    let paths = [&arguments.source].into_iter().chain(&arguments.cases).map(slashed);
    let command: Vec<String> = ["test".to_owned()].into_iter().chain(paths).collect();
    let told = RefCell::new(String::new());
    let load = || {
        let suite = Suite::single(&context.folder, &arguments.source, arguments.cases.as_deref())?;
        // `--watch` loads it at every save.
        if let Some(origins) = origins(&suite).filter(|_| arguments.cases.is_none())
            && told.replace(origins.clone()) != origins
        {
            context.console.say(&format!("cases from {}", plain(&origins)));
        }
        Ok(suite)
    };
    local::grade(context, &arguments.grading, &load, &options, &|_, _| command.clone())
}

fn origins(suite: &Suite) -> Option<String> {
    let problem = suite.problems.first().filter(|problem| !problem.cases.is_empty())?;
    Some(match &suite.only_cases_in {
        None if !problem.origins.is_empty() => problem.origins.join(" and "),
        part => label(&suite.project.root, part.as_ref().unwrap_or(&problem.folder)) + "/",
    })
}
