//! Which files a build or a run could depend on, where no compiler lists them: all that it may read.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bstr::ByteSlice;
use walkdir::{DirEntry, WalkDir};

use super::read_scope::{HEADER_VARIABLES, LIBRARY_VARIABLES, ReadScopes};
use super::survey::{MAX_ENTRIES, Survey, Surveys, View};
use super::toolchain::{Tool, interpreter_of};
use crate::config::Language;
use crate::model::RealPath;
use crate::process::{Access, Os, Platform};
use crate::suite::{Problem, ReadScope, Source, Suite, is_clutter};

/// Each takes a rule at every start.
const MOST_NEIGHBOURS: usize = 1000;

/// Filled by the first thread that wants the survey.
type Slot = Arc<OnceLock<Arc<Survey>>>;

/// Surveys each part once, however many programs may read it.
pub struct Surveyor<'a> {
    suite: &'a Suite,
    pub(super) scopes: ReadScopes<'a>,
    /// Unconfined, a link can lead to files that no survey covers.
    follows_links: bool,
    index: OnceLock<Index>,
    taken: Mutex<HashMap<(Part, View), Slot>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Part {
    /// What every program of this kind of scope may read.
    Common(ReadScope),
    /// What the judge's programs may read, without the problems' test data and solutions.
    AroundProblems,
    Path(PathBuf),
}

struct Index {
    solutions: HashSet<PathBuf>,
    /// Extensions of files that only compilers read.
    for_compilers: HashSet<OsString>,
    /// The private paths that hold no further problems.
    private: HashSet<PathBuf>,
}

impl<'a> Surveyor<'a> {
    /// `own_folders` are the grader's.
    pub fn new(suite: &'a Suite, own_folders: &[&Path], is_confined: bool) -> Self {
        let scopes = ReadScopes::new(suite, own_folders);
        Self { suite, scopes, follows_links: !is_confined, index: OnceLock::new(), taken: Mutex::default() }
    }

    /// The project's files that a solution may read as it runs.
    pub fn of_solution(&self, source: &Source) -> Surveys {
        self.of_scope(source, view_of_run(source))
    }

    /// The same for one of the judge's programs. It may read everything, but the test data and the
    /// solutions of another problem count only for a script that names that problem's folder.
    pub fn of_judge(&self, source: &Source, problem: &Problem) -> Surveys {
        let view = view_of_run(source);
        let mut paths = self.own_paths(source);
        let mut problems = vec![problem];
        let real = source.path.real_path().unwrap_or_default();
        let lies_in =
            |other: &Problem| source.path.starts_with(&other.folder) || real.starts_with(&other.folder);
        if view == View::Contents {
            let text: Vec<u8> = source.files().iter().flat_map(fs::read).flatten().collect();
            problems.extend(self.suite.problems.iter().filter(|other| {
                let name = other.folder.file_name().unwrap_or_default().as_encoded_bytes();
                lies_in(other) || text.contains_str(name)
            }));
            let solutions = problems.iter().flat_map(|problem| &problem.solutions);
            let by_setters = solutions.filter(|solution| solution.author.is_none());
            paths.extend(by_setters.map(|solution| solution.source.path.clone()));
        } else {
            problems.extend(self.suite.problems.iter().filter(|other| lies_in(other)));
        }
        paths.extend(problems.iter().map(|problem| problem.folder.clone()));
        let parts = [Part::AroundProblems].into_iter().chain(paths.into_iter().map(Part::Path));
        Surveys(parts.map(|part| self.survey(part, view)).collect())
    }

    /// What a program could want of the files beside it, and the surveys of that and of what it reads in
    /// any case. None where there are too many.
    pub(super) fn of_neighbours(
        &self,
        source: &Source,
        is_among_them: bool,
        unrelated: &HashSet<PathBuf>,
    ) -> Option<(Access, Surveys)> {
        let (mut access, mut surveys) = (Access::default(), Surveys::default());
        if is_among_them || view_of_run(source) == View::Contents {
            let folder =
                source.path.parent().filter(|folder| folder.starts_with(&self.suite.project.root))?;
            let mut files = self.files_below(folder);
            let may_follow = |file: &Path| source.read_scope == ReadScope::Judge || !file.is_symlink();
            files.retain(|file| !self.is_code(file) && !unrelated.contains(file) && may_follow(file));
            if files.len() > MOST_NEIGHBOURS {
                return None;
            }
            let survey = Survey::take(&files, View::Contents, &self.suite.project.root, true, |_, _| false);
            surveys.0.push(survey.into());
            access.read = files.into_iter().map(Into::into).collect();
            access.list.push(folder.into());
        }
        let own = self.own_paths(source).into_iter().map(Part::Path);
        let parts = own.chain([Part::Common(ReadScope::Own(PathBuf::new()))]);
        surveys.0.extend(parts.map(|part| self.survey(part, view_of_run(source))));
        Some((access, surveys))
    }

    /// Whether a file is a solution, or one that only a compiler reads.
    fn is_code(&self, file: &Path) -> bool {
        let index = self.index();
        index.solutions.contains(file)
            || file.extension().is_some_and(|own| index.for_compilers.contains(own))
    }

