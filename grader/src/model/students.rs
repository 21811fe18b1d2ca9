//! What is known of a student besides their results, and how it turns an earned mark into a final one.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a class's work came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CoursePlatform {
    /// Its id is the gradebook's `ID`.
    Canvas,
    /// Its id is the participant's number.
    Moodle,
    /// Its id is the username.
    Blackboard,
    /// Its id is in no gradebook.
    Brightspace,
    /// Its id is the student's own, or else their email address.
    Gradescope,
    /// A folder for each student, whose name is the id.
    #[serde(other)]
    Folders,
}

/// Who a student is to a course platform.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Identity {
    /// None for work that was not imported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform: Option<CoursePlatform>,
    /// What tells them apart there.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// Their name, as the platform wrote it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Their email address or username, where that is not the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
}

/// One student of a class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct StudentRecord {
    /// The name that their solutions have as `author`.
    pub author: String,
    /// Who they are to the platform.
    #[serde(flatten)]
    pub identity: Identity,
    /// The identifiers of their gradebook rows, where the settings name those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<String>,
    /// True when they are only on the roster.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
    /// By problem, how the name of a file must start for the platform to take it as feedback.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub feedback_names: BTreeMap<String, String>,
    /// By problem, the work that was late.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub late: BTreeMap<String, Lateness>,
    /// By problem, the points that the teacher gave in place of those earned.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub points: BTreeMap<String, f64>,
    /// What the teacher has to say to them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The total that their solutions earned. A shard has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earned: Option<f64>,
    /// The total after the teacher's points and the penalty for lateness.
    #[serde(rename = "final", skip_serializing_if = "Option::is_none")]
    pub final_mark: Option<f64>,
}

/// How late some work was, and what that costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lateness {
    /// The days begun; none where the platform says only that it was late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
    /// The share of the mark that is lost, from 0 to 1.
    pub penalty: f64,
    /// True when the teacher has waived the penalty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub excused: bool,
}

impl StudentRecord {
    /// None where nothing was graded and the teacher gave no points.
    pub(crate) fn mark(&self, problem: &str, earned: Option<f64>) -> Option<f64> {
        let kept = 1.0 - self.late.get(problem).map_or(0.0, |late| late.penalty);
        Some(rounded(self.points.get(problem).copied().or(earned)? * kept))
    }
}

/// Rounding hides the error of adding thirds; adding zero turns an empty sum's -0 into 0.
pub fn rounded(points: f64) -> f64 {
    if points.abs() < 1e9 { (points * 1e6).round() / 1e6 + 0.0 } else { points }
}
