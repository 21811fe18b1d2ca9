//! Loading a whole project.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::folders::{Content, Finder, Folder};
use super::pairing::natural_order;
use super::{Problem, Suite, assemble, groups, label, package, private, roster, solutions, walk};
use crate::config::{ConfigError, Glob, Project, Resolved, did_you_mean};

impl Suite {
    /// Loads the project that a folder is in.
    ///
    /// Only a fault in `judge.toml` is an error. A fault in one problem shows when that problem is graded.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let folder = folder.as_ref();
        let real = folder
            .canonicalize()
            .map_err(|error| ConfigError(format!("cannot open {}: {error}", folder.display())))?;
        Self::of_project(Project::load(Project::find_root(&real))?)
    }

    pub(crate) fn of_project(project: Project) -> Result<Self, ConfigError> {
        let mut search = solutions::search(&project);
        let Finder { mut folders, mut warnings, .. } = Finder::search(&project, &search.candidates);
        folders.sort_by(|a, b| natural_order(&a.id, &b.id).then(a.path.cmp(&b.path)));
        folders.dedup_by(|later, first| mark_if_namesakes(&project, first, later));

        let settings: Vec<_> =
            folders.iter().map(|folder| assemble::settings(&project, &folder.id, &folder.path)).collect();

        let errors = unknown_problems(&project, &folders);
        let is_used = |glob: &&Glob| {
            folders
                .iter()
                .any(|folder| glob.matches(&folder.id) || glob.matches(&label(&project.root, &folder.path)))
        };
        let unused = project.collections.iter().filter(|glob| !is_used(glob));
        warnings.extend(unused.map(|glob| format!("`{}` in `collections` holds no problem", glob.text())));

        let helpers = helper_paths(&settings);
        let packages: Vec<&Path> = folders
            .iter()
            .filter(|folder| matches!(folder.content, Content::Package))
            .map(|folder| &*folder.path)
            .collect();
        let ids: Vec<&str> = folders.iter().map(|folder| folder.id.as_str()).collect();
        let brought: Vec<PathBuf> = packages.iter().map(|folder| package::own_solutions(folder)).collect();
        let has_other_job = |path: &Path| {
            path.ancestors().any(|above| helpers.contains(above))
                || brought.iter().any(|folder| path.starts_with(folder))
                || packages.iter().any(|package| **package != *project.root && path.starts_with(package))
        };
        let mut solutions = search.assign(&project, &ids, has_other_job);
        warnings.append(&mut search.warnings);

        let mut private: BTreeSet<PathBuf> =
            search.authors.values().flatten().filter_map(|own| own.canonicalize().ok()).collect();
        let mut problems = Vec::new();
        for (Folder { id, path, content }, settings) in folders.into_iter().zip(&settings) {
            let solutions = solutions.remove(&id).unwrap_or_default();
            let mut problem = match content {
                Content::Cases(mut found) => {
                    private.extend(std::mem::take(&mut found.private));
                    assemble::problem(&project, id, path, found, solutions, settings)
                }
                Content::Package => package::load(&project, id, path, solutions),
                Content::Ambiguous(cause) => {
                    Problem { id, folder: path, fault: Some(cause), ..Problem::default() }
                }
            };
            problem.solutions.sort_by(|a, b| natural_order(&a.source.label, &b.source.label));
            warn_of_doubles(&mut problem);
            private.extend(private::test_data(&problem));
            problems.push(problem);
        }
        check_defaults(&project, &problems, &settings)?;
        private.extend(private::whole_testcase_folder(&project, &problems));
        // Old reports show answers.
        private.extend(
            walk::children(&project.root)
                .into_iter()
                .map(|entry| entry.path)
                .filter(|path| roster::holds_a_report(path)),
        );

        let mut authors: Vec<String> = search.authors.into_keys().collect();
        authors.sort_by(|a, b| natural_order(a, b));
        let shared = private::shared(&project)?;
        Ok(Self {
            project,
            problems,
            errors,
            warnings,
            authors,
            shared,
            private: private.into_iter().collect(),
            only_cases_in: None,
        })
    }
}

/// Each one's solutions would be graded on the other's cases.
fn mark_if_namesakes(project: &Project, first: &mut Folder, later: &Folder) -> bool {
    if first.id == later.id {
        let [one, other] = [&first.path, &later.path].map(|path| label(&project.root, path));
        first.content = Content::Ambiguous(format!(
            "{one} and {other} are both the problem `{}`; rename one, or let {{problem}} in `testcases` \
             span the folders that differ",
            first.id
        ));
    }
    first.id == later.id
}

/// Checkers and the like, which a broad pattern could take for solutions.
fn helper_paths(settings: &[Result<Resolved, ConfigError>]) -> HashSet<PathBuf> {
    let helpers = settings
        .iter()
        .flatten()
        .flat_map(|own| [&own.checker, &own.interactor, &own.generator, &own.validator]);
    helpers.flatten().filter_map(|path| path.value.canonicalize().ok()).collect()
}

/// A glob in `[defaults]` must match something in some problem.
fn check_defaults(
    project: &Project,
    problems: &[Problem],
    settings: &[Result<Resolved, ConfigError>],
) -> Result<(), ConfigError> {
    let mut defaults = Resolved::default();
    defaults.apply(&project.defaults)?;
    let hidden = defaults.hidden.iter().map(|glob| (&glob.place, "hidden", glob.value.clone()));
    let grouped = defaults.groups.iter().flat_map(|group| {
        let globs = groups::globs(&group.value.0, group.value.1.cases.as_ref().map(|globs| globs.items()));
        globs.into_iter().map(|glob| (&group.place, "groups", glob))
    });
    for (place, key, glob) in hidden.chain(grouped) {
        let matches = |(problem, settings): (&Problem, &Result<Resolved, _>)| {
            let is_unread = problem.fault.is_some() && problem.cases.is_empty();
            is_unread || groups::names_a_case(&glob, settings.as_ref().unwrap_or(&defaults), &problem.cases)
        };
        if !problems.is_empty() && !problems.iter().zip(settings).any(matches) {
            return Err(place.error(format!("`{}` in `{key}` matches no case of any problem", glob.text())));
        }
    }
    Ok(())
}

/// Settings under a misspelt id would leave the real problem with other limits than were meant.
fn unknown_problems(project: &Project, folders: &[Folder]) -> Vec<String> {
    let ids = || folders.iter().map(|folder| folder.id.as_str());
    let unknown = project.problems.iter().filter(|(id, _)| !ids().any(|known| known == *id));
    unknown
        .map(|(id, table)| format!("{}: there is no problem `{id}`{}", table.place, did_you_mean(id, ids())))
        .collect()
}

fn warn_of_doubles(problem: &mut Problem) {
    let mut seen = HashSet::new();
    let authors = problem.solutions.iter().filter_map(|solution| solution.author.as_deref());
    let doubled: BTreeSet<&str> = authors.filter(|author| !seen.insert(*author)).collect();
    for author in doubled {
        problem
            .warnings
            .push(format!("{author} has more than one solution to {}; the better score counts", problem.id));
    }
}
