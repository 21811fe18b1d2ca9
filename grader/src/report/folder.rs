//! The folder that `--report-dir` names.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::case_files::{self, Origin};
use super::files::{naming, save};
use super::{class, handouts, html, json, junit, markdown, marks, spreadsheet};
use crate::model::{Code, Diagnostic, Report};
use crate::process::{Os, Platform};

pub const REPORT: &str = "report.json";
pub const PAGE: &str = "index.html";
/// The report that a class's marks came from, for as long as `report.json` is of a later run.
const REPORT_OF_MARKS: &str = "scores.report.json";
/// GitHub's limit for a job summary, so that `summary.md` can serve as one.
const SUMMARY_BYTES: usize = 1 << 20;

/// Makes the folder and tries writing in it, so that a bad path is found before a long run.
pub fn prepare(dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)
        .and_then(|()| tempfile::tempfile_in(dir))
        .map(drop)
        .map_err(|error| naming(dir, error))
}

/// The report behind the folder's `scores.csv`.
pub fn report_of_scores(dir: &Path) -> PathBuf {
    let kept = dir.join(REPORT_OF_MARKS);
    if kept.exists() { kept } else { dir.join(REPORT) }
}

/// Writes every report. One that cannot be written does not keep the others from being tried.
/// Where a class's earlier marks stay, the report gains a diagnostic that says so.
pub fn write(report: &mut Report, origin: &Origin, dir: &Path) -> io::Result<()> {
    prepare(dir)?;
    let results = [
        write_scores(report, dir),
        case_files::replace(report, origin, dir),
        save(&dir.join(REPORT), |out| json::write(report, out)),
        save(&dir.join("junit.xml"), |out| junit::write(report, out)),
        save(&dir.join("summary.md"), |out| markdown::write(report, SUMMARY_BYTES, out)),
        save(&dir.join(PAGE), |out| html::write(report, out)),
    ];
    results.into_iter().collect()
}

fn write_scores(report: &mut Report, dir: &Path) -> io::Result<()> {
    let had_marks = handouts::are_in(dir);
    let is_class = !class::students(report).is_empty();
    let loses_nothing = || earlier_marks(dir).is_some_and(|earlier| marks::loses_nothing(report, &earlier));
    if had_marks && !marks::is_whole(report) && !loses_nothing() {
        let (code, cause) = if !marks::is_sound(report) {
            (Code::MarksKept, "this run did not grade everything")
        } else if report.shard.is_some() {
            (Code::MarksKept, "this is one shard; `grader report` merges them all")
        } else if is_class {
            (
                Code::MarksNotReplaced,
                "this run leaves out some of them; name another folder, or grade everything",
            )
        } else {
            (Code::MarksKept, "this run graded no class")
        };
        return keep_marks(report, dir, code, cause);
    }
    if !is_class {
        save(&dir.join(handouts::SCORES), |out| spreadsheet::write(report, out))?;
    } else if let Err(error) = handouts::replace(report, dir) {
        if had_marks {
            keep_marks(report, dir, Code::MarksNotReplaced, "the new ones could not be written")?;
        }
        return Err(error);
    }
    let kept = dir.join(REPORT_OF_MARKS);
    if kept.exists() { fs::remove_file(&kept).map_err(|error| naming(&kept, error)) } else { Ok(()) }
}

fn earlier_marks(dir: &Path) -> Option<Report> {
    let earlier = json::read(&report_of_scores(dir)).ok()?;
    (!earlier.diagnostics.iter().any(|each| each.code.is_about_kept_marks())).then_some(earlier)
}

fn keep_marks(report: &mut Report, dir: &Path, code: Code, cause: &str) -> io::Result<()> {
    let message = format!(
        "the marks in the report folder (scores.csv and authors/) are from an earlier run, as {cause}"
    );
    tracing::debug!("{message}");
    report.add([Diagnostic::new(code, message)]);
    let kept = dir.join(REPORT_OF_MARKS);
    if !kept.exists() && earlier_marks(dir).is_some() {
        Os::rename(&dir.join(REPORT), &kept).map_err(|error| naming(&kept, error))?;
    }
    Ok(())
}
