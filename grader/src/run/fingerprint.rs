//! Digests of what results depend on, by content and by path from the root, without building.
//! Two checkouts agree wherever they lie.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::Options;
use crate::build::{MAX_SOURCE_BYTES, Surveyor};
use crate::cache::{Cache, Digest, Stamp};
use crate::model::{RealPath, Shard};
use crate::plan::{Plan, Share};
use crate::suite::{Problem, ReadScope, Solution, Source, Suite, label};

/// The digests of files, each read again only when its size or time has changed.
#[derive(Default)]
pub struct Contents {
    known: HashMap<PathBuf, (Option<Stamp>, String)>,
    read: Vec<PathBuf>,
}

impl Contents {
    /// Empty for a file that cannot be read, which grading reports.
    fn of(&mut self, file: &Path) -> &str {
        let stamp = Stamp::of(file);
        let known = self.known.entry(file.to_owned()).or_default();
        if known.0 != stamp {
            *known = (stamp, Digest::of_file(file).unwrap_or_default());
            self.read.push(file.to_owned());
        }
        &known.1
    }

    pub fn knows(&self, file: &Path) -> bool {
        self.known.contains_key(file)
    }

    /// For a file that was saved: two saves can leave the same size and time.
    pub fn forget(&mut self, file: &Path) {
        self.known.remove(file);
    }

    /// The files that were read since the last call.
    pub fn take_read(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.read)
    }

    /// A file that no longer holds what it did.
    pub fn first_changed(mut self) -> Option<PathBuf> {
        self.take_read().into_iter().find(|file| self.known[file].1.clone() != self.of(file))
    }
}

/// What all shards of a run will say of it, when it is split into at most `count` that are not
/// empty. None when there is nothing to grade.
pub fn heading(suite: &Suite, options: &Options, count: usize) -> Option<Shard> {
    let suite = options.applied_to(suite);
    let plan = Plan::new(&suite, &options.selection);
    let share = Share { index: 0, count: count.min(plan.units().len()) };
    (share.count > 0)
        .then(|| Fingerprints::new(&suite, options, &mut Contents::default()).shard(&plan, options, share))
}

pub struct Fingerprints<'a> {
    suite: &'a Suite,
    pub surveyor: Surveyor<'a>,
    /// The digests of the folders that programs lie in.
    folders: HashMap<PathBuf, String>,
    contents: &'a mut Contents,
}

impl<'a> Fingerprints<'a> {
    pub fn new(suite: &'a Suite, options: &Options, contents: &'a mut Contents) -> Self {
        let cache = &options.environment.cache_folder;
        let cache = cache.real_path().unwrap_or(cache.clone());
        let state = Cache::state_of(&cache);
        let mut own_folders = vec![state.folder()];
        if !suite.project.root.starts_with(&cache) {
            own_folders.push(&cache);
        }
        Self { suite, surveyor: Surveyor::new(suite, &own_folders, false), folders: HashMap::new(), contents }
    }

    /// The heading of one shard of a plan that is still whole.
    pub fn shard(&mut self, plan: &Plan, options: &Options, share: Share) -> Shard {
        let [mut data, mut solutions, mut settings] = ["data", "solutions", "settings"].map(Digest::new);
        let root = &self.suite.project.root;
        let selection = &options.selection;
        let globs = [&selection.problems, &selection.solutions, &selection.cases]
            .map(|globs| globs.iter().map(|glob| label(root, glob.as_ref())).collect::<BTreeSet<_>>());
        let version = env!("CARGO_PKG_VERSION");
        settings.add_value(&(version, options.fail_fast, options.sanitize, options.show_hidden, globs), root);
        for planned in &plan.problems {
            data.add(self.data(planned.problem));
            let programs = planned.problem.judges().chain(planned.problem.makers());
            programs.for_each(|source| _ = data.add(self.beside(source)));
            settings.add(self.settings(planned.problem));
        }
        for task in &plan.tasks {
            solutions.add(&plan.problems[task.problem].problem.id).add(self.solution(task.solution));
            solutions.add(self.beside(&task.solution.source));
            if selection.failed.is_some() {
                settings.add_value(&task.cases, root);
            }
        }
        let library = self.library();
        self.add_files(&mut solutions, library);
        solutions.add(serde_json::to_string(&plan.students).unwrap_or_default());
        let (data, solutions, settings) = (data.hex(), solutions.hex(), settings.hex());
        Shard { index: share.index, count: share.count, data, solutions, settings, positions: Vec::new() }
    }

