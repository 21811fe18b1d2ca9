use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::time::Duration;

use crate::judge::Environment;
use crate::model::{Mode, Tolerance};
use crate::plan::{Selection, Share};
use crate::process::Cancel;
use crate::suite::Suite;

/// How to grade. Start from the default and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which part of the suite to grade.
    pub selection: Selection,
    /// How many jobs run at once. Default: one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// A solution stops at its first failing case.
    pub fail_fast: bool,
    /// Skips a case when nothing about it has changed since an earlier run with this option.
    pub reuse: bool,
    /// Builds solutions with their language's run-time checks.
    pub sanitize: bool,
    /// Keeps the details of hidden cases in the report.
    pub show_hidden: bool,
    /// Replaces every problem's time limit.
    pub time_limit: Option<Duration>,
    /// Replaces every problem's memory limit, in bytes.
    pub memory_limit: Option<u64>,
    /// Replaces every problem's output limit, in bytes.
    pub output_limit: Option<u64>,
    /// The sandbox and the cache.
    pub environment: Environment,
    /// Stops the run from another thread.
    pub cancel: Cancel,
    pub(crate) compare: Option<Mode>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) ignore_case: bool,
    pub(crate) shard: Option<Share>,
}

impl Options {
    pub(crate) fn jobs(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// The suite with the settings that these options replace.
    pub(crate) fn applied_to<'a>(&self, suite: &'a Suite) -> Cow<'a, Suite> {
        let limits = (self.time_limit, self.memory_limit, self.output_limit);
        if limits == (None, None, None)
            && (self.compare, self.tolerance, self.ignore_case) == (None, None, false)
        {
            return Cow::Borrowed(suite);
        }
        let mut suite = suite.clone();
        for problem in &mut suite.problems {
            problem.limits.time = self.time_limit.unwrap_or(problem.limits.time);
            problem.limits.memory = self.memory_limit.unwrap_or(problem.limits.memory);
            problem.limits.output = self.output_limit.unwrap_or(problem.limits.output);
            problem.timing = problem.timing.filter(|_| self.time_limit.is_none());
            for comparison in problem.cases.iter_mut().map(|case| &mut case.comparison) {
                comparison.ignore_case |= self.ignore_case;
                if let Some(mode) = self.compare {
                    (comparison.mode, comparison.tolerance) = (mode, None);
                }
                if let Some(error) = self.tolerance {
                    (comparison.mode, comparison.tolerance) = (Mode::Tokens, Some(Tolerance::within(error)));
                }
            }
        }
        Cow::Owned(suite)
    }
}
