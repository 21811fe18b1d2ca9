use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Context;
use super::publish::{Outputs, Publisher, read_merged};
use crate::model::RealPath;

/// Show saved results again, or merge the shards of a run
#[derive(Clone, Debug, Args)]
#[command(after_help = "\
It needs no project, and exits as the run did.

Examples:
  grader report reports/report.json --open
  grader report shards/* --report-dir reports
  grader report new --baseline old")]
pub struct Arguments {
    /// A report.json or the folder that holds it; several for the shards of one run
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let real = |path: &PathBuf| path.real_path().ok();
    let folder = arguments.outputs.report_dir.as_ref().and_then(real);
    let is_in_folder = |path: PathBuf| [Some(&*path), path.parent()].contains(&folder.as_deref());
    // A failure must not replace the very report that could not be shown.
    if arguments.reports.iter().filter_map(real).any(is_in_folder) {
        return show(context, arguments);
    }
    arguments.outputs.recording_failure(context, || show(context, arguments))
}

fn show(context: &Context, arguments: &Arguments) -> Result<u8> {
    let (report, origin) = read_merged(&arguments.reports)?;
    Ok(Publisher::new(context, &arguments.outputs)?.with_files_of(origin).publish(report))
}
