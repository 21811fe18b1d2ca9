//! Which files a build or a run may read.
//!
//! Landlock can only allow, never forbid. So a folder with something private in it is allowed entry
//! by entry, around that.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use globset::Glob;

use super::toolchain::Tool;
use crate::config::Language;
use crate::model::{RealPath, slashed};
use crate::process::{Access, Os, Platform, Remainder};
use crate::suite::{ReadScope, Source, Suite};

/// Variables by which a user tells compilers where their own headers are.
pub const HEADER_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
/// Likewise for libraries. The last reaches a program's run too.
pub const LIBRARY_VARIABLES: [&str; 2] = ["LIBRARY_PATH", "LD_LIBRARY_PATH"];

/// Up to this many of a project's entries, a rule for each at every start costs less than sharing them.
const FEW_ENTRIES: usize = 100;

pub struct ReadScopes<'a> {
    suite: &'a Suite,
    home: Option<PathBuf>,
    temporary: PathBuf,
    /// What no program reads: the cache, other runs' scratch folders, the home, `.git` and the like.
    pub closed: BTreeSet<PathBuf>,
    /// That, and what solutions do not read.
    private: BTreeSet<PathBuf>,
    /// For a student's solution, any other solution, and the judge's programs.
    common: [OnceLock<Arc<Access>>; 3],
}

impl<'a> ReadScopes<'a> {
    /// `own_folders` are the grader's.
    pub fn new(suite: &'a Suite, own_folders: &[&Path]) -> Self {
        let home = std::env::home_dir()
            .and_then(|home| home.real_path().ok())
            .filter(|home| home.parent().is_some());
        let mut closed: BTreeSet<PathBuf> =
            own_folders.iter().map(|folder| folder.to_path_buf()).chain(home.clone()).collect();
        let top = fs::read_dir(&suite.project.root).into_iter().flatten().flatten();
        closed.extend(
            top.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."))
                .map(|entry| entry.path()),
        );
        let private = closed.iter().chain(&suite.private).cloned().collect();
        Self { suite, home, temporary: std::env::temp_dir(), closed, private, common: Default::default() }
    }

    /// The system, `shared`, and as much of the project as this kind of program may see.
    pub fn common(&self, read_scope: &ReadScope, may_share: bool) -> Arc<Access> {
        let index = match read_scope {
            ReadScope::Own(_) => 0,
            ReadScope::Project => 1,
            ReadScope::Judge => 2,
        };
        let make = || {
            let mut access = Access::default();
            for folder in Os::READ_BY_PROGRAMS
                .iter()
                .map(Path::new)
                .filter(|path| path.symlink_metadata().is_ok_and(|found| !found.is_symlink()))
            {
                self.allow_outside_project(folder, &mut access);
            }
            let mut project = Access::default();
            self.allow_project(read_scope, &mut project);
            let root = &self.suite.project.root;
            let is_inside = |path: &OsString| Path::new(path).starts_with(root);
            if may_share && project.read.len() > FEW_ENTRIES && project.list.iter().any(|path| path == root) {
                let entries = project.read.extract_if(.., |path| is_inside(path)).collect();
                project.list.retain(|path| !is_inside(path));
                access.remainder = Some(Arc::new(Remainder { folder: root.into(), entries }));
            }
            access.read.extend(project.read);
            access.list.extend(project.list);
            Arc::new(access)
        };
        self.common[index].get_or_init(make).clone()
    }

    /// That, without the system.
    pub fn allow_project(&self, read_scope: &ReadScope, access: &mut Access) {
        let excluded = if *read_scope == ReadScope::Judge { &self.closed } else { &self.private };
        if !matches!(read_scope, ReadScope::Own(_)) && !self.is_too_wide(&self.suite.project.root) {
            carve(&self.suite.project.root, excluded, access);
        }
        self.suite.shared.iter().for_each(|path| carve(path, excluded, access));
    }

    /// A program's own files.
    pub fn allow_own(&self, source: &Source, access: &mut Access) {
        let real = |path: &Path| path.real_path().unwrap_or(path.to_owned());
        let path = real(&source.path);
        let beside = path.parent().filter(|folder| !self.is_too_wide(folder));
        let is_covered =
            path.starts_with(&self.suite.project.root) && !self.is_too_wide(&self.suite.project.root);
        match &source.read_scope {
            ReadScope::Own(own) => access.allow_reading(real(own)),
            ReadScope::Project => {
                carve(&path, &self.private, access);
                beside
                    .filter(|_| !is_covered)
                    .into_iter()
                    .for_each(|folder| carve(folder, &self.private, access));
            }
            ReadScope::Judge => {
                carve(beside.filter(|_| !is_covered).unwrap_or(&path), &self.closed, access);
                // A contest's packages share one header, by links.
                let links = source.own_files().into_iter().filter(|file| file.is_symlink());
                links.for_each(|link| access.allow_reading(real(&link)));
            }
        }
    }

