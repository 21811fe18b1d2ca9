//! What solutions are kept from, and what they may share.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::walk;
use super::{Problem, Source, Suite};
use crate::config::{ConfigError, Glob, Project};

/// The fewest real paths that cover a problem's test data and none of its solutions.
pub fn test_data(problem: &Problem) -> BTreeSet<PathBuf> {
    let inside: Vec<&Path> = problem
        .solvers()
        .map(|source| source.path.as_path())
        .filter(|path| path.starts_with(&problem.folder))
        .collect();
    let mut covering = BTreeSet::new();
    if inside.is_empty() {
        covering.insert(problem.folder.as_path());
    }
    // A package's files may be links to anywhere, and its loader does not list them.
    if !inside.is_empty() || problem.is_package {
        let files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        for file in files.chain(&problem.stray_answers) {
            let is_free = |path: &&Path| {
                path.starts_with(&problem.folder) && !inside.iter().any(|own| own.starts_with(path))
            };
            covering.extend(file.ancestors().take_while(is_free).last());
            covering
                .extend((problem.is_package || !file.starts_with(&problem.folder)).then_some(file.as_path()));
        }
    }
    covering.into_iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// `testcases/` is private as a whole, unless solutions or packages live in it.
pub fn whole_testcase_folder(project: &Project, problems: &[Problem]) -> Option<PathBuf> {
    let folder = project.root.join(project.testcases.fixed_folder()).canonicalize().ok()?;
    let mut sources = problems.iter().flat_map(Problem::solvers);
    (!project.root.starts_with(&folder) && !sources.any(|source| source.path.starts_with(&folder)))
        .then_some(folder)
}

/// The real paths that `shared` lists.
pub fn shared(project: &Project) -> Result<Vec<PathBuf>, ConfigError> {
    let mut paths = Vec::new();
    for entry in &project.shared {
        let text = entry.value.trim_end_matches("/**");
        let found: Vec<PathBuf> = match text.find(['*', '?', '{']) {
            None => vec![project.root.join(text)],
            Some(wildcard) => {
                let (folder, rest) = text.split_at(text[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
                let glob = Glob::new(rest);
                let entries =
                    walk::list(&project.root.join(folder), usize::MAX, |entry| !glob.matches(&entry.name));
                entries
                    .into_iter()
                    .filter(|entry| glob.matches(&entry.name))
                    .map(|entry| entry.path)
                    .collect()
            }
        };
        let before = paths.len();
        paths.extend(found.iter().filter_map(|path| path.canonicalize().ok()));
        if paths.len() == before {
            return Err(entry.place.error(format!("`{}` in `shared` does not exist", entry.value)));
        }
    }
    paths.sort();
    Ok(paths)
}

impl Suite {
    /// Folders of test data that hold nothing which a solution or the grader (`needed`) has to reach.
    pub(crate) fn folders_to_hide(&self, needed: &[&Path], most: usize) -> Vec<PathBuf> {
        let sources = self.problems.iter().flat_map(Problem::solvers);
        let linked =
            |source: &Source| source.path.is_symlink().then(|| source.path.canonicalize().ok()).flatten();
        let sources: Vec<PathBuf> =
            sources.flat_map(|source| linked(source).into_iter().chain([source.path.clone()])).collect();
        let needed = needed.iter().copied().chain(sources.iter().chain(&self.shared).map(PathBuf::as_path));
        let above_needed: HashSet<&Path> = needed.flat_map(Path::ancestors).collect();
        let has_cases: HashSet<&Path> = self
            .problems
            .iter()
            .filter_map(|problem| problem.cases.first())
            .flat_map(|case| case.input.ancestors())
            .collect();
        let mut folders: Vec<PathBuf> = self
            .private
            .iter()
            .filter(|path| {
                has_cases.contains(path.as_path()) && !above_needed.contains(path.as_path()) && path.is_dir()
            })
            .cloned()
            .collect();
        folders.dedup_by(|inner, outer| inner.starts_with(outer));
        folders.truncate(most);
        folders
    }
}
