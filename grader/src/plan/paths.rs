//! The arguments of a command that are paths, and not the ids of problems.

use std::path::{Path, PathBuf};

use crate::config::Glob;
use crate::model::RealPath;
use crate::suite::{Problem, Solution, Suite, without_dots};

/// A command's arguments, told apart.
pub struct Targets {
    pub ids: Vec<Glob>,
    /// Each as it was typed, and where it leads.
    pub paths: Vec<(String, PathBuf)>,
}

impl Targets {
    /// An id wins. With no settings, ids are made of paths, so there a folder takes all that it holds.
    pub fn new(suite: &Suite, arguments: &[String]) -> Self {
        let mut targets = Self { ids: Vec::new(), paths: Vec::new() };
        for typed in arguments {
            let glob = Glob::new(typed);
            let is_id = suite.problems.iter().any(|problem| glob.matches(&problem.id));
            let path =
                if is_id && !suite.is_without_settings { None } else { real(&suite.current.join(typed)) };
            targets.ids.extend((is_id || path.is_none()).then_some(glob));
            targets
                .paths
                .extend(path.filter(|path| !is_id || path.is_dir()).map(|path| (typed.clone(), path)));
        }
        targets
    }

    /// Whether an argument names the problem itself, and so all its solutions.
    pub fn holds(&self, problem: &Problem) -> bool {
        self.ids.iter().any(|glob| glob.matches(&problem.id))
            || self.paths.iter().any(|(_, path)| problem.folder.starts_with(path))
    }

    pub fn leads_to(&self, solution: &Solution) -> bool {
        self.paths.iter().any(|(_, path)| leads_to(path, solution))
    }

    /// Whether a path leaves out some solutions of a problem, and keeps others.
    pub fn splits(&self, problem: &Problem) -> bool {
        let kept = || problem.solutions.iter().filter(|solution| self.leads_to(solution)).count();
        !self.paths.is_empty() && !self.holds(problem) && (1..problem.solutions.len()).contains(&kept())
    }

    /// Whether a file lies at or below one of the paths.
    pub fn covers(&self, file: &Path) -> bool {
        self.paths.iter().any(|(_, path)| file.starts_with(path))
    }
}

pub fn leads_to(path: &Path, solution: &Solution) -> bool {
    let source = &solution.source;
    source.entry.starts_with(path)
        || source.path != source.entry && path.is_file() && source.own_files().iter().any(|own| own == path)
}

/// A link keeps its own name, as it does when solutions are found.
fn real(path: &Path) -> Option<PathBuf> {
    if path.is_symlink() { without_dots(path) } else { path.real_path() }.ok()
}
