//! Keeping the cache within its size.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::store::{Cache, CacheError, ignore_unsupported};
use crate::process::remove_tree;

impl Cache {
    /// Removes what has gone unused for longest, until the rest fits. Does nothing when this run
    /// added nothing, or while another grader is running.
    pub fn trim(self, max_bytes: u64) {
        if self.has_grown.load(Ordering::Relaxed) && self.lock_alone().is_ok() {
            let _ = self.shrink_to(max_bytes);
        }
    }

    /// Removes everything, and says how many bytes that was.
    pub fn clear(self) -> Result<u64, CacheError> {
        let locked = match self.lock_alone() {
            Err(TryLockError::WouldBlock) => return Err(CacheError::InUse),
            locked => locked.map_err(io::Error::from),
        };
        ignore_unsupported(locked).and_then(|()| self.shrink_to(0)).map_err(|cause| self.error(cause))
    }

    pub fn size(&self) -> u64 {
        size_of(&self.store) + size_of(self.state.folder())
    }

    /// Windows does not turn a shared lock into an exclusive one.
    fn lock_alone(&self) -> Result<(), TryLockError> {
        let _ = self.lock.unlock();
        self.lock.try_lock()
    }

    fn shrink_to(&self, max_bytes: u64) -> io::Result<u64> {
        // With no other grader running, any draft is left over from one that was killed.
        children(&self.store.join("drafts")).iter().try_for_each(|draft| remove(draft))?;
        let keys = children(&self.store.join("builds"));
        let mut others = children(&self.store);
        others.retain(|folder| !folder.ends_with("builds"));
        let of_state = self.state.shelves();
        let items = keys.iter().chain(&others).chain(&of_state).flat_map(|folder| children(folder));
        let used_at =
            |path: &Path| path.metadata().and_then(|item| item.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
        let mut items: Vec<_> = items.map(|path| (used_at(&path), size_of(&path), path)).collect();
        items.sort_by(|a, b| b.cmp(a));
        let (mut kept, mut removed) = (0, 0);
        for (_, size, path) in items {
            kept += size;
            if kept > max_bytes || max_bytes == 0 {
                remove(&path)?;
                removed += size;
            }
        }
        keys.iter().for_each(|key| _ = fs::remove_dir(key));
        Ok(removed)
    }
}

fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn size_of(path: &Path) -> u64 {
    let files = WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.path().metadata().ok()).map(|file| file.len()).sum()
}

fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() { remove_tree(path) } else { fs::remove_file(path) }
}
