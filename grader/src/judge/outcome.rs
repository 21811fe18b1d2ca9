//! The result of a case, with what scoring and scheduling need beyond the report.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::checker_result::CheckerResult;
use crate::model::{CaseResult, Limits, Verdict, in_millis};
use crate::process::{End, Usage};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseOutcome {
    pub result: CaseResult,
    /// The share of the case that was earned, from 0 to 1.
    pub fraction: f64,
    /// The case's score, where a package's validator gave one outright.
    pub points: Option<f64>,
    /// All that an ICPC validator wrote for the judges.
    pub feedback: Option<String>,
    /// A digest of a wrong output.
    pub output_digest: Option<String>,
    /// How the solution ended, if it ran.
    pub end: Option<End>,
    /// Whether it crashed, or filled its stack, so that a sanitized build may show where.
    pub has_crashed: bool,
    /// What a sanitizer found.
    pub finding: Option<String>,
    /// Whether it waited for a core for much of its time.
    #[serde(skip)]
    pub was_starved: bool,
}

impl CaseOutcome {
    pub fn unmeasured(verdict: Verdict, message: String) -> Self {
        Self { result: CaseResult { verdict, message, ..CaseResult::default() }, ..Self::default() }
    }

    pub(super) fn new(checked: CheckerResult, usage: &Usage) -> Self {
        let millis = |time: Duration| (in_millis(time) * 10.0).round() / 10.0;
        let result = CaseResult {
            verdict: checked.verdict,
            message: checked.message,
            cpu_ms: millis(usage.cpu),
            wall_ms: millis(usage.wall),
            memory_kib: usage.memory / 1024,
            ..CaseResult::default()
        };
        let CheckerResult { fraction, points, feedback, .. } = checked;
        let has_crashed =
            usage.filled_stack || result.verdict == Verdict::RuntimeError && usage.end.crash().is_some();
        Self {
            result,
            fraction,
            points,
            feedback,
            end: Some(usage.end),
            has_crashed,
            was_starved: usage.starved > usage.wall / 5,
            ..Self::default()
        }
    }

    /// Whether a run with an overrun needs a second one: a TLE that could be the machine's fault, or another
    /// verdict from a manager or an interactor that may have heard what came only in the overrun.
    pub fn is_in_doubt(&self, limits: &Limits) -> bool {
        let [limit, far] = [limits.time, limits.time + limits.close_call()].map(in_millis);
        let used = self.result.cpu_ms;
        match self.result.verdict {
            Verdict::TimeLimit => self.was_starved || (limit..far).contains(&used),
            _ => used > limit,
        }
    }
}
