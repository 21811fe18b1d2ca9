use crate::cache::Cache;
use crate::process::Worker;

/// The workers of one job. Each starts when it is first needed.
pub struct Slot<'a> {
    pub cache: &'a Cache,
    pub solution: Worker<'a>,
    pub judge: Worker<'a>,
    /// For a solution that runs as several processes.
    pub further: Vec<Worker<'a>>,
}

impl Slot<'_> {
    /// For one of `jobs` threads that each have a slot and do nothing else.
    pub fn pin(&mut self, job: usize, jobs: usize) {
        self.solution.pin(job, jobs);
        self.judge.pin(job, jobs);
    }
}
