use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::reuse::Earlier;
use crate::judge::Submission;

/// A solution that is ready to run.
pub struct Contestant {
    pub submission: Submission,
    pub warnings: Vec<String>,
    pub earlier: Option<Arc<Earlier>>,
    /// The same for the first run of a case, with an overrun that shows whether a time-out is close. Until it
    /// has been seen to be too slow by the problem's margin, the overrun may reach that far.
    pub overrunning: Mutex<Arc<Submission>>,
    /// How many cases it has failed so far.
    pub failures: AtomicUsize,
}

pub fn with_overrun(submission: &Submission, overrun: Duration) -> Arc<Submission> {
    Arc::new(Submission { runnable: submission.runnable.clone().with_overrun(overrun), ..submission.clone() })
}
