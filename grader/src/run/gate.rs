//! Letting one job have the machine to itself.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{PoisonError, RwLock};

#[derive(Default)]
pub struct Gate {
    lock: RwLock<()>,
    started: AtomicUsize,
    running: AtomicUsize,
}

impl Gate {
    /// Does a job beside the others, and says whether any ran at the same time.
    pub fn together<T>(&self, job: impl FnOnce() -> T) -> (T, bool) {
        let _shared = self.lock.read().unwrap_or_else(PoisonError::into_inner);
        let (number, others) = (self.started.fetch_add(1, SeqCst), self.running.fetch_add(1, SeqCst));
        let outcome = job();
        self.running.fetch_sub(1, SeqCst);
        (outcome, others > 0 || self.started.load(SeqCst) > number + 1)
    }

    /// Waits for the running jobs to end, and holds back new ones until this one has.
    pub fn alone<T>(&self, job: impl FnOnce() -> T) -> T {
        let _exclusive = self.lock.write().unwrap_or_else(PoisonError::into_inner);
        job()
    }
}
