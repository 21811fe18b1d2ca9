//! What solutions are kept from, and what they may share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Case, Problem, walk};
use crate::config::{ConfigError, Glob, Project};
use crate::model::RealPath;

/// The fewest real paths that cover a problem's test data and `further` files, and none of its solutions.
pub fn test_data(problem: &Problem, further: Vec<PathBuf>) -> BTreeSet<PathBuf> {
    let inside: Vec<&Path> = problem.open_paths().filter(|path| path.starts_with(&problem.folder)).collect();
    let mut covering: BTreeSet<&Path> = further.iter().map(PathBuf::as_path).collect();
    if inside.is_empty() {
        covering.insert(&problem.folder);
    } else {
        let is_free = |path: &&Path| {
            path.starts_with(&problem.folder) && !inside.iter().any(|own| own.starts_with(path))
        };
        let files =
            problem.cases.iter().flat_map(Case::data_files).chain(further.iter().map(PathBuf::as_path));
        covering.extend(files.filter_map(|file| file.ancestors().take_while(is_free).last()));
    }
    covering.into_iter().filter_map(|path| path.real_path().ok()).collect()
}

/// `testcases/` is private as a whole, unless solutions or packages live in it.
pub fn whole_testcase_folder(project: &Project, problems: &[Problem]) -> Option<PathBuf> {
    let folder = project.root.join(project.testcases.fixed_folder()).real_path().ok()?;
    let mut sources = problems.iter().flat_map(Problem::open_paths);
    (!project.root.starts_with(&folder) && !sources.any(|path| path.starts_with(&folder))).then_some(folder)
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
        paths.extend(found.iter().filter_map(|path| path.real_path().ok()));
        if paths.len() == before {
            return Err(entry.place.error(format!("`{}` in `shared` does not exist", entry.value)));
        }
    }
    paths.sort();
    Ok(paths)
}
