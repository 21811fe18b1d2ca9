//! One program and one folder of cases, with no project needed.

use std::path::{Path, PathBuf};

use super::{Reach, Solution, Source, Suite, assemble, find_cases, label, package, private};
use crate::config::{ConfigError, Project, find_file};
use crate::model::Expectation;

impl Suite {
    /// `current` is the working folder; the other paths may be relative to it.
    pub(crate) fn single(current: &Path, source: &Path, cases: Option<&Path>) -> Result<Self, ConfigError> {
        let real = |path: &Path| {
            current
                .join(path)
                .canonicalize()
                .map_err(|error| ConfigError(format!("cannot open {}: {error}", path.display())))
        };
        let path = real(source)?;
        let beside = path.parent().unwrap_or(current);
        let project = Project::load(root_around(current, beside))?;
        let source = Source::open(&project, &path, Reach::Project).map_err(ConfigError)?;
        let solutions = vec![Solution { source, author: None, expectation: Expectation::accepted() }];

        let usual =
            [beside, current].into_iter().flat_map(|folder| [folder.join("test"), folder.join("tests")]);
        let named = cases.map(real).transpose()?;
        let folder = named.or_else(|| {
            usual.into_iter().find(|folder| !find_cases(&project, folder, usize::MAX).cases.is_empty())
        });
        if folder.as_ref().is_some_and(|folder| !folder.is_dir()) {
            return Err(ConfigError(
                "the cases must be given as a folder; choose among them with --case".into(),
            ));
        }
        let mut found = find_cases(
            &project,
            folder.as_deref().unwrap_or(beside),
            if folder.is_some() { usize::MAX } else { 2 },
        );
        if folder.is_none() {
            // Folders beside the source are likely to be other problems.
            found.cases.retain(|case| !case.name.contains('/'));
            found.warnings.clear();
            if found.cases.is_empty() {
                let cause = "no cases in test/, tests/ or beside the source; add 1.in and 1.out there, or name a folder";
                return Err(ConfigError(cause.into()));
            }
        }
        let folder = folder.unwrap_or(beside.to_owned());

        let id = problem_id(&project, &folder);
        let mut private: Vec<PathBuf> = std::mem::take(&mut found.link_targets);
        let problem = if package::is_package(&folder) {
            let mut problem = package::load(&project, id, folder, solutions);
            problem.solutions.retain(|solution| solution.source.path == path);
            problem.solutions.truncate(1);
            problem
        } else {
            let mut settings = assemble::settings(&project, &id, &folder);
            settings.iter_mut().for_each(|settings| settings.expect.clear());
            assemble::problem(&project, id, folder, found, solutions, &settings)
        };
        private.extend(private::test_data(&problem));
        let shared = private::shared(&project)?;
        Ok(Self {
            project,
            problems: vec![problem],
            errors: Vec::new(),
            warnings: Vec::new(),
            authors: Vec::new(),
            shared,
            private,
        })
    }
}

/// The folder whose libraries the program may use: its project, else its repository or Cargo
/// workspace, else the working folder if it is in there.
fn root_around<'a>(current: &'a Path, beside: &'a Path) -> &'a Path {
    let has = |folder: &Path, name| folder.join(name).exists();
    let project = beside.ancestors().find(|folder| find_file(folder, crate::config::PROJECT_FILE).is_some());
    project
        .or_else(|| beside.ancestors().find(|folder| has(folder, ".git")))
        .or_else(|| beside.ancestors().filter(|folder| has(folder, "Cargo.toml")).last())
        .unwrap_or(if beside.starts_with(current) { current } else { beside })
}

/// The id that the project gives this folder, or else a name for it.
fn problem_id(project: &Project, folder: &Path) -> String {
    let shown = label(&project.root, folder);
    if let Some(id) = project.problems.keys().find(|id| project.testcase_folder(id) == folder) {
        return id.clone();
    }
    let mut names = folder.iter().rev().map(|name| name.to_string_lossy());
    names.find(|name| name != "test" && name != "tests").map_or(shown, |name| name.into_owned())
}
