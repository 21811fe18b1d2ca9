//! One program and one folder of cases, with no project needed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::formats::{self, Format, PLAIN};
use super::gather::{Gathered, Merger};
use super::nearby::Nearby;
use super::resolve::{self, Layers, Unread};
use super::root::{project_above, root_around};
use super::shelf::is_case_folder;
use super::{Case, CaseRules, FoundCases, Problem, ReadScope, Solution, Source, Suite, label, submodules};
use crate::config::{ConfigError, PROBLEM_FILE, PROJECT_FILE, Project, find_file};
use crate::model::{Code, Diagnostic, Expectation, RealPath, Scoring};

impl Suite {
    /// `current` is the working folder; the other paths may be relative to it.
    pub(crate) fn single(current: &Path, source: &Path, cases: Option<&Path>) -> Result<Self, ConfigError> {
        Self::around(current, source, cases, true)
    }

    /// The same for a program that is only run: it gets the settings of its cases, and needs none.
    pub(crate) fn without_cases(current: &Path, source: &Path) -> Result<Self, ConfigError> {
        Self::around(current, source, None, false)
    }

    fn around(
        current: &Path,
        source: &Path,
        cases: Option<&Path>,
        needs_cases: bool,
    ) -> Result<Self, ConfigError> {
        let real = |path: &Path| {
            let unopened = |error| ConfigError::new(format!("cannot open {}: {error}", path.display()));
            current.join(path).real_path().map_err(unopened)
        };
        let path = real(source)?;
        let named = cases.map(real).transpose()?;
        if named.as_ref().is_some_and(|folder| !folder.is_dir()) {
            return Err(ConfigError::new(
                "the cases must be given as a folder; choose among them with --case",
            ));
        }
        let typed = cases.and_then(|cases| as_typed(&current.join(cases)));
        let cases_root =
            typed.iter().chain(&named).find_map(|folder| project_above(folder)).map(Path::to_owned);
        let project =
            Project::load(root_around(current, path.parent().unwrap_or(current), cases_root.as_deref()))?;
        let source = Source::open(&project, &path, ReadScope::Project).map_err(ConfigError::new)?;
        // Within a project, the cases keep their problem's settings, and all test data stays private.
        let mut suite = match may_be_in_project(&project, &path, named.as_deref()) {
            true => Self::of_project(project)?.with_defaults_met()?,
            false => Self::empty(project),
        };
        let (folder, found) = match named {
            Some(folder) => (folder, None),
            None => match suite.look_near(&source, current, needs_cases)? {
                Near::Problem(problem) => return Ok(suite.with_only(*problem, source)),
                Near::Folder(gathered) => (gathered.folder, Some(gathered.found)),
            },
        };
        if let Some(root) = cases_root.filter(|root| *root != suite.project.root) {
            let other = Self::of_project(Project::load(&root)?)?.with_defaults_met()?;
            suite.problems.extend(other.problems);
            suite.private.extend(other.private);
        }
        let has_rules = |typed: &PathBuf| {
            suite.problems.iter().any(|problem| typed.starts_with(&problem.folder))
                || typed.ancestors().any(|folder| claim(folder).is_some())
        };
        let folder = typed.filter(has_rules).unwrap_or(folder);
        let is_above_problems =
            suite.problems.iter().any(|own| own.folder.starts_with(&folder) && !own.is_a_lone_case());
        let mut problem = match suite.problems.iter().rfind(|problem| folder.starts_with(&problem.folder)) {
            Some(known) => known.clone(),
            None if is_above_problems && found.is_none() => {
                let cause = format!("{} holds whole problems; name the folder of one", folder.display());
                return Err(ConfigError::new(cause));
            }
            None => suite.lone_problem(&folder, found, &source),
        };
        tracing::debug!(?folder, problem = ?problem.id, "took the cases");
        if folder != problem.folder {
            narrow(&suite.project, &mut problem, &folder)?;
            suite.only_cases_in = Some(folder);
        }

        Ok(suite.with_only(problem, source))
    }