    /// Whether a file is a source or a header in any language, or a toolchain's settings.
    pub fn is_source(&self, file: &Path) -> bool {
        self.suite.project.languages.all().iter().any(|language| {
            language.claims(file)
                || language.is_header(file)
                || language.settings_files.iter().any(|name| file.ends_with(name))
        })
    }

    /// What a checkout holds below a path: no hidden files or build output, and no private folders but
    /// the path itself.
    pub fn files_below(&self, top: &Path) -> Vec<PathBuf> {
        let is_left_out = |path: &Path| {
            is_clutter(path)
                || is_build_output(path)
                || self.scopes.closed.contains(path)
                || self.index().private.contains(path)
        };
        let walk = WalkDir::new(top).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry.path())).flatten();
        entries.take(MAX_ENTRIES).map(DirEntry::into_path).filter(|path| path.is_file()).collect()
    }

    pub fn is_solution(&self, file: &Path) -> bool {
        self.index().solutions.contains(file)
    }

    /// The project's files that a program's scope allows.
    pub(super) fn of_scope(&self, source: &Source, view: View) -> Surveys {
        let common = match source.read_scope {
            ReadScope::Own(_) => ReadScope::Own(PathBuf::new()),
            ref other => other.clone(),
        };
        let parts =
            [Part::Common(common)].into_iter().chain(self.own_paths(source).into_iter().map(Part::Path));
        Surveys(parts.map(|part| self.survey(part, view)).collect())
    }

    /// The toolchain and the libraries, but for what the system's package manager installed.
    pub(super) fn of_installed(&self, tools: &[Arc<Tool>], language: Option<&Language>) -> Surveys {
        let mut paths = self.scopes.installations(tools, language);
        paths.extend(self.scopes.libraries(&[&HEADER_VARIABLES[..], &LIBRARY_VARIABLES].concat()));
        paths.retain(|path| !Os::is_packaged(path) || path.starts_with(&self.suite.project.root));
        let mut tops: Vec<PathBuf> = paths.into_iter().collect();
        tops.dedup_by(|inner, outer| inner.starts_with(outer));
        let mut surveys =
            Surveys(tops.into_iter().map(|top| self.survey(Part::Path(top), View::Stamps)).collect());
        let commands = language.into_iter().flat_map(|language| [&language.build.0, &language.run.0]);
        let named = commands.flat_map(|words| self.scopes.files_named_in(words));
        surveys.0.extend(named.map(|file| self.survey(Part::Path(file), View::Contents)));
        surveys
    }

    fn own_paths(&self, source: &Source) -> Vec<PathBuf> {
        let mut access = Access::default();
        self.scopes.allow_own(source, &mut access);
        sorted(access)
    }

    fn survey(&self, part: Part, view: View) -> Arc<Survey> {
        let (scope, path) = match &part {
            Part::Common(scope) => (Some(scope.clone()), None),
            Part::AroundProblems => (Some(ReadScope::Judge), None),
            Part::Path(path) => (None, Some(path.clone())),
        };
        let is_around = part == Part::AroundProblems;
        let take = || {
            let mut access = Access::default();
            scope.inspect(|scope| self.scopes.allow_project(scope, &mut access));
            path.inspect(|path| access.allow_reading(path));
            let root = &self.suite.project.root;
            let skip = |path: &Path, depth: usize| {
                (depth > 0 && (path == root || self.scopes.closed.contains(path)))
                    || (view == View::Data && self.is_code(path) && path.is_file())
                    || (view == View::Data && is_build_output(path))
                    || (view == View::Stamps && path.ends_with("__pycache__"))
                    || (is_around && (self.index().private.contains(path) || self.is_solution(path)))
            };
            Arc::new(Survey::take(&sorted(access), view, root, self.follows_links, skip))
        };
        let slot = self
            .taken
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry((part, view))
            .or_default()
            .clone();
        slot.get_or_init(take).clone()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let suite = self.suite;
            let solutions = suite.problems.iter().flat_map(|problem| &problem.solutions);
            let compiled = suite.project.languages.all().iter().filter(|language| language.is_compiled());
            let extensions =
                compiled.flat_map(|language| language.extensions.iter().chain(&language.headers));
            let above_problems: HashSet<&Path> =
                suite.problems.iter().flat_map(|problem| problem.folder.ancestors().skip(1)).collect();
            let private = suite.private.iter().map(PathBuf::as_path);
            Index {
                solutions: solutions.map(|solution| solution.source.entry.clone()).collect(),
                for_compilers: extensions.map(OsString::from).collect(),
                private: private.filter(|path| !above_problems.contains(path)).map(Path::to_owned).collect(),
            }
        })
    }
}

/// A script can load any file. A compiled program has taken what it needs from sources.
fn view_of_run(source: &Source) -> View {
    let is_compiled = match &source.language {
        Some(language) => language.is_compiled(),
        None => interpreter_of(&source.entry).is_none(),
    };
    if is_compiled { View::Data } else { View::Contents }
}

fn is_build_output(folder: &Path) -> bool {
    folder.extension().is_none() && folder.join("CACHEDIR.TAG").exists()
}

fn sorted(access: Access) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = access.read.into_iter().map(PathBuf::from).collect();
    paths.sort();
    paths
}
