//! Loading a whole project.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::assign::{Assignment, assign};
use super::folders::{Finder, Folder};
use super::harness::Gathering;
use super::pairing::natural_order;
use super::resolve::{self, Layers, Unread};
use super::root::root_around;
use super::{
    Problem, Suite, formats, groups, label, private, roster, solutions, standing, submodules, unmatched, walk,
};
use crate::config::{
    ConfigError, Glob, PROJECT_FILE, Project, Resolved, StatedLimits, did_you_mean, find_file,
};
use crate::model::{Code, Diagnostic, RealPath};

impl Suite {
    /// Loads the project that a folder is in. With no layout in its settings and no solution in the usual places, that is
    /// each source below the folder, with the cases that lie near it.
    ///
    /// Only a fault in `judge.toml` is an error. A fault in one problem shows when that problem is graded.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, ConfigError> {
        Self::load_project(folder.as_ref())?.or_repository()
    }

    pub(super) fn or_repository(self) -> Result<Self, ConfigError> {
        let is_set_up =
            |problem: &Problem| !problem.solutions.is_empty() || formats::marked(&problem.folder).is_some();
        let (project, has) = (&self.project, |name| self.project.root.join(name).is_dir());
        let has_settings = find_file(&project.root, PROJECT_FILE).is_some();
        let may_be_project = has("testcases") && (has_settings || has("solutions"));
        if project.states_layout || may_be_project || self.problems.iter().any(is_set_up) {
            return Ok(self);
        }
        let top = if has_settings { &project.root } else { &self.current };
        let root = root_around(top, top, None);
        let wider = if root == project.root { project.clone() } else { Project::load(root)? };
        let (mut found, has_proof) = Self::of_repository(wider, top);
        // Other tools have a `testcases/` too, but it may as well be that of a project with no solution yet.
        let are_cases = !self.problems.is_empty() && self.problems.iter().all(Problem::is_a_lone_case);
        if has("testcases") && !has_proof && (!are_cases || found.problems.is_empty()) {
            return Ok(self);
        }
        let ids = found.problems.iter().chain(&found.unanswered).map(|problem| problem.id.as_str());
        let unknown = unknown_problems(project, ids.collect());
        found.diagnostics.extend(unknown);
        Ok(Self { current: self.current, shared: self.shared, ..found })
    }

    /// Only what the settings, or their defaults, say is there.
    pub(crate) fn load_project(folder: &Path) -> Result<Self, ConfigError> {
        Self::load_unfinished(folder)?.with_defaults_met()
    }

    /// The same, though `[defaults]` may name cases that have yet to be added.
    pub(super) fn load_unfinished(folder: &Path) -> Result<Self, ConfigError> {
        let real = folder
            .real_path()
            .map_err(|error| ConfigError::new(format!("cannot open {}: {error}", folder.display())))?;
        let suite = Self::of_project(Project::load(Project::find_root(&real))?)?;
        Ok(Self { current: real, ..suite })
    }

    pub(super) fn with_defaults_met(self) -> Result<Self, ConfigError> {
        check_defaults(&self.project, &self.problems).map(|()| self)
    }

    pub(crate) fn of_project(project: Project) -> Result<Self, ConfigError> {
        let search = solutions::search(&project);
        let Finder { mut folders, mut diagnostics, .. } = Finder::search(&project, &search.candidates);
        folders.sort_by(|a, b| natural_order(&a.id, &b.id).then(a.path.cmp(&b.path)));
        folders.dedup_by(|later, first| mark_if_namesakes(&project, first, later));

        let layers: Vec<_> = folders
            .iter()
            .map(|folder| Layers::of(&project, &folder.id, &folder.path, folder.format))
            .collect();
        diagnostics
            .extend(unknown_problems(&project, folders.iter().map(|folder| folder.id.as_str()).collect()));
        diagnostics.extend(empty_collections(&project, &folders));

        let ids: Vec<&str> = folders.iter().map(|folder| folder.id.as_str()).collect();
        let resolved =
            |layers: &Result<Layers, _>| layers.as_ref().ok()?.resolved(StatedLimits::default()).ok();
        let settings: Vec<Resolved> =
            layers.iter().map(|layers| resolved(layers).unwrap_or_default()).collect();
        let gatherings = ids.iter().copied().zip(settings.iter().map(Gathering::of)).collect();
        let taken = taken_paths(&project, &folders, settings);
        let has_other_job = |path: &Path| path.ancestors().any(|above| taken.contains(above));
        let Assignment { mut solutions, roster, leftovers, diagnostics: of_authors } =
            assign(&project, &search, &ids, &gatherings, has_other_job);
        diagnostics.extend(of_authors);
        let authors = roster.authors();
        let (students, of_students) = standing::records(&project, roster.ids(), &ids)?;
        diagnostics.extend(of_students);
        let absent = submodules::absent(&project);
        diagnostics.extend(submodules::among_solutions(&project, &absent, &ids));

        let mut private: BTreeSet<PathBuf> =
            authors.values().flatten().filter_map(|own| own.real_path().ok()).collect();
        let mut problems = Vec::new();
        for (Folder { id, path: folder, format, found, ambiguity }, layers) in
            folders.into_iter().zip(&layers)
        {
            if let Some(cause) = ambiguity {
                private.extend(folder.real_path());
                let fault = Some(Diagnostic::new(Code::BadSettings, cause).of_problem(&id));
                problems.push(Problem { id, folder, fault, ..Problem::default() });
                continue;
            }
            let outside = solutions.remove(&id).unwrap_or_default();
            let (mut problem, test_data) =
                resolve::problem(&project, Unread { id, folder, format, found }, layers, outside);
            submodules::note_in_problem(&project, &absent, format, &mut problem);
            warn_of_doubles(&mut problem);
            private.extend(test_data);
            problems.push(problem);
        }
        diagnostics.extend(unmatched::account_for(&project, &leftovers, &roster, &problems));
        private.extend(private::whole_testcase_folder(&project, &problems));
        // Old reports show answers.
        private.extend(
            walk::children(&project.root)
                .into_iter()
                .map(|entry| entry.path)
                .filter(|path| roster::holds_a_report(path)),
        );

        let shared = private::shared(&project)?;
        Ok(Self {
            problems,
            diagnostics,
            students,
            shared,
            private: private.into_iter().collect(),
            ..Self::empty(project)
        })
    }
}

