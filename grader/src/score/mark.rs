//! What goes into scoring, and what comes out.

use crate::model::{GroupResult, Verdict};

/// What scoring needs to know of one case. A case that was not run is `Skipped`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    /// The share of the case that was earned, from 0 to 1.
    pub fraction: f64,
    /// The case's score, where a package's validator gave one outright.
    pub points: Option<f64>,
    /// What an ICPC validator wrote for the judges.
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
    /// The score of each group, at any depth.
    pub subtotals: Vec<(String, f64)>,
    /// Whether it is the best score, where that is known.
    pub is_perfect: Option<bool>,
    /// Why the verdict is JE although no case is.
    pub fault: Option<String>,
    pub warnings: Vec<String>,
}
