use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;

/// An accepted case that used more than this share of its time limit is pointed out.
pub const CLOSE_TO_LIMIT: f64 = 0.8;

/// Reports give times in this unit.
pub fn in_millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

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
