use std::time::Duration;

use serde::Serialize;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;

/// An accepted case that used more than this share of its time limit is pointed out.
pub const CLOSE_TO_LIMIT: f64 = 0.8;

/// A program that ends within this much of its limit shows how long it took.
pub const LEAST_OVERRUN: Duration = Duration::from_millis(25);

/// Reports give times in this unit.
pub fn in_millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// What one run of a solution may use. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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

impl Limits {
    /// How far past its time a run is still a close call. Programs that run side by side slow each other
    /// down through the caches, but by less than this.
    pub(crate) fn close_call(&self) -> Duration {
        (self.time / 4).max(LEAST_OVERRUN)
    }
}

/// How a time limit follows from the times of solutions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Margins {
    /// The limit is at least this many times the slowest run that must fit.
    pub multiplier: f64,
    /// A solution that must not fit takes at least this many times the limit.
    pub beyond: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for Margins {
    fn default() -> Self {
        Self { multiplier: 2.0, beyond: 1.5, resolution: Duration::from_secs(1) }
    }
}

impl Margins {
    /// The smallest limit that leaves this run its room.
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = slowest.mul_f64(self.multiplier).as_nanos().div_ceil(self.resolution.as_nanos().max(1));
        self.resolution.saturating_mul(steps.clamp(1, u32::MAX.into()) as u32)
    }
}