    /// A problem's cases, and the programs that make and judge them.
    pub fn data(&mut self, problem: &Problem) -> String {
        let mut digest = Digest::new("data").with(&problem.id);
        for case in &problem.cases {
            self.add_files(digest.add(&case.name), case.all_files());
        }
        problem.judges().chain(problem.makers()).for_each(|source| self.add_program(&mut digest, source));
        digest.hex()
    }

    /// All about a problem but the content of its files.
    pub fn settings(&self, problem: &Problem) -> String {
        let shared: Vec<String> = self.suite.shared.iter().map(|path| self.name(path)).collect();
        Digest::new("settings").with_value(&(problem, shared), &self.suite.project.root).hex()
    }

    /// A solution's files, how it is built, and what is expected of it.
    pub fn solution(&mut self, solution: &Solution) -> String {
        let mut digest = Digest::new("solution").with_value(solution, &self.suite.project.root);
        self.add_program(&mut digest, &solution.source);
        digest.hex()
    }

    fn add_program(&mut self, digest: &mut Digest, source: &Source) {
        self.add_files(digest, source.files());
    }

    /// The digests of all files that one of these programs may be compiled from.
    pub fn code<'s>(&mut self, sources: impl Iterator<Item = &'s Source>) -> HashMap<PathBuf, String> {
        let folders: BTreeSet<&Path> = sources.map(folder_of).collect();
        let mut files = self.library();
        files.extend(folders.into_iter().flat_map(|folder| self.surveyor.files_below(folder)));
        files.retain(|file| self.surveyor.is_source(file) || self.surveyor.is_solution(file));
        files.into_iter().map(|file| (file.clone(), self.content_of(&file))).collect()
    }

    /// The project's sources and headers, and what it shares. Other files do not count, as the shards' own
    /// reports and logs may be among them.
    fn library(&self) -> Vec<PathBuf> {
        let mut files = self.surveyor.files_below(&self.suite.project.root);
        files.retain(|file| self.surveyor.is_source(file));
        files.extend(self.suite.shared.iter().flat_map(|path| self.surveyor.files_below(path)));
        files
    }

    /// Every file in a program's folder, unless that holds the project.
    fn beside(&mut self, source: &Source) -> String {
        let folder = folder_of(source);
        if !self.folders.contains_key(folder) {
            let mut digest = Digest::new("folder");
            if !self.suite.project.root.starts_with(folder) {
                self.add_files(&mut digest, self.surveyor.files_below(folder));
            }
            self.folders.insert(folder.to_owned(), digest.hex());
        }
        self.folders[folder].clone()
    }

    fn add_files(&mut self, digest: &mut Digest, files: impl IntoIterator<Item = PathBuf>) {
        let mut named: Vec<(String, String)> =
            files.into_iter().map(|file| (self.name(&file), self.content_of(&file))).collect();
        named.sort();
        named.iter().for_each(|(name, content)| _ = digest.add(name).add(content));
    }

    /// An oversize source is CE whatever it holds.
    fn content_of(&mut self, file: &Path) -> String {
        match Stamp::of(file) {
            Some(stamp) if stamp.size > MAX_SOURCE_BYTES && self.surveyor.is_source(file) => {
                stamp.size.to_string()
            }
            _ => self.contents.of(file).to_owned(),
        }
    }

    /// What lies outside the project may lie elsewhere on another machine.
    fn name(&self, path: &Path) -> String {
        let root = &self.suite.project.root;
        label(if path.starts_with(root) { root } else { path.parent().unwrap_or(path) }, path)
    }
}

/// A student's own file or folder, or else the folder that a program lies in.
fn folder_of(source: &Source) -> &Path {
    match &source.read_scope {
        ReadScope::Own(own) => own,
        _ if source.path == source.entry => source.path.parent().unwrap_or(&source.path),
        _ => &source.path,
    }
}
