//! Finding the line of a crash, by running the case once more with a sanitized build.

use super::{Runner, Slot, Submission, hints};
use crate::build::without_folder;
use crate::model::{CaseResult, Limits};
use crate::suite::Source;

impl Runner<'_> {
    /// Whether a sanitized build could tell more of a crash than the one that was run.
    pub fn can_diagnose(&self, source: &Source) -> bool {
        let finds_crashes = source.language.as_ref().is_some_and(|language| language.finds_crashes);
        finds_crashes && !self.conditions.sanitize && !self.conditions.cancel.is_set()
    }

    /// What `run` finds with a sanitized build. None where that does not build, as when the sanitizers
    /// are not installed.
    pub fn diagnose(
        &self,
        source: &Source,
        limits: Limits,
        slot: &mut Slot,
        run: impl Fn(&Submission, &mut Slot) -> Option<String>,
    ) -> Option<String> {
        let roomy = self.build(&Source { is_sanitized: true, ..source.clone() }, slot).ok()?.runnable(limits);
        // Its frames are larger, so it gets more stack at first. An array that overflowed the real one may fit in that.
        let tries = [roomy.clone(), roomy.with_stack(limits.memory)];
        tries.into_iter().find_map(|runnable| run(&Submission::new(source, runnable), slot))
    }

    /// Puts what that build found in place of the hints that only guess.
    pub fn add_finding(&self, case: &mut CaseResult, finding: &str) {
        case.hints.retain(|hint| ![hints::SANITIZE, hints::STACK].contains(&hint.as_str()));
        case.hints.insert(0, format!("A sanitized build finds {}.", without_folder(finding, self.root())));
    }
}
