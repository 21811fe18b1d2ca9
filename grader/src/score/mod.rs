//! From the verdicts of cases to a solution's verdict, score and standing. Pure functions.

mod expectation;
mod groups;

pub use expectation::{describe, unmet};

use crate::model::{GroupResult, Scoring, Verdict};

/// What scoring needs to know of one case. A case that was not run is `Skipped`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    /// The share of the case that was earned, from 0 to 1.
    pub fraction: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    pub verdict: Verdict,
    pub points: f64,
    pub max: f64,
    pub groups: Vec<GroupResult>,
    /// For each case that has a share of its own: what it earned, and the share.
    pub shares: Vec<Option<(f64, f64)>>,
}

/// Scores one solution from a mark for each of the problem's cases, in order.
pub fn score(scoring: &Scoring, marks: &[Mark]) -> Score {
    match scoring {
        Scoring::Equal => {
            let share = 100.0 / marks.len().max(1) as f64;
            let earned: f64 = marks.iter().map(|mark| mark.fraction).sum();
            Score {
                verdict: first_failure(marks),
                points: rounded(earned * share),
                max: 100.0,
                groups: Vec::new(),
                shares: marks
                    .iter()
                    .map(|mark| Some((rounded(mark.fraction * share), rounded(share))))
                    .collect(),
            }
        }
        Scoring::Groups(groups) => groups::score(groups, marks),
    }
}

/// The verdict of the first failing case; `Skipped` when no case was run.
fn first_failure<'a>(marks: impl IntoIterator<Item = &'a Mark<'a>>) -> Verdict {
    let mut verdict = Verdict::Skipped;
    for mark in marks {
        match mark.verdict {
            Verdict::Skipped => {}
            Verdict::Accepted => verdict = Verdict::Accepted,
            failure => return failure,
        }
    }
    verdict
}

/// Keeps thirds from adding up to 99.99999999999999.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
