//! What the latest build of each source depended on, so that `--watch` knows whom a saved header concerns.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::model::RealPath;

#[derive(Clone, Debug, Default)]
pub struct InputLog(Arc<Mutex<HashMap<PathBuf, Vec<PathBuf>>>>);

impl InputLog {
    /// True also where nothing is known, as after a build that failed.
    pub fn may_depend_on(&self, entry: &Path, file: &Path) -> bool {
        // A folder that was missing stands for all that could be in it.
        self.lock().get(entry).is_none_or(|inputs| inputs.iter().any(|input| file.starts_with(input)))
    }

    pub(super) fn record(&self, entry: &Path, inputs: Option<Vec<PathBuf>>) {
        let Some(mut inputs) = inputs else { return drop(self.lock().remove(entry)) };
        // A compiler spells a path with `..`, and through links.
        let real = |path: &PathBuf| Some(path.parent()?.real_path().ok()?.join(path.file_name()?));
        let mut all: Vec<PathBuf> = inputs.iter().filter_map(real).collect();
        inputs.retain(|path| path.is_symlink());
        all.extend(inputs.iter().flat_map(|link| link.real_path()));
        self.lock().insert(entry.to_owned(), all);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<PathBuf, Vec<PathBuf>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