/// Each one's solutions would be graded on the other's cases.
fn mark_if_namesakes(project: &Project, first: &mut Folder, later: &Folder) -> bool {
    if first.id == later.id {
        let [one, other] = [&first.path, &later.path].map(|path| label(&project.root, path));
        first.ambiguity = Some(format!(
            "{one} and {other} are both the problem `{}`; rename one, or let {{problem}} in `testcases` \
             span the folders that differ",
            first.id
        ));
    }
    first.id == later.id
}

/// What a broad pattern could take for solutions: checkers and the like, and the files of packages.
fn taken_paths(project: &Project, folders: &[Folder], settings: Vec<Resolved>) -> HashSet<PathBuf> {
    let helpers = settings
        .into_iter()
        .flat_map(|own| [own.checker, own.interactor, own.generator, own.validator, own.include]);
    let helpers = helpers.flatten().filter_map(|setting| setting.value?.real_path().ok());
    let packages = folders.iter().filter_map(|folder| {
        let own_solutions = folder.path.join(folder.format.solutions_in?);
        Some(if folder.path == project.root { own_solutions } else { folder.path.clone() })
    });
    helpers.chain(packages).collect()
}

/// A glob in `[defaults]` must match something in some problem.
fn check_defaults(project: &Project, problems: &[Problem]) -> Result<(), ConfigError> {
    let mut defaults = Resolved::default();
    defaults.apply(&project.defaults)?;
    let hidden = defaults.hidden.iter().flatten().map(|glob| (&glob.place, "hidden", glob.value.clone()));
    let grouped = defaults
        .groups
        .iter()
        .flat_map(|group| groups::globs(&group.value).into_iter().map(|glob| (&group.place, "groups", glob)));
    for (place, key, glob) in hidden.chain(grouped) {
        let matches = |problem: &Problem| {
            let is_unread = problem.fault.is_some() && problem.cases.is_empty();
            is_unread || groups::names_a_case(&glob, problem)
        };
        if !problems.is_empty() && !problems.iter().any(matches) {
            return Err(place.error(format!("`{}` in `{key}` matches no case of any problem", glob.text())));
        }
    }
    Ok(())
}

/// Settings under a misspelt id would leave the real problem with other limits than were meant.
fn unknown_problems(project: &Project, ids: BTreeSet<&str>) -> Vec<Diagnostic> {
    let unknown = project.problems.iter().filter(|(id, _)| !ids.contains(id.as_str()));
    let errors = unknown.map(|(id, table)| {
        table.place.error(format!("there is no problem `{id}`{}", did_you_mean(id, ids.iter().copied())))
    });
    errors.map(|error| error.diagnostic(Code::BadSettings)).collect()
}

fn empty_collections(project: &Project, folders: &[Folder]) -> Vec<Diagnostic> {
    let is_used = |glob: &&Glob| {
        folders
            .iter()
            .any(|folder| glob.matches(&folder.id) || glob.matches(&label(&project.root, &folder.path)))
    };
    let unused = project.collections.iter().filter(|glob| !is_used(glob));
    unused
        .map(|glob| {
            Diagnostic::new(
                Code::UnusedSetting,
                format!("`{}` in `collections` holds no problem", glob.text()),
            )
        })
        .collect()
}

fn warn_of_doubles(problem: &mut Problem) {
    let mut seen = HashSet::new();
    let authors = problem.solutions.iter().filter_map(|solution| solution.author.clone());
    let doubled: BTreeSet<String> = authors.filter(|author| !seen.insert(author.clone())).collect();
    for author in doubled {
        let message =
            format!("{author} has more than one solution to {}; the better score counts", problem.id);
        problem.note(Diagnostic::new(Code::SeveralSolutions, message).of_author(&author));
    }
}
