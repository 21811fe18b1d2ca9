//! Which solutions run on which cases.

mod failed;
mod named;
mod select;
mod shard;

use std::sync::Arc;

pub use failed::Failed;
pub use named::solution_named;
pub use select::{Selection, problems_named};
pub use shard::Share;

use crate::model::Limits;
use crate::suite::{Problem, Solution};

#[derive(Clone, Debug, Default)]
pub struct Plan<'a> {
    pub problems: Vec<Planned<'a>>,
    /// In the order of the report.
    pub tasks: Vec<Task<'a>>,
    /// How many solutions the whole run has, of which `tasks` may be one shard.
    pub all_solutions: usize,
    pub authors: Vec<String>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
    /// Whether it only measures times for a package's limit. A solution then stops at its first TLE.
    pub is_timing: bool,
}

#[derive(Clone, Debug)]
pub struct Planned<'a> {
    pub problem: &'a Problem,
    pub limits: Limits,
    /// The arithmetic behind a derived time limit.
    pub time_limit_note: Option<String>,
    /// Why none of its solutions can be graded.
    pub fault: Option<String>,
}

/// One solution, and the cases that it runs on.
#[derive(Clone, Debug)]
pub struct Task<'a> {
    /// An index into the plan's problems.
    pub problem: usize,
    pub solution: &'a Solution,
    /// Indices into the problem's cases, rising.
    pub cases: Arc<[usize]>,
}