    /// Where these tools are installed, and what their language says they read.
    pub fn allow_tools(&self, tools: &[Arc<Tool>], language: Option<&Language>, access: &mut Access) {
        access.read.extend(Os::READ_BY_TOOLS.iter().map(Into::into));
        for path in self.installations(tools, language) {
            if !Os::is_system_path(&path) || path.starts_with(&self.suite.project.root) {
                self.allow_outside_project(&path, access);
            }
        }
    }

    pub fn installations(&self, tools: &[Arc<Tool>], language: Option<&Language>) -> BTreeSet<PathBuf> {
        let root = self.suite.project.root.as_path();
        let general: Vec<&Path> = [root, &self.temporary].into_iter().chain(self.home.as_deref()).collect();
        let installed = tools.iter().flat_map(|tool| tool.installation(&general));
        let home = self.home.as_deref().unwrap_or(Path::new("/nonexistent")).to_string_lossy();
        let patterns = language.into_iter().flat_map(|language| {
            language.reads.iter().cloned().chain(Os::settings_of(&language.name).map(slashed))
        });
        let listed = patterns.flat_map(|pattern| {
            expand(&root.join(pattern.replace("{home}", &home).replace("~/", &format!("{home}/"))))
        });
        installed.chain(listed).filter(|path| !self.is_too_wide(path) && path != root).collect()
    }

    /// The folders outside the project that these variables name.
    pub fn libraries(&self, variables: &[&str]) -> Vec<PathBuf> {
        let folders = folders_in(variables).into_iter().filter(|folder| folder.is_absolute());
        let real = folders.filter_map(|folder| folder.real_path().ok());
        real.filter(|folder| !folder.starts_with(&self.suite.project.root) && !self.is_too_wide(folder))
            .collect()
    }

    pub fn allow_libraries(&self, variables: &[&str], access: &mut Access) {
        self.libraries(variables).iter().for_each(|folder| self.allow_outside_project(folder, access));
    }

    /// Scripts and the like that a command names. They are part of the toolchain.
    pub fn files_named_in(&self, words: &[String]) -> Vec<PathBuf> {
        let paths =
            words.iter().skip(1).map(|word| self.suite.project.root.join(word.trim_start_matches("{root}/")));
        paths.filter(|path| path.is_file()).collect()
    }

    /// Allows a folder that is not the project's, though the project or a private folder may be in it.
    pub fn allow_outside_project(&self, folder: &Path, access: &mut Access) {
        let root = &self.suite.project.root;
        if self.is_too_wide(folder) || folder == root {
        } else if root.starts_with(folder) {
            carve(
                folder,
                &self.closed.iter().chain([root]).chain(&self.suite.private).cloned().collect(),
                access,
            );
        } else {
            carve(folder, &self.private, access);
        }
    }

    /// A source saved straight into the home folder does not make the home a project.
    fn is_too_wide(&self, folder: &Path) -> bool {
        folder.parent().is_none() || self.home.as_ref().is_some_and(|home| home.starts_with(folder))
    }
}

/// The folders in variables that are lists like `PATH`.
pub fn folders_in(variables: &[&str]) -> Vec<PathBuf> {
    let lists: Vec<_> = variables.iter().filter_map(std::env::var_os).collect();
    lists.iter().flat_map(std::env::split_paths).collect()
}

fn carve(path: &Path, excluded: &BTreeSet<PathBuf>, access: &mut Access) {
    let mut after = excluded.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
    if !after.next().is_some_and(|inner| inner.starts_with(path)) {
        return access.allow_reading(path);
    }
    access.list.push(path.into());
    // A link needs no rule: what counts is where it leads.
    let entries = fs::read_dir(path)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    for inner in entries.map(|entry| entry.path()).filter(|inner| !excluded.contains(inner)) {
        carve(&inner, excluded, access);
    }
}

/// The real paths that match a pattern with a wildcard in its last part.
fn expand(pattern: &Path) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let mut paths = vec![pattern.to_owned()];
    if name.contains('*')
        && let Ok(glob) = Glob::new(&name).map(|glob| glob.compile_matcher())
    {
        let entries = fs::read_dir(pattern.with_file_name("")).into_iter().flatten().flatten();
        paths.extend(entries.filter(|entry| glob.is_match(entry.file_name())).map(|entry| entry.path()));
    }
    paths.iter().filter_map(|path| path.real_path().ok()).collect()
}
