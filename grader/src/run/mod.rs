//! Grading a plan: the pool of jobs, cancellation and the stream of events.

mod changes;
mod conclude;
mod contestant;
mod crashes;
mod dedup;
mod fingerprint;
pub mod generation;
mod grade;
mod options;
mod pool;
mod queue;
mod reuse;
#[cfg(test)]
mod tests;
mod time_limit;

pub use changes::{Entry, Snapshot};
pub use fingerprint::{Contents, heading};
pub use grade::{grade, limits_of};
pub use options::Options;
pub use time_limit::Slowest;
