//! A class's `scores.csv` and `authors/`, which are replaced together or not at all.

use std::fs;
use std::io;
use std::path::Path;

use walkdir::WalkDir;

use super::files::{naming, opens_with, save};
use super::{authors, gradescope, html, spreadsheet};
use crate::model::{RealPath, Report};
use crate::process::{Os, Platform};

pub const SCORES: &str = "scores.csv";
const AUTHORS: &str = "authors";
const PAGE: &str = "index.html";
const RESULTS: &str = "results.json";

pub fn are_in(dir: &Path) -> bool {
    let mut students = fs::read_dir(dir.join(AUTHORS)).into_iter().flatten().flatten();
    opens_with(&dir.join(SCORES), spreadsheet::CLASS_OPENING)
        || students.any(|student| is_ours(&student.path().join(PAGE)))
}

/// The whole new set is made aside and then renamed into place, so a failure leaves the old one.
pub fn replace(report: &Report, dir: &Path) -> io::Result<()> {
    // `authors` may be a link to where the pages are served from.
    let current = dir.join(AUTHORS).real_path().unwrap_or(dir.join(AUTHORS));
    let beside = current.parent().unwrap_or(dir);
    let mut aside = tempfile::tempdir_in(beside).map_err(|error| naming(beside, error))?;
    let (new, old) = (aside.path().join("new"), aside.path().join("old"));
    write_feedback(report, &new).map_err(|error| naming(&current, error))?;
    let mut scores = Vec::new();
    spreadsheet::write(report, &mut scores)?;

    let had_feedback = current.exists();
    if had_feedback {
        carry_over(&current, &new)?;
        Os::rename(&current, &old).map_err(|error| naming(&current, error))?;
    }
    let swapped = Os::rename(&new, &current).map_err(|error| naming(&current, error)).and_then(|()| {
        save(&dir.join(SCORES), |out| out.write_all(&scores)).inspect_err(|_| _ = Os::rename(&current, &new))
    });
    if swapped.is_err() && had_feedback && Os::rename(&old, &current).is_err() {
        aside.disable_cleanup(true);
        return swapped
            .map_err(|error| io::Error::other(format!("{error}; the old pages are in {}", old.display())));
    }
    swapped
}

fn write_feedback(report: &Report, dir: &Path) -> io::Result<()> {
    for (name, own) in authors::feedback(report) {
        let folder = dir.join(name);
        fs::create_dir_all(&folder)?;
        save(&folder.join(PAGE), |out| html::write_feedback(&own, out))?;
        save(&folder.join(RESULTS), |out| gradescope::write(&own, out))?;
    }
    Ok(())
}

/// Gives the new folder the teacher's own files from the old one, and each folder its permissions.
fn carry_over(old: &Path, new: &Path) -> io::Result<()> {
    for entry in WalkDir::new(old).contents_first(true) {
        let entry = entry?;
        let (from, to) = (entry.path(), new.join(entry.path().strip_prefix(old).unwrap_or(entry.path())));
        let carry = || {
            if entry.file_type().is_dir() {
                if fs::read_dir(from)?.next().is_none() {
                    fs::create_dir_all(&to)?;
                }
                if to.is_dir() {
                    fs::set_permissions(&to, from.metadata()?.permissions())?;
                } else if to.exists() {
                    return Err(io::ErrorKind::IsADirectory.into());
                }
            } else if !(to.is_file() || entry.depth() == 2 && is_ours(from)) {
                fs::create_dir_all(to.parent().unwrap_or(new))?;
                // Some file systems have no hard links.
                fs::hard_link(from, &to).or_else(|_| fs::copy(from, &to).map(drop))?;
            }
            Ok(())
        };
        carry().map_err(|error| naming(from, error))?;
    }
    Ok(())
}

fn is_ours(path: &Path) -> bool {
    [(PAGE, html::OPENING), (RESULTS, gradescope::OPENING)]
        .iter()
        .any(|(name, opening)| path.ends_with(name) && opens_with(path, opening))
}

/// Calls `take` with each student, a name for their file, and their page.
pub fn pages(report: &Report, mut take: impl FnMut(&str, &str, &[u8]) -> io::Result<()>) -> io::Result<()> {
    authors::feedback(report).iter().try_for_each(|(folder, own)| {
        let mut page = Vec::new();
        html::write_feedback(own, &mut page)?;
        take(&own.authors[0], folder, &page)
    })
}
