//! What `--failed` repeats.

use std::collections::{HashMap, HashSet};

use crate::model::{Report, Verdict};

/// By problem and path, the cases that failed; an empty set stands for all of them.
#[derive(Clone, Debug, Default)]
pub struct Failed(HashMap<(String, String), HashSet<String>>);

impl Failed {
    /// Solutions that did not do as expected, and students' solutions that are not right.
    pub fn of(last: &Report) -> Self {
        let failed = last.solutions().filter(|(_, solution)| {
            !solution.ok || (solution.author.is_some() && solution.verdict.is_failure())
        });
        let entries = failed.map(|(problem, solution)| {
            let cases =
                solution.cases.iter().filter(|case| case.verdict.is_failure()).map(|case| case.name.clone());
            // Only a run of every case can settle whether a required failure shows.
            let needs_all =
                !matches!(&*solution.expected, "AC" | "any") || solution.verdict == Verdict::Skipped;
            ((problem.id.clone(), solution.path.clone()), cases.filter(|_| !needs_all).collect())
        });
        Self(entries.collect())
    }

    /// Just these solutions, each on the cases that `within` has for it, or else on all.
    pub fn only(solutions: Vec<(String, String)>, within: Option<&Self>) -> Self {
        let cases =
            |solution: &_| within.and_then(|within| within.0.get(solution)).cloned().unwrap_or_default();
        Self(solutions.into_iter().map(|solution| (solution.clone(), cases(&solution))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn cases_of(&self, problem: &str, path: &str) -> Option<&HashSet<String>> {
        self.0.get(&(problem.to_owned(), path.to_owned()))
    }
}
