use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use super::reuse::Earlier;
use crate::judge::Submission;

/// A solution that is ready to run.
pub struct Contestant {
    pub submission: Submission,
    pub warnings: Vec<String>,
    pub earlier: Option<Arc<Earlier>>,
    /// The same with a longer overrun, until a run has shown that it is too slow by the problem's margin.
    pub to_margin: Mutex<Option<Arc<Submission>>>,
    /// How many cases it has failed so far.
    pub failures: AtomicUsize,
}
