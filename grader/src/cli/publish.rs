//! Showing and saving a report, for every command that ends with one.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::Args;

use super::{Context, IMPOSSIBLE, last_run, portable};
use crate::cluster;
use crate::model::{Code, Diagnostic, FORMAT, Outcome, RealPath, Report};
use crate::report::case_files::Origin;
use crate::report::{baseline, folder, github, json, markdown, plain, terminal};

/// GitHub drops a step's summary that is larger.
const STEP_SUMMARY_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Print the JSON report in place of the usual results
    #[arg(long)]
    pub json: bool,
    /// Also write report.json, junit.xml, summary.md, index.html, scores.csv and the failing cases here
    #[arg(long, value_name = "DIR")]
    pub report_dir: Option<PathBuf>,
    /// Show index.html in the browser afterwards
    #[arg(long)]
    pub open: bool,
    /// Compare with a saved report.json, and fail only on what broke since
    #[arg(long, value_name = "REPORT")]
    pub baseline: Option<PathBuf>,
}

impl Outputs {
    /// Runs a command. If it fails, the report folder says so, and not what an earlier run found.
    pub fn recording_failure(&self, context: &Context, command: impl FnOnce() -> Result<u8>) -> Result<u8> {
        command().inspect_err(|error| {
            let mut report = failure([Diagnostic::new(Code::RunFailed, format!("{error:#}"))]);
            let local = portable::strip(&context.folder, &mut report);
            if let Some(dir) = &self.report_dir {
                // The command's own error is the one to show, and it may be this very one.
                let _ = folder::write(&mut report, &Origin::default(), dir);
            }
            let _ = tell_github(&report);
            local.restore(&mut report);
            context.console.warn(&report.warnings);
        })
    }
}

/// The report of a run that graded nothing.
pub fn failure(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Report {
    let mut report = Report { format: FORMAT, ..Report::default() };
    report.add(diagnostics);
    report
}

/// Outputs that have been checked, so that no long run ends in a mistyped path.
pub struct Publisher<'a> {
    context: &'a Context,
    outputs: &'a Outputs,
    baseline: Option<Report>,
    origin: Origin,
    has_opened: Cell<bool>,
}

impl<'a> Publisher<'a> {
    pub fn new(context: &'a Context, outputs: &'a Outputs) -> Result<Self> {
        let baseline = outputs.baseline.as_deref().map(read_baseline).transpose()?;
        outputs.report_dir.as_deref().map(folder::prepare).transpose()?;
        let origin = Origin::store(last_run::files(context).folder());
        Ok(Self { context, outputs, baseline, origin, has_opened: Cell::new(false) })
    }

    /// For a report whose files are not those of a run here.
    pub fn with_files_of(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Compares the report with the baseline, writes the report folder, and opens its page once.
    pub fn save(&self, report: &mut Report) -> Result<()> {
        if let Some(baseline) = &self.baseline {
            report.baseline = Some(baseline::compare(report, baseline));
        }
        let dir = match &self.outputs.report_dir {
            Some(dir) => dir.clone(),
            None if self.outputs.open => last_run::empty_report_folder(self.context)?,
            None => return Ok(()),
        };
        folder::write(report, &self.origin, &dir)?;
        if self.outputs.open && !self.has_opened.replace(true) {
            self.open(&dir.join(folder::PAGE));
        }
        Ok(())
    }

    /// A machine with no browser has still graded, so that is no error.
    fn open(&self, page: &Path) {
        let (console, page) = (&self.context.console, page.real_path().unwrap_or(page.to_owned()));
        match open::that_detached(&page) {
            Ok(()) => console.say(&plain(&format!("opening {}", page.display()))),
            Err(error) => {
                console.warn(&[format!("cannot start a browser ({error}); open {}", page.display())])
            }
        }
    }

    /// Returns the exit code. Each output is tried, whatever became of the others.
    pub fn publish(&self, mut report: Report) -> u8 {
        let console = &self.context.console;
        let local = portable::strip(&self.context.folder, &mut report);
        let (saved, told) = (self.save(&mut report), tell_github(&report));
        let json = self.outputs.json.then(|| console.print_raw(|out| json::write(&report, out)));
        local.restore(&mut report);
        console.warn(&report.warnings);
        let printed = match json {
            Some(printed) => printed,
            None if report.totals().solutions == 0 && !report.errors.is_empty() => Ok(()),
            None => console.print(|out| terminal::write(&report, &console.layout(), out)),
        };
        report.errors.iter().for_each(|error| console.error(error));
        let failures: Vec<_> = [saved, printed, told].into_iter().filter_map(Result::err).collect();
        failures.iter().for_each(|failure| console.error(&format!("{failure:#}")));
        match report.outcome() {
            outcome if failures.is_empty() || matches!(outcome, Outcome::Stopped(_)) => outcome.exit_code(),
            _ => IMPOSSIBLE,
        }
    }
}

/// A report.json, or the one in a report folder.
pub fn read_saved(path: &Path) -> Result<Report> {
    let mut report = json::read(&if path.is_dir() { path.join(folder::REPORT) } else { path.to_owned() })?;
    report.leave_folder();
    Ok(report)
}

/// Saved reports, merged if they are shards, and the files that lie beside them.
pub fn read_merged(paths: &[PathBuf]) -> Result<(Report, Origin)> {
    let (mut named, mut origin) = (Vec::new(), Origin::default());
    for path in paths {
        let report = read_saved(path)?;
        origin.add_beside(&report, if path.is_dir() { path } else { path.parent().unwrap_or(path) });
        named.push((path.display().to_string(), report));
    }
    Ok((cluster::merge(named)?, origin))
}

/// Of a folder, the run that its marks are from, and not a later one that failed.
fn read_baseline(path: &Path) -> Result<Report> {
    read_saved(&if path.is_dir() { folder::report_of_scores(path) } else { path.to_owned() })
}

fn tell_github(report: &Report) -> Result<()> {
    if std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return Ok(());
    }
    // The runner reads commands from both streams, and this one is not the JSON's.
    let _ = github::write_annotations(report, io::stderr().lock());
    let summary = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()).map(PathBuf::from);
    summary.map_or(Ok(()), |path| {
        append_summary(report, &path).with_context(|| format!("cannot write {}", path.display()))
    })
}

fn append_summary(report: &Report, path: &Path) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    let used = file.metadata()?.len();
    let mut text = if used > 0 { b"\n".to_vec() } else { Vec::new() };
    markdown::write(report, STEP_SUMMARY_BYTES.saturating_sub(used + 2) as usize, &mut text)?;
    file.write_all(&text)
}
