//! More than one machine: merging shards, and running them through Slurm.

mod array;
mod ledger;
mod merge;
mod slurm;

pub use array::{Array, Status};
pub use ledger::{Ledger, Order};
pub use merge::{combine, difference, merge};
