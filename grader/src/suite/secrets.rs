//! Which of the private files can be put out of sight, and how hard to try.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Problem, Source, Suite, roster};
use crate::model::RealPath;
use crate::process::Secrets;

impl Suite {
    /// What solutions should not even see. Only students must learn nothing of it, at any cost.
    pub(crate) fn secrets(&self, cache: &Path, state: &Path) -> Secrets {
        let solvers = || self.problems.iter().flat_map(Problem::solvers);
        let is_class = solvers().any(|source| source.is_students());
        let libraries = self.problems.iter().flat_map(|problem| problem.libraries.iter().cloned());
        let sources: Vec<PathBuf> = solvers().flat_map(places_of).chain(libraries).collect();
        let temporary = std::env::temp_dir();
        let temporary = temporary.real_path().unwrap_or(temporary);
        let needed =
            [cache, &temporary].into_iter().chain(sources.iter().chain(&self.shared).map(PathBuf::as_path));
        let above_needed: HashSet<&Path> = needed.flat_map(Path::ancestors).collect();
        let has_cases: HashSet<&Path> = self
            .problems
            .iter()
            .filter_map(|problem| Some(problem.cases.first()?.location().unwrap_or(&problem.folder)))
            .flat_map(Path::ancestors)
            .collect();
        // Git names its files after their content.
        let history = self.project.root.join(".git");
        let mut private: Vec<&Path> =
            self.private.iter().map(PathBuf::as_path).chain([state, &history]).collect();
        private.sort();

        let mut secrets =
            Secrets { are_vital: is_class, project: self.project.root.clone().into(), ..Secrets::default() };
        for &path in &private {
            let is_covered = secrets.hidden.last().is_some_and(|folder| path.starts_with(folder));
            if is_covered || !(is_class || has_cases.contains(path)) {
            } else if above_needed.contains(path) {
                // A student's own folder is no secret; a folder of cases or reports is.
                secrets.has_loose_files |= has_cases.contains(path) || roster::holds_a_report(path);
            } else if path.is_dir() {
                secrets.hidden.push(path.into());
            } else {
                secrets.has_loose_files |= path != history && path.exists();
            }
        }
        if is_class {
            private.dedup_by(|inner, outer| inner.starts_with(outer));
            secrets.private = private.into_iter().chain([cache]).map(Into::into).collect();
        }
        secrets
    }
}

/// Where a source is, by its name and past any link that it or a student's folder may be behind.
fn places_of(source: &Source) -> impl Iterator<Item = PathBuf> {
    let may_be_linked = source.is_students() || source.path.is_symlink();
    let real = if may_be_linked { source.path.real_path().ok() } else { None };
    real.into_iter().chain([source.path.clone()])
}
