//! Keeping each job's hand-overs on one core.
//!
//! A run passes from the grader's thread to a worker, to the program and back. On one core each
//! step is a cheap switch, which counts where a job goes round several workers, as in `stress`.
//! Programs themselves get every core back before they start.

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use serde::{Deserialize, Serialize};

/// The cores that the grader was given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cores(Vec<usize>);

impl Cores {
    /// A core for one job. With more or fewer jobs than cores, the system's scheduler knows better.
    pub fn share(&self, job: usize, jobs: usize) -> Option<Self> {
        self.0.get(job).filter(|_| jobs == self.0.len()).map(|&core| Self(vec![core]))
    }
}

#[cfg(target_os = "linux")]
impl Cores {
    pub fn available() -> Self {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        Self((0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect())
    }

    /// Ties the calling thread to these cores.
    pub fn occupy(&self) {
        let _ = sched_setaffinity(None, &self.set());
    }

    pub fn set(&self) -> CpuSet {
        let mut set = CpuSet::new();
        self.0.iter().for_each(|&core| set.set(core));
        set
    }
}

#[cfg(not(target_os = "linux"))]
impl Cores {
    pub fn available() -> Self {
        Self::default()
    }

    pub fn occupy(&self) {}
}
