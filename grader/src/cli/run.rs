use std::collections::HashSet;

use anyhow::{Result, bail};
use clap::Args;

use super::Context;
use super::grading::{Grading, Load};
use super::publish::read_saved;
use super::slurm::{self, Slurm};
use crate::model::text;
use crate::plan::Plan;
use crate::run::Options;
use crate::suite::Suite;

/// Grade every solution, or those of some problems
#[derive(Clone, Debug, Args)]
#[command(after_help = "\
Examples:
  grader run
  grader run 'boj/*' --solution fast.cpp --case 'sample/*'
  grader run --report-dir reports
  grader run --watch
  grader run --shard 2/8 --report-dir shards/2
  grader run --slurm 50 -j 4 -- --partition short")]
pub struct Arguments {
    /// Globs of the problems to grade [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    pub grading: Grading,
    #[command(flatten)]
    cluster: Slurm,
}

impl Arguments {
    pub fn options(&self, context: &Context) -> Result<Options> {
        self.grading.options(context, &self.problems, &context.catch_signals()?)
    }
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let Arguments { grading, cluster, .. } = arguments;
    if let Some(ledger) = &cluster.slurm_task {
        return slurm::execute_task(context, ledger);
    }
    let (options, load) = (arguments.options(context)?, || Suite::load(&context.folder));
    spare_class_reports(grading, &options, &load)?;
    match cluster.slurm {
        Some(shards) => grading.grade_with(context, &load, &repeat, |suite| {
            cluster.grade(context, suite, &options, shards.get())
        }),
        None => grading.grade(context, &load, &options, &repeat),
    }
}

/// Regrading one student must not replace everyone's scores and feedback.
fn spare_class_reports(grading: &Grading, options: &Options, load: Load) -> Result<()> {
    let selection = &options.selection;
    let is_part = !selection.is_whole();
    let folder =
        grading.outputs.report_dir.as_ref().filter(|folder| is_part && folder.join("authors").is_dir());
    let Some(folder) = folder else { return Ok(()) };
    let (Ok(saved), Ok(suite)) = (read_saved(folder), load()) else { return Ok(()) };
    let plan = Plan::new(&suite, selection);
    let in_full =
        plan.tasks.iter().filter(|task| task.cases.len() == plan.problems[task.problem].problem.cases.len());
    let regraded: HashSet<&str> = in_full.map(|task| task.solution.source.label.as_str()).collect();
    let lost = saved.solutions().filter(|(_, solution)| {
        let path = solution.path.as_str();
        solution.author.is_some()
            && !solution.partial
            && !regraded.contains(path)
            && suite.project.root.join(path).exists()
    });
    match lost.count() {
        0 => Ok(()),
        lost => bail!(
            "{} holds the scores of {} that this run leaves out; name another folder, or grade everything",
            folder.display(),
            text::count(lost, "solution")
        ),
    }
}

fn repeat(problem: &str, solution: &str) -> Vec<String> {
    // The glob drops `./`, which keeps a name that starts with a dash from passing for an option.
    let problem = if problem.starts_with('-') { format!("./{problem}") } else { problem.to_owned() };
    vec!["run".into(), problem, "--solution".into(), solution.into()]
}
