//! The folder that `--report-dir` names.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{json, markdown};
use crate::model::Report;

/// GitHub's limit for a job summary, so that `summary.md` can serve as one.
const SUMMARY_BYTES: usize = 1 << 20;

/// Makes the folder and tries writing in it, so that a bad path is found before a long run.
pub fn prepare(dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)
        .and_then(|()| tempfile::tempfile_in(dir))
        .map(drop)
        .map_err(|error| naming(dir, error))
}

pub fn write(report: &Report, dir: &Path) -> io::Result<()> {
    prepare(dir)?;
    save(&dir.join("report.json"), |out| json::write(report, out))?;
    save(&dir.join("summary.md"), |out| markdown::write(report, SUMMARY_BYTES, out))
}

/// Replaces a file in one step, so that no reader sees half of it.
fn save(path: &Path, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let attempt = || {
        let mut file = BufWriter::new(tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?);
        render(&mut file)?;
        let file = file.into_inner()?;
        file.as_file().set_permissions(Permissions::from_mode(0o644))?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| naming(path, error))
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
