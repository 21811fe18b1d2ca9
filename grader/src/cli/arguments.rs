//! The commands, and the options that they all take.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand};

use super::*;

/// Builds and runs every solution under its limits, and explains each failure
#[derive(Debug, Parser)]
#[command(
    name = "grader",
    version,
    arg_required_else_help = true,
    max_term_width = 100,
    after_help = "\
Examples:
  grader init                  Start a project here
  grader add sum --lang cpp    Add a problem and a starter solution
  grader run                   Grade everything
  grader test main.py          Grade one file, with no project

Exit codes: 0 every solution did as expected, 1 some solution did not,
2 grading was impossible or incomplete, 130 and 143 interrupted."
)]
pub struct Arguments {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Global options", next_display_order = 900)]
pub struct Global {
    /// Work as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub directory: Option<PathBuf>,
    /// When to use colour; NO_COLOR is honoured too
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    pub color: ColorChoice,
    /// Show only failures and totals
    #[arg(short, long, global = true, overrides_with = "verbose")]
    pub quiet: bool,
    /// Show every case, expected failures and every warning
    #[arg(short, long, global = true, overrides_with = "quiet")]
    pub verbose: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    Run(run::Arguments),
    Test(test::Arguments),
    List(list::Arguments),
    Diff(diff::Arguments),
    Report(report::Arguments),
    Add(add::Arguments),
    Generate(generate::Arguments),
    Check(check::Arguments),
    Stress(stress::Arguments),
    Init(init::Arguments),
    Doctor(doctor::Arguments),
    Clean(clean::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
    Schema(schema::Arguments),
}
