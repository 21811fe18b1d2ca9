use anyhow::Result;
use clap::Args;

use super::Context;
use super::grading::Grading;
use crate::suite::Suite;

/// Grade every solution, or those of some problems
#[derive(Clone, Debug, Args)]
#[command(after_help = "\
Examples:
  grader run
  grader run 'boj/*' --solution fast.cpp --case 'sample/*'
  grader run --report-dir reports")]
pub struct Arguments {
    /// Globs of the problems to grade [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    grading: Grading,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let options = arguments.grading.options(context, &arguments.problems, &context.catch_signals()?)?;
    arguments.grading.grade(context, Suite::load(&context.folder), &options, repeat)
}

fn repeat(problem: &str, solution: &str) -> Vec<String> {
    // The glob drops `./`, which keeps a name that starts with a dash from passing for an option.
    let problem = if problem.starts_with('-') { format!("./{problem}") } else { problem.to_owned() };
    vec!["run".into(), problem, "--solution".into(), solution.into()]
}
