use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;

/// What one run of a solution may use. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time, over all threads and children.
    pub time: Duration,
    /// Peak resident memory.
    pub memory: u64,
    /// Standard output, standard error and files written.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 * MIB, output: 64 * MIB }
    }
}
