//! Running a solution once on data that a package holds several times.
//!
//! Subtasks share cases through links, and a solution that was timed to derive the limit need not
//! run again under it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::cache::Digest;
use crate::judge::CaseOutcome;
use crate::model::{RealPath, Verdict, in_millis};
use crate::suite::{Case, Data, Problem, Solution};

/// Results by what they depend on, each with the time limit that it was got under.
type Results = HashMap<String, (Duration, CaseOutcome)>;

#[derive(Default)]
pub struct Dedup(Mutex<HashMap<(String, PathBuf), Results>>);

impl Dedup {
    pub fn unless_known(
        &self,
        problem: &Problem,
        solution: &Solution,
        case: &Case,
        limit: Duration,
        run: impl FnOnce() -> Option<CaseOutcome>,
    ) -> Option<CaseOutcome> {
        let may_repeat = problem.conventions.runs_linked_cases_once || problem.derives_time_limit();
        let Some(identity) = may_repeat.then(|| identity(problem, case)).flatten() else { return run() };
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let owner = owner(problem, solution);
        let known = all().get(&owner).and_then(|results| results.get(&identity)).cloned();
        if let Some((_, mut judged)) = known.filter(|(then, judged)| *then == limit || fits(judged, limit)) {
            (judged.result.name, judged.result.hidden) = (case.name.clone(), case.hidden);
            tracing::debug!(solution = ?solution.source.label, case = ?case.name, "took the result of a run on the same files");
            return Some(judged);
        }
        let judged = run()?;
        all().entry(owner).or_default().insert(identity, (limit, judged.clone()));
        Some(judged)
    }

    /// Frees what is kept for a solution that will not run again.
    pub fn forget(&self, problem: &Problem, solution: &Solution) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(&owner(problem, solution));
    }
}

fn owner(problem: &Problem, solution: &Solution) -> (String, PathBuf) {
    (problem.id.clone(), solution.source.entry.clone())
}

/// All of a case that can change its result, with its links followed.
fn identity(problem: &Problem, case: &Case) -> Option<String> {
    let mut same = Case {
        name: String::new(),
        hidden: false,
        is_sample: false,
        answer_is_free_form: false,
        ..case.clone()
    };
    (same.rules.validator_args, same.rules.validations) = Default::default();
    for data in same.answer.iter_mut().chain([&mut same.input]) {
        if let Data::File(path) = data {
            *path = path.real_path().ok()?;
        }
    }
    Some(Digest::new("case").with_value(&same, &problem.folder).hex())
}

/// Whether another limit would have changed nothing.
fn fits(judged: &CaseOutcome, limit: Duration) -> bool {
    let (result, limit_ms) = (&judged.result, in_millis(limit));
    result.verdict != Verdict::TimeLimit && result.cpu_ms <= limit_ms && result.wall_ms <= 2.0 * limit_ms
}
