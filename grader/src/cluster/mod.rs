//! More than one machine: merging shards, and running them through Slurm.

mod merge;

pub use merge::merge;
