//! `--reuse`: taking a case's result from an earlier run when nothing about it has changed.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};

use walkdir::WalkDir;

use crate::build::{Builder, Built, Runnable};
use crate::cache::{Cache, Digest};
use crate::judge::{Judge, Judged, Session};
use crate::model::Verdict;
use crate::plan::{Plan, Task};
use crate::suite::Case;

pub struct Reuse<'a> {
    plan: &'a Plan<'a>,
    session: &'a Session,
    builder: &'a Builder<'a>,
    /// For each problem, the digest of its judge and of each of its cases.
    digests: Vec<(OnceLock<String>, Vec<OnceLock<Option<String>>>)>,
}

/// The stored results of one solution, each with a digest of all that it depended on.
pub struct Earlier {
    key: Digest,
    program: Digest,
    results: Mutex<HashMap<String, (String, Judged)>>,
}

impl<'a> Reuse<'a> {
    pub fn new(plan: &'a Plan<'a>, session: &'a Session, builder: &'a Builder<'a>) -> Self {
        let digests = plan
            .problems
            .iter()
            .map(|planned| (OnceLock::new(), vec![OnceLock::new(); planned.problem.cases.len()]));
        Self { plan, session, builder, digests: digests.collect() }
    }

    pub fn recall(&self, task: &Task, built: &Built, runnable: &Runnable) -> Earlier {
        let source = &task.solution.source;
        let mut key = Digest::new("results");
        key.add_path(&self.plan.problems[task.problem].problem.folder).add_path(&source.entry);
        let conditions = format!(
            "{} {:?} {:?}",
            env!("CARGO_PKG_VERSION"),
            runnable.limits,
            self.session.launcher.sandbox()
        );
        let program =
            Digest::new("case").with(self.builder.digest_with_modules(source, built)).with(conditions);
        Earlier { results: Mutex::new(self.session.cache.recall(&key).unwrap_or_default()), key, program }
    }

    pub fn unless_known(
        &self,
        earlier: &Earlier,
        judge: &Judge,
        problem: usize,
        case: usize,
        run: impl FnOnce() -> Option<Judged>,
    ) -> Option<Judged> {
        let (of_judge, of_cases) = &self.digests[problem];
        let name = &judge.problem.cases[case].name;
        let Some(data) = of_cases[case].get_or_init(|| digest_of(&judge.problem.cases[case])) else {
            return run();
        };
        let digest = earlier
            .program
            .clone()
            .with(of_judge.get_or_init(|| judge.digest(self.builder)))
            .with(data)
            .hex();
        let known = earlier.results.lock().ok().and_then(|results| results.get(name).cloned());
        if let Some((_, mut judged)) = known.filter(|(stored, _)| *stored == digest) {
            judged.result.cached = true;
            return Some(judged);
        }
        let judged = run()?;
        if let (true, Ok(mut results)) =
            (judged.result.verdict != Verdict::JudgeError, earlier.results.lock())
        {
            results.insert(name.clone(), (digest, judged.clone()));
        }
        Some(judged)
    }
}

impl Earlier {
    /// Failing to save only means running the cases again next time.
    pub fn save(&self, cache: &Cache) {
        let _ = self.results.lock().map(|results| cache.remember(&self.key, &*results));
    }
}

/// The case's settings and all of its files.
fn digest_of(case: &Case) -> Option<String> {
    let mut digest = Digest::new("data").with(format!("{case:?}"));
    let extra = case.files.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    let extra: Vec<_> = extra.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect();
    for file in [&case.input].into_iter().chain(&case.answer).chain(&extra) {
        digest.add_path(file).add_file(file).ok()?;
    }
    Some(digest.hex())
}
