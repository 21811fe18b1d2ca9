//! The words that every other module shares. It opens no file.

mod case_files;
mod comparison;
mod diagnostic;
mod event;
mod evidence;
mod expectation;
mod expects;
mod limits;
mod local_paths;
mod look_alikes;
mod paths;
mod results;
mod scoring;
mod students;
pub mod text;
mod totals;
mod verdict;

pub use case_files::{CaseFiles, KeptFile, Role};
pub use comparison::{Comparison, Lenient, Mode, Tolerance};
pub use diagnostic::{Code, Diagnostic, Severity, Subject};
pub use event::Event;
pub use evidence::{Diff, DiffLine, DiffRow, Evidence, Excerpt, GivenFile, Mismatch, Speaker, Turn};
pub use expectation::{Among, Bound, Expectation, Overall, Rule, Scope};
pub use expects::Expects;
pub use limits::{CLOSE_TO_LIMIT, KIB, LEAST_OVERRUN, Limits, MIB, Margins, in_millis};
pub use local_paths::LocalPaths;
pub use look_alikes::look_alikes;
pub use paths::{RealPath, as_path, is_device_name, slashed, slashed_bytes};
pub use results::{
    CaseResult, Change, Changes, Coverage, FORMAT, GroupResult, MarkChange, ProblemResult, Report, Sandbox,
    Shard, SolutionResult,
};
pub use scoring::{Child, Leaf, Node, Requirement, Scale, Scoring, Total, VerdictOf, VerdictRule};
pub use students::{CoursePlatform, Identity, Lateness, StudentRecord, rounded};
pub use totals::Outcome;
pub use verdict::Verdict;
