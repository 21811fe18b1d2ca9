mod expand;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use self::expand::Expander;
use super::publish::read_merged;
use super::{Context, SUCCESS, last_run};
use crate::config::{Glob, did_you_mean};
use crate::model::{CaseResult, Report, SolutionResult, slashed, text};
use crate::report::case_files::{self, Origin};
use crate::report::plain;
use crate::report::terminal::{self, Detail};

/// Show the failures of the last run in full, without running anything
#[derive(Debug, Args)]
#[command(after_help = "\
A text of over 1,000 lines or 64 KiB is cut, unless you give -v.

Examples:
  grader diff
  grader diff card-game sample/1 --solution greedy.rs -v
  grader diff card-game --save failed
  grader diff --report reports")]
pub struct Arguments {
    /// A glob of the problems to show
    problem: Option<String>,
    /// A glob of the cases to show
    case: Option<String>,
    /// Only the solutions whose path ends like this
    #[arg(long, value_name = "GLOB")]
    solution: Option<String>,
    /// Write each case's input, answer, output and standard error as files here, and list them
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Take the failures from a report folder, such as one from CI; may be repeated for shards
    #[arg(long, value_name = "REPORT")]
    report: Vec<PathBuf>,
    /// Show the data, output and messages of hidden cases
    #[arg(long)]
    show_hidden: bool,
}

pub fn execute(context: &Context, arguments: &Arguments) -> Result<u8> {
    let (mut report, origin) = match arguments.report.is_empty() {
        true => (last_run::load(context)?, Origin::store(last_run::files(context).folder())),
        false => read_merged(&arguments.report)?,
    };
    // A saved report has nothing left to show of its hidden cases.
    report.withhold_hidden(arguments.show_hidden && arguments.report.is_empty());
    narrow(&mut report, arguments)?;
    let has_failed = |solution: &SolutionResult| {
        !solution.ok
            || solution.verdict.is_failure()
            || solution.cases.iter().any(|case| case.verdict.is_failure())
    };
    if !report.solutions().any(|(_, solution)| has_failed(solution)) {
        context.console.say("nothing failed there in the last run");
    }
    let glob = arguments.case.as_deref().map(Glob::new);
    let is_wanted = |case: &CaseResult| glob.as_ref().is_none_or(|glob| glob.matches(&case.name));
    match &arguments.save {
        Some(dir) => {
            let solutions = report.problems.iter_mut().flat_map(|problem| &mut problem.solutions);
            solutions.for_each(|solution| solution.cases.retain(is_wanted));
            save(context, &mut report, &origin, dir)?;
        }
        None => show(context, &report, &origin, is_wanted)?,
    }
    Ok(SUCCESS)
}

fn show(
    context: &Context,
    report: &Report,
    origin: &Origin,
    is_wanted: impl Fn(&CaseResult) -> bool,
) -> Result<()> {
    let console = &context.console;
    let mut expander = Expander::new(origin, console.detail == Detail::Verbose);
    console.print(|out| {
        terminal::write_failures(
            report,
            &console.layout(),
            |case| is_wanted(case).then(|| expander.expand(case)),
            out,
        )
    })?;
    if expander.has_cut {
        console.say("Long texts are cut. -v shows them whole, and --save DIR writes them as files.");
    }
    if expander.lacks_files {
        console.say("Some cases have only excerpts. Repeat one alone, and `grader diff` shows it whole.");
    }
    Ok(())
}

fn save(context: &Context, report: &mut Report, origin: &Origin, dir: &Path) -> Result<()> {
    let paths = case_files::save(report, origin, dir)?;
    context.console.print(|out| {
        paths.iter().try_for_each(|path| writeln!(out, "{}", plain(&slashed(dir.join(path)))))
    })?;
    let cases = report.solutions().flat_map(|(_, solution)| &solution.cases);
    let hidden = cases.filter(|case| case.hidden && case.verdict.is_failure()).count();
    let lacking = case_files::lacking(report);
    let causes = [
        (hidden > 0).then(|| {
            format!(
                "{} left out; --show-hidden saves those of a run here",
                text::count(hidden, "hidden case")
            )
        }),
        (lacking > 0).then(|| {
            format!("the files of {} were not all kept; repeat one alone", text::count(lacking, "case"))
        }),
    ];
    let causes: Vec<String> = causes.into_iter().flatten().collect();
    ensure!(!paths.is_empty() || causes.is_empty(), "nothing was saved: {}", causes.join("; "));
    context.console.warn(&causes);
    Ok(())
}

fn narrow(report: &mut Report, arguments: &Arguments) -> Result<()> {
    if let Some(glob) = arguments.problem.as_deref().map(Glob::new) {
        require("problem", &glob, Glob::matches, report.problems.iter().map(|problem| &problem.id))?;
        report.problems.retain(|problem| glob.matches(&problem.id));
    }
    if let Some(glob) = arguments.solution.as_deref().map(Glob::new) {
        require(
            "solution",
            &glob,
            Glob::matches_end,
            report.solutions().map(|(_, solution)| &solution.path),
        )?;
        report
            .problems
            .iter_mut()
            .for_each(|problem| problem.solutions.retain(|solution| glob.matches_end(&solution.path)));
    }
    if let Some(glob) = arguments.case.as_deref().map(Glob::new) {
        require(
            "case",
            &glob,
            Glob::matches,
            report.solutions().flat_map(|(_, solution)| &solution.cases).map(|case| &case.name),
        )?;
        // Their other cases stay, so that a headline counts them.
        let is_shown = |case: &CaseResult| case.verdict.is_failure() && glob.matches(&case.name);
        for problem in &mut report.problems {
            problem.solutions.retain(|solution| solution.cases.iter().any(is_shown));
        }
    }
    Ok(())
}

fn require<'a>(
    noun: &str,
    glob: &Glob,
    matches: fn(&Glob, &str) -> bool,
    names: impl Iterator<Item = &'a String>,
) -> Result<()> {
    let names: Vec<&str> = names.map(String::as_str).collect();
    if !names.iter().any(|name| matches(glob, name)) {
        bail!("no {noun} of the last run matches `{}`{}", glob.text(), did_you_mean(glob.text(), names));
    }
    Ok(())
}
