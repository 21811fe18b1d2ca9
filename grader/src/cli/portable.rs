//! Making a report fit to leave this machine.

use std::path::{Path, PathBuf};

use crate::config::Project;
use crate::judge::Environment;
use crate::model::{RealPath, Report};

/// What only the terminal is told, as its reader is on this machine.
pub struct Local {
    errors: Vec<String>,
    warnings: Vec<String>,
    commands: Vec<Vec<String>>,
}

/// Takes the machine's folders out of the report of a command given in `folder`. Its commands then start in the project.
pub fn strip(folder: &Path, report: &mut Report) -> Local {
    let root = Project::find_root(folder);
    let mut paths = Environment::default().local_paths(root).with(folder, "");
    for word in std::env::args_os().skip(1) {
        let word = word.to_string_lossy();
        let named = Path::new(
            word.split_once('=').filter(|_| word.starts_with("--")).map_or(&*word, |(_, value)| value),
        );
        let outside = |path: &PathBuf| !path.starts_with(root) && !root.starts_with(path);
        let spellings = [named.to_owned(), named.real_path().unwrap_or_default()].into_iter().filter(outside);
        for path in spellings {
            paths = paths.with(path.parent().unwrap_or(&path), "…");
        }
    }
    let mut local =
        Local { errors: report.errors.clone(), warnings: report.warnings.clone(), commands: Vec::new() };
    report.errors.iter_mut().chain(&mut report.warnings).for_each(|message| paths.shorten(message));
    for diagnostic in &mut report.diagnostics {
        let subject = [&mut diagnostic.subject.file, &mut diagnostic.subject.solution].into_iter().flatten();
        subject.chain([&mut diagnostic.message]).for_each(|text| paths.shorten(text));
    }
    for solution in report.problems.iter_mut().flat_map(|problem| &mut problem.solutions) {
        local.commands.push(solution.repeat.clone());
        if matches!(&solution.repeat[..], [_, option, folder, ..] if option == "-C" && Path::new(folder).is_absolute())
        {
            solution.repeat.drain(1..3);
        }
        let names = solution.repeat.iter_mut().chain([&mut solution.path]);
        names
            .filter(|name| name.splitn(2, '=').any(|part| Path::new(part).has_root()))
            .for_each(|name| paths.shorten(name));
    }
    local
}

impl Local {
    pub fn restore(self, report: &mut Report) {
        report.errors.splice(..self.errors.len(), self.errors);
        report.warnings.splice(..self.warnings.len(), self.warnings);
        let solutions = report.problems.iter_mut().flat_map(|problem| &mut problem.solutions);
        solutions.zip(self.commands).for_each(|(solution, command)| solution.repeat = command);
    }
}
