//! A command line that is refused must not leave an earlier run's reports to pass for its own.

use std::path::PathBuf;

use super::portable;
use super::publish::failure;
use crate::model::{Code, Diagnostic, RealPath};
use crate::report::case_files::Origin;
use crate::report::folder;

pub fn record(error: &clap::Error) {
    let Some(dir) = value_of("--report-dir").filter(|_| error.use_stderr()) else { return };
    let here = value_of("-C").unwrap_or(".".into());
    let here = here.real_path().unwrap_or(here);
    let dir = here.join(dir);
    if dir.join("report.json").is_file() {
        let said = error.to_string();
        let cause = said.lines().next().unwrap_or_default().trim_start_matches("error: ");
        let mut report = failure([Diagnostic::new(Code::RunFailed, cause)]);
        portable::strip(&here, &mut report);
        let _ = folder::write(&mut report, &Origin::default(), &dir);
    }
}

/// The parser keeps nothing of what follows a mistake.
fn value_of(option: &str) -> Option<PathBuf> {
    let mut words = std::env::args_os().skip(1).take_while(|word| word != "--");
    let word = words.find(|word| word.as_encoded_bytes().starts_with(option.as_bytes()))?;
    match word.to_str()?.strip_prefix(option)? {
        "" => words.next().map(PathBuf::from),
        joined => Some(joined.trim_start_matches('=').into()),
    }
}