    fn with_only(mut self, mut problem: Problem, source: Source) -> Self {
        let solution = self.solution_for(&problem, source);
        // The question is whether it is right, wherever it lies.
        problem.solutions =
            vec![Solution { expectation: Expectation::accepted(), author: None, is_own: false, ..solution }];
        problem.diagnostics.retain(|diagnostic| !diagnostic.code.is_about_solutions());
        self.diagnostics.retain(|diagnostic| diagnostic.code == Code::BadSettings);
        Self { problems: vec![problem], students: Vec::new(), ..self }
    }

    fn look_near(&mut self, source: &Source, current: &Path, needs_cases: bool) -> Result<Near, ConfigError> {
        let nearby = Nearby::of(&self.project, source);
        let solves =
            |problem: &&Problem| problem.solutions.iter().any(|own| own.source.entry == source.entry);
        let has_rules =
            |problem: &&Problem| !needs_cases || !problem.cases.is_empty() || nearby.own.is_some();
        if let Some(mut problem) = self.problems.iter().find(solves).filter(has_rules).cloned() {
            if let Some(Gathered { found, .. }) = nearby.own {
                self.private.extend(add_cases(&self.project, &mut problem, found));
            }
            return Ok(Near::Problem(problem.into()));
        }
        let beside = source.path.parent().unwrap_or(current);
        let gathered = match needs_cases {
            true if nearby.own.is_none() => Some(nearby.last_resort(&self.project, source, current)?),
            _ => nearby.for_settings(),
        };
        let Gathered { folder, found, .. } = match gathered {
            Some(own) if own.found.terms.is_none() && !own.found.cases.is_empty() => {
                return Ok(Near::Folder(own.into()));
            }
            Some(own) => own,
            None => Gathered { folder: beside.to_owned(), found: FoundCases::default(), is_certain: true },
        };
        let id = if found.terms.is_some() {
            problem_name(&source.path.with_extension(""))
        } else {
            problem_name(&folder)
        };
        Ok(Near::Problem(
            self.resolved(Unread { id, folder, format: &PLAIN, found: Some(found) }, source).into(),
        ))
    }

    /// The problem that a folder belongs to, where no project says which that is.
    fn lone_problem(&mut self, cases: &Path, found: Option<FoundCases>, source: &Source) -> Problem {
        let owner = cases.ancestors().find_map(|folder| Some((folder, claim(folder)?)));
        let (folder, format) =
            owner.map_or((cases.to_owned(), &PLAIN), |(folder, format)| (folder.to_owned(), format));
        let found = found.filter(|_| folder == cases);
        self.resolved(Unread { id: problem_name(&folder), folder, format, found }, source)
    }

    fn resolved(&mut self, unread: Unread, source: &Source) -> Problem {
        let (project, format) = (&self.project, unread.format);
        let layers = Layers::of(project, &unread.id, &unread.folder, format);
        // The program is listed, so that the folder around it is not hidden from it.
        let tested = Solution::new(source.clone(), None, Expectation::accepted());
        let (mut problem, test_data) = resolve::problem(project, unread, &layers, vec![tested]);
        if is_case_folder(&problem.folder)
            || !source.path.starts_with(&problem.folder)
            || !format.markers.is_empty()
        {
            submodules::note_in_problem(project, &submodules::absent(project), format, &mut problem);
        }
        self.private.extend(test_data);
        problem
    }
}

/// What is found near a source.
enum Near {
    Problem(Box<Problem>),
    /// Plain cases, which may be a part of a problem.
    Folder(Box<Gathered>),
}

/// Looking for a project's problems takes long in a large repository that has none.
fn may_be_in_project(project: &Project, source: &Path, cases: Option<&Path>) -> bool {
    let below = |name| project.root.join(name);
    find_file(&project.root, PROJECT_FILE).is_some()
        || match cases {
            Some(cases) => cases.starts_with(below("testcases")),
            None => {
                below("testcases").is_dir()
                    || source.starts_with(below("solutions"))
                    || source.ancestors().skip(1).any(|folder| formats::marked(folder).is_some())
            }
        }
}

