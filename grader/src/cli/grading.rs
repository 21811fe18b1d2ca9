//! What `run` and `test` share: their options, and the way from a suite to an exit code.

use anyhow::Result;
use clap::Args;
use std::path::Path;

use super::flags::{Machine, Overrides};
use super::publish::{Outputs, Publisher, failure};
use super::{Context, last_run};
use crate::config::ConfigError;

use crate::model::{Code, Diagnostic, RealPath, Report, slashed};
use crate::plan::Share;
use crate::process::Cancel;
use crate::run::Options;
use crate::suite::Suite;

pub type Load<'a> = &'a dyn Fn() -> Result<Suite, ConfigError>;
/// The words after `grader` that grade one solution of one problem again.
pub type Repeat<'a> = &'a dyn Fn(&str, &str) -> Vec<String>;

#[derive(Clone, Debug, Args)]
pub struct Grading {
    /// Only the solutions whose path ends like this; may be repeated
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true, help_heading = "What to grade")]
    pub solution: Vec<String>,
    /// Only these cases; may be repeated
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true, help_heading = "What to grade")]
    pub case: Vec<String>,
    /// Only what failed when it was last graded
    #[arg(long, help_heading = "What to grade")]
    pub failed: bool,
    /// Stop each solution at its first failing case
    #[arg(long, help_heading = "What to grade")]
    pub fail_fast: bool,
    /// Skip a case when nothing about it has changed since the last --reuse
    #[arg(long, help_heading = "What to grade")]
    pub reuse: bool,
    /// Only the I-th of N balanced shares of the solutions; `grader report` merges them
    #[arg(long, value_name = "I/N", help_heading = "What to grade")]
    pub shard: Option<Share>,
    /// Keep running, and grade again what each saved file affects
    #[arg(long, conflicts_with = "shard", help_heading = "What to grade")]
    pub watch: bool,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub machine: Machine,
    #[command(flatten)]
    pub outputs: Outputs,
    /// Show the data, output and messages of hidden cases
    #[arg(long, help_heading = "Reports")]
    pub show_hidden: bool,
}

impl Grading {
    pub fn options(&self, context: &Context, problems: &[String], cancel: &Cancel) -> Result<Options> {
        let mut options = self.overrides.apply(self.machine.options(cancel)?);
        (options.fail_fast, options.reuse, options.show_hidden) =
            (self.fail_fast, self.reuse, self.show_hidden);
        options.shard = self.shard;
        options.files = Some(last_run::files(context).into());
        options.selection.problems = problems.to_vec();
        options.selection.cases = self.case.clone();
        // A path such as `../a.cpp`, from the shell's completion, stands for that very file.
        let resolved = |glob: &String| {
            slashed(glob).contains("../").then(|| Path::new(glob).real_path().ok().map(slashed)).flatten()
        };
        options.selection.solutions =
            self.solution.iter().map(|glob| resolved(glob).unwrap_or(slashed(glob))).collect();
        options.selection.failed = self.failed.then(|| last_run::failures(context)).transpose()?;
        Ok(options)
    }

    /// Reports what `grade` makes of the suite, and returns the exit code.
    pub fn grade_with(
        &self,
        context: &Context,
        load: Load,
        options: &Options,
        repeat: Repeat,
        grade: impl FnOnce(&Suite) -> Result<Report>,
    ) -> Result<u8> {
        let suite = load();
        let publisher = Publisher::new(context, &self.outputs)?;
        let coverage = options.selection.coverage(suite.as_ref().ok());
        let mut report = match suite {
            Ok(suite) => grade(&self.guarded(suite))?,
            Err(error) => failure([error.diagnostic(Code::BadSettings)]),
        };
        report.coverage = coverage;
        self.keep(context, &mut report, repeat);
        Ok(publisher.publish(report))
    }

    /// Old reports show answers, so no solution may read them.
    pub fn guarded(&self, mut suite: Suite) -> Suite {
        suite.private.extend(self.outputs.report_dir.iter().filter_map(|folder| folder.real_path().ok()));
        suite
    }

    /// Saves a report as the last run, and then withholds what is hidden.
    pub fn keep(&self, context: &Context, report: &mut Report, repeat: Repeat) {
        self.name_commands(context, report, repeat);
        if report.totals().solutions > 0
            && let Err(error) = last_run::save(context, report)
        {
            report.add([Diagnostic::new(
                Code::RunNotKept,
                format!("this run is not kept for `grader diff`: {error}"),
            )]);
        }
        report.withhold_hidden(self.show_hidden);
    }

    pub fn name_commands(&self, context: &Context, report: &mut Report, repeat: Repeat) {
        let moved = context.moved_to.iter().flat_map(|folder| ["-C".to_owned(), slashed(folder)]);
        let program: Vec<String> = ["grader".to_owned()].into_iter().chain(moved).collect();
        for problem in &mut report.problems {
            for solution in &mut problem.solutions {
                solution.repeat =
                    [program.clone(), repeat(&problem.id, &solution.path), self.overrides.words()].concat();
            }
        }
    }
}
