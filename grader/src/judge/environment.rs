//! Where and how programs are built and run.

use std::path::{Path, PathBuf};

use crate::cache::Cache;
use crate::model::{LocalPaths, MIB, RealPath};
use crate::process::Launcher;

/// How much confinement to insist on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SandboxMode {
    /// Use what the system has. Students' code needs every protection; other code gets a warning.
    #[default]
    Auto,
    /// Refuse to grade with less than every protection.
    Strict,
    /// Keep the limits, but confine nothing.
    Off,
}

/// Where and how programs are built and run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Environment {
    /// How much confinement to insist on.
    pub sandbox: SandboxMode,
    /// Default: `$GRADER_CACHE_DIR`, or the user's cache folder.
    pub cache_folder: PathBuf,
    /// The bytes that the cache is cut back to after a run. Default: 4 GiB.
    pub cache_size: u64,
    /// When false, every program is built by its plain command and every case is run, whatever the cache
    /// holds. Default: true, unless `$GRADER_SHORTCUTS` is `off`.
    pub shortcuts: bool,
}

impl Environment {
    /// The folders that mean nothing on another machine.
    pub(crate) fn local_paths(&self, root: &Path) -> LocalPaths {
        let spellings = |folder: &Path| [folder.to_owned(), folder.real_path().unwrap_or_default()];
        let state = Cache::state_of(&self.cache_folder);
        let home = std::env::home_dir().unwrap_or_default();
        let named = [(root, ""), (&self.cache_folder, "<cache>"), (state.folder(), "<state>"), (&home, "~")];
        let named =
            named.into_iter().flat_map(|(folder, name)| spellings(folder).map(|folder| (folder, name)));
        let paths = named.fold(LocalPaths::default(), |paths, (folder, name)| paths.with(&folder, name));
        let temporary = spellings(&std::env::temp_dir()).map(|folder| folder.join(Launcher::FOLDER_PREFIX));
        temporary.iter().fold(paths, |paths, start| {
            // A source that was built from a copy in the working folder keeps only its name.
            let working = "[[:alnum:]]+/[0-9]+/scratch(?:/src)?";
            paths.with_all_like(start, working, "").with_all_like(start, "[[:alnum:]]+", "<tmp>")
        })
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sandbox: SandboxMode::Auto,
            cache_folder: Cache::default_folder(),
            cache_size: 4096 * MIB,
            shortcuts: std::env::var_os("GRADER_SHORTCUTS").is_none_or(|value| value != "off"),
        }
    }
}
