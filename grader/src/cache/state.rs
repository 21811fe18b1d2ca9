//! What runs leave that can show hidden cases: the last report and its files, `--reuse` results and Slurm's ledgers.
//! It lies outside the cache's folder, which CI services archive and hand to other jobs.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, choose_base_strategy};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checked::{read_checked, write_checked};
use super::digest::Digest;
use crate::model::RealPath;
use crate::process::{Durability, Os, Platform, write_atomically};

const FOLDER_VARIABLE: &str = "GRADER_STATE_DIR";
/// Everything lives below this name, so that `clean` cannot take a user's own files with it.
const STORE: &str = "grader-state-1";
const RESULTS: &str = "results";
const LEDGERS: &str = "ledgers";
const FILES: &str = "files";
const PAGES: &str = "pages";

#[derive(Debug, thiserror::Error)]
#[error("cannot keep results in {}: {cause}; set {FOLDER_VARIABLE} to a writable folder with free space", .folder.display())]
pub struct StateError {
    folder: PathBuf,
    cause: io::Error,
}

/// Nothing is made on disk until something is stored.
#[derive(Clone, Debug)]
pub struct State {
    store: PathBuf,
    pub(super) has_memory: bool,
}

impl State {
    /// The state that goes with a cache. One that is not the user's usual cache has its own beside it.
    pub(super) fn new(cache: &Path, is_usual: bool) -> Self {
        let users = choose_base_strategy().ok().and_then(|user| user.state_dir());
        let folder = match (path_in(FOLDER_VARIABLE), users) {
            (Some(named), _) => named,
            (None, Some(users)) if is_usual => users.join("grader"),
            (None, _) => {
                let mut beside = real_path(cache).into_os_string();
                beside.push("-state");
                beside.into()
            }
        };
        Self { store: real_path(&folder).join(STORE), has_memory: true }
    }

    /// A real path, which no program that the grader runs may read.
    pub fn folder(&self) -> &Path {
        &self.store
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &Digest) -> Option<T> {
        if self.has_memory { read_checked(&self.store.join(RESULTS).join(key.hex())) } else { None }
    }

    pub fn remember(&self, key: &Digest, value: &impl Serialize) -> Result<(), StateError> {
        let path = self.subfolder(RESULTS)?.join(key.hex());
        write_atomically(&path, Durability::Disposable, |out| write_checked(out, value))
            .map_err(|cause| self.error(cause))
    }

    pub fn forget(&self, key: &Digest) {
        let _ = fs::remove_file(self.store.join(RESULTS).join(key.hex()));
    }

    /// A folder for one run on a cluster.
    pub fn ledger(&self, key: &Digest) -> Result<PathBuf, StateError> {
        self.subfolder(Path::new(LEDGERS).join(key.hex()))
    }

    /// A folder for reports that were given no other.
    pub fn pages(&self, key: &Digest) -> Result<PathBuf, StateError> {
        self.subfolder(Path::new(PAGES).join(key.hex()))
    }

    pub(super) fn files(&self, key: &Digest) -> PathBuf {
        self.store.join(FILES).join(key.hex())
    }

    /// The folders whose entries can be removed one by one.
    pub(super) fn shelves(&self) -> [PathBuf; 4] {
        [RESULTS, LEDGERS, FILES, PAGES].map(|name| self.store.join(name))
    }

    fn subfolder(&self, name: impl AsRef<Path>) -> Result<PathBuf, StateError> {
        let folder = self.store.join(name);
        self.make(&folder).map(|()| folder)
    }

    pub(super) fn make(&self, folder: &Path) -> Result<(), StateError> {
        let make = || {
            if !self.store.exists() {
                Os::create_private_folder(&self.store)?;
                // It may lie in a repository.
                fs::write(self.store.join(".gitignore"), "*\n")?;
            }
            fs::create_dir_all(folder)
        };
        make().map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: io::Error) -> StateError {
        StateError { folder: self.store.parent().unwrap_or(&self.store).to_owned(), cause }
    }
}

pub(super) fn path_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The path that a folder has, or will have once it is made.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or(path.to_owned());
    let real = |above: &Path| {
        let below = path.strip_prefix(above).ok()?;
        Some(above.real_path().ok()?.components().chain(below.components()).collect())
    };
    path.ancestors().find_map(real).unwrap_or(path)
}