/// The last part of a path that tells a problem.
fn problem_name(path: &Path) -> String {
    let is_telling = |part: &&Path| {
        !is_case_folder(part) && !["main", "Main", "src"].iter().any(|name| part.ends_with(name))
    };
    path.ancestors()
        .find(is_telling)
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The cases beside a project's solution join those of its problem, under that problem's rules. Returns
/// what solutions are kept from.
fn add_cases(project: &Project, problem: &mut Problem, mut found: FoundCases) -> Vec<PathBuf> {
    let known: HashSet<&Path> = problem.cases.iter().filter_map(Case::location).collect();
    found.cases.retain(|case| case.location().is_none_or(|place| !known.contains(place)));
    let fault = found.terms.and_then(|terms| terms.fault);
    if found.cases.is_empty() && fault.is_none() {
        return Vec::new();
    }
    for case in &mut found.cases {
        let CaseRules { args, files, exit, .. } = std::mem::take(&mut case.rules);
        case.rules = CaseRules { args, files, exit, ..problem.new_case.clone() };
    }
    let mut private = found.private;
    private.extend(found.cases.iter().flat_map(Case::data_files).map(Path::to_owned));
    let (count, mut merger) = (problem.cases.len(), Merger::default());
    merger.add(std::mem::take(&mut problem.cases), ".", false, true);
    merger.add(found.cases, "nearby", false, true);
    problem.cases = merger.cases;
    if problem.cases.len() > count {
        problem.scoring = Scoring::equal(problem.cases.len());
        problem.origins = [vec![label(&project.root, &problem.folder) + "/"], found.origins].concat();
    }
    found.diagnostics.into_iter().chain(fault).for_each(|diagnostic| problem.note(diagnostic));
    private.into_iter().filter_map(|path| path.real_path().ok()).collect()
}

/// The format of a folder that says how the cases below it are judged.
fn claim(folder: &Path) -> Option<&'static Format> {
    formats::marked(folder).or_else(|| find_file(folder, PROBLEM_FILE).map(|_| &PLAIN))
}

/// The path through its project or problem, with no link below that followed. Where such a link leads,
/// their rules are not to be found.
fn as_typed(folder: &Path) -> Option<PathBuf> {
    let above = || folder.ancestors().take_while(|above| above.file_name().is_some());
    let last = folder.ancestors().nth(above().count());
    let places = || above().chain(last);
    let owner = (places().find(|above| find_file(above, PROJECT_FILE).is_some()))
        .or_else(|| places().find(|above| claim(above).is_some()))?;
    Some(owner.real_path().ok()?.join(folder.strip_prefix(owner).ok()?).components().collect())
}

/// Leaves the problem only the diagnostics that concern this folder within it.
fn narrow(project: &Project, problem: &mut Problem, folder: &Path) -> Result<(), ConfigError> {
    let has_cases =
        problem.cases.iter().any(|case| case.location().is_some_and(|place| place.starts_with(folder)));
    if !has_cases && problem.fault.is_none() {
        let [part, whole] = [folder, &problem.folder].map(|path| label(&project.root, path));
        return Err(ConfigError::new(format!(
            "{part} lies within the problem or package {whole}, but holds none of its cases; name {whole}, or move \
             the folder out of it"
        )));
    }
    let is_elsewhere = |diagnostic: &Diagnostic| {
        let file = diagnostic.subject.file.as_ref().map(|file| project.root.join(file));
        diagnostic.code.is_about_test_data()
            && file.is_some_and(|file| !file.starts_with(folder) && !folder.starts_with(file))
    };
    problem.diagnostics.retain(|diagnostic| !is_elsewhere(diagnostic));
    Ok(())
}
