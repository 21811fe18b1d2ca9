//! From the verdicts of cases to a solution's verdict, score and standing. Pure functions.

mod expectation;
mod groups;
mod skipping;
mod tree;

pub use expectation::{describe, remark, unmet};
pub use skipping::ruled_out;
pub use tree::Grader;

use crate::model::{GroupResult, Scoring, Verdict};

/// What scoring needs to know of one case. A case that was not run is `Skipped`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    /// The share of the case that was earned, from 0 to 1.
    pub fraction: f64,
    /// The case's score, where a package's validator gave one outright.
    pub points: Option<f64>,
    /// What the checker said.
    pub message: &'a str,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    pub verdict: Verdict,
    pub points: f64,
    pub max: f64,
    pub groups: Vec<GroupResult>,
    /// For each case that has a share of its own: what it earned, and the share.
    pub shares: Vec<Option<(f64, f64)>>,
    /// The score of each of a package's groups, at any depth.
    pub subtotals: Vec<(String, f64)>,
    /// Whether it is the best score, where a package says what that is.
    pub is_perfect: Option<bool>,
    /// Why the verdict is JE although no case is.
    pub fault: Option<String>,
    pub warnings: Vec<String>,
}

/// Scores one solution from a mark for each of the problem's cases, in order.
pub fn score(scoring: &Scoring, marks: &[Mark]) -> Score {
    score_with(scoring, marks, &mut |_, _| Err("the package's grader was not run".into()))
}

/// As [`score`], for a package that may have a grader of its own.
pub fn score_with(scoring: &Scoring, marks: &[Mark], grader: &mut Grader) -> Score {
    match scoring {
        Scoring::Equal => equal_shares(marks),
        Scoring::Groups(groups) => groups::score(groups, marks),
        Scoring::Tree(tree) => tree::score(tree, marks, grader),
    }
}

fn equal_shares(marks: &[Mark]) -> Score {
    let share = 100.0 / marks.len().max(1) as f64;
    let earned: f64 = marks.iter().map(|mark| mark.fraction).sum();
    Score {
        verdict: first_failure(marks),
        points: rounded(earned * share),
        max: 100.0,
        shares: marks.iter().map(|mark| Some((rounded(mark.fraction * share), rounded(share)))).collect(),
        ..Score::default()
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
    if points.abs() < 1e9 { (points * 1e6).round() / 1e6 + 0.0 } else { points }
}
