//! Noticing that a file has changed, without reading it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::process::{Os, Platform, Times};

/// Differs after any write to a file, even one that keeps its size and puts its time back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub modified: (i64, i64),
    pub changed: Moment,
}

/// Seconds and nanoseconds, as file systems count them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Moment((i64, i64));

/// Files as they were just before they were read. Once one has been saved, a result no longer belongs
/// to what was read, and undoing the edit would bring back a wrong verdict.
#[derive(Clone, Debug, Default)]
pub struct Witness(Vec<(Option<Stamp>, PathBuf)>);

impl Moment {
    pub fn now() -> Self {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self((elapsed.as_secs() as i64, elapsed.subsec_nanos().into()))
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let Times { size, modified, changed } = Os::times(path).ok()?;
        Some(Self { size, modified, changed: Moment(changed) })
    }

    /// Whether any write from that moment on is sure to change it. A file system's clock moves in ticks, on
    /// some as long as two seconds.
    pub fn is_settled_at(&self, moment: Moment) -> bool {
        let nanos = |Moment((seconds, nanos))| i128::from(seconds) * 1_000_000_000 + i128::from(nanos);
        let tick = if self.changed.0.1 == 0 { 2_000_000_000 } else { 100_000_000 };
        nanos(moment) - nanos(self.changed) > tick
    }

    pub fn is_after(&self, moment: Moment) -> bool {
        self.changed >= moment
    }
}

impl Witness {
    pub fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(files.into_iter().map(|file| (Stamp::of(&file), file)).collect())
    }

    pub fn add(&mut self, file: PathBuf, stamp: Option<Stamp>) {
        self.0.push((stamp, file));
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().map(|(_, file)| file)
    }

    pub fn holds(&self) -> bool {
        self.0.iter().all(|(stamp, file)| Stamp::of(file) == *stamp)
    }
}
