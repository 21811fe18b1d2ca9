//! The cache's folder and its lock.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use tempfile::TempDir;

use super::digest::Digest;
use super::state::{State, path_in};
use crate::model::RealPath;
use crate::process::{Os, Platform};

const FOLDER_VARIABLE: &str = "GRADER_CACHE_DIR";
/// Everything lives below this name, so that `clean` cannot take a user's own files with it.
const STORE: &str = "grader-store-2";
/// Release 0.1 kept what hidden cases showed among its builds.
const OLD_STORE: &str = "grader-store-1";

#[derive(Debug, thiserror::Error)]
pub enum CacheError {
    #[error("cannot use the cache at {}: {cause}; set {FOLDER_VARIABLE} to a writable folder with free space", .folder.display())]
    Unusable { folder: PathBuf, cause: io::Error },
    #[error("{tool} would read the cache's path {} as a list of paths; set {FOLDER_VARIABLE} to a folder with no `:` or `;` in its path", .folder.display())]
    LikeAList { tool: &'static str, folder: PathBuf },
    #[error("another grader is using the cache; try again when it has ended")]
    InUse,
}

#[derive(Debug)]
pub struct Cache {
    pub(super) store: PathBuf,
    pub state: State,
    /// Held shared for as long as entries are in use. Removing entries takes it exclusively.
    pub(super) lock: File,
    pub(super) has_grown: AtomicBool,
    /// Stands in for the lasting folders, when nothing from an earlier run may be used.
    empty: Option<TempDir>,
}

impl Cache {
    /// `$GRADER_CACHE_DIR`, or the user's cache folder.
    pub fn default_folder() -> PathBuf {
        path_in(FOLDER_VARIABLE).unwrap_or_else(Self::usual_folder)
    }

    /// The state that goes with the cache in this folder.
    pub fn state_of(folder: &Path) -> State {
        State::new(folder, folder == Self::usual_folder())
    }

    fn usual_folder() -> PathBuf {
        choose_native_strategy().map_or(".cache".into(), |user| user.cache_dir()).join("grader")
    }

    pub fn open(folder: &Path) -> Result<Self, CacheError> {
        let open = || {
            fs::create_dir_all(folder)?;
            let store = folder.real_path()?.join(STORE);
            remove_unless_in_use(&folder.join(OLD_STORE));
            // Builds show students' sources and the judge's programs.
            Os::create_private_folder(&store)?;
            let lock = lock_file(&store.join("lock"))?;
            ignore_unsupported(lock.lock_shared())?;
            let state = Self::state_of(folder);
            Ok(Self { store, state, lock, has_grown: AtomicBool::new(false), empty: None })
        };
        open().map_err(|cause| CacheError::Unusable { folder: folder.to_owned(), cause })
    }

    /// The same cache, but it finds no build, note or result, and its lasting folders start empty.
    pub fn without_memory(mut self) -> Result<Self, CacheError> {
        self.state.has_memory = false;
        Ok(Self { empty: Some(self.temporary_folder()?), ..self })
    }

    pub fn has_memory(&self) -> bool {
        self.empty.is_none()
    }

    pub fn temporary_folder(&self) -> Result<TempDir, CacheError> {
        TempDir::new_in(self.subfolder("drafts")?).map_err(|cause| self.error(cause))
    }

    pub fn folder(&self) -> &Path {
        &self.store
    }

    /// Fails if the cache's path holds what separates the paths of a list, such as a class path.
    pub fn require_listable(&self, tool: &'static str) -> Result<(), CacheError> {
        match std::env::split_paths(&self.store).count() {
            1 => Ok(()),
            _ => Err(CacheError::LikeAList { tool, folder: self.store.with_file_name("") }),
        }
    }

    /// A lasting folder for a toolchain's own cache, such as Cargo's `target`.
    pub fn lasting_folder(&self, key: &Digest) -> Result<PathBuf, CacheError> {
        self.has_grown.store(true, Ordering::Relaxed);
        let parent = self.empty.as_ref().map_or(Path::new("folders"), TempDir::path);
        let folder = self.subfolder(parent.join(key.hex()))?;
        touch(&folder);
        Ok(folder)
    }

    /// Waits until no other grader works on this key. The lock ends with the file.
    pub fn lock(&self, key: &Digest, give_up: impl Fn() -> bool) -> Result<File, CacheError> {
        let file = lock_file(&self.subfolder("drafts")?.join(key.hex() + ".lock"))
            .map_err(|cause| self.error(cause))?;
        while matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) && !give_up() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        Ok(file)
    }

    pub(super) fn subfolder(&self, name: impl AsRef<Path>) -> Result<PathBuf, CacheError> {
        let folder = self.store.join(name);
        fs::create_dir_all(&folder).map(|()| folder).map_err(|cause| self.error(cause))
    }

    pub fn error(&self, cause: io::Error) -> CacheError {
        CacheError::Unusable { folder: self.store.parent().unwrap_or(&self.store).to_owned(), cause }
    }
}

fn remove_unless_in_use(store: &Path) {
    if let Ok(lock) = lock_file(&store.join("lock"))
        && !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock))
    {
        let _ = crate::process::remove_tree(store);
    }
}

fn lock_file(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Some network file systems have no locks. Entries are published atomically even there.
pub(super) fn ignore_unsupported(locked: io::Result<()>) -> io::Result<()> {
    locked.or_else(|error| if Os::lacks_locks(&error) { Ok(()) } else { Err(error) })
}

/// Marks something as just used.
pub(super) fn touch(path: &Path) {
    let _ = Os::touch(path);
}
