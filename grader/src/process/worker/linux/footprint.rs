//! Keeping the worker small, because the kernel counts a parent's peak memory as its child's.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, Instant};

use rustix::mm::{Advice, madvise};

/// A run this long has taken the worker through its sampling code, and trimming adds little to it.
const LONG_RUN: Duration = Duration::from_millis(10);
/// Touching one page of a file maps its neighbours too, but never past its mapping's end. So the
/// code is split into mappings of this size.
const PIECE_BYTES: usize = 16 << 10;

pub struct Footprint {
    last_run_at: Option<Instant>,
    /// The start and length of each mapping of code or constants.
    code: Vec<(usize, usize)>,
    peak_reset: Option<File>,
}

impl Footprint {
    pub fn new() -> Self {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        // Read-only data after the first mapping of a file may have been relocated, and must stay.
        let code = maps.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [range, mode, offset, _, _, path, ..] if path.starts_with('/') => {
                let (start, end) = range.split_once('-')?;
                let (start, end) =
                    (usize::from_str_radix(start, 16).ok()?, usize::from_str_radix(end, 16).ok()?);
                (mode == "r-xp" || (mode == "r--p" && offset == "00000000")).then_some((start, end - start))
            }
            _ => None,
        });
        let code: Vec<(usize, usize)> = code.collect();
        for &(start, length) in &code {
            for offset in (0..length).step_by(2 * PIECE_BYTES) {
                // SAFETY: this advice changes how pages are read ahead, not what they hold.
                let _ = unsafe {
                    madvise((start + offset) as *mut _, PIECE_BYTES.min(length - offset), Advice::Random)
                };
            }
        }
        Self {
            last_run_at: None,
            code,
            peak_reset: File::options().write(true).open("/proc/self/clear_refs").ok(),
        }
    }

    /// Call before each run.
    pub fn keep_small(&mut self) {
        if self.last_run_at.replace(Instant::now()).is_none_or(|last| last.elapsed() >= LONG_RUN) {
            for &(start, length) in &self.code {
                // SAFETY: these pages are unchanged copies of files, so the kernel reads the same
                // bytes again when they are next used.
                let _ = unsafe { madvise(start as *mut _, length, Advice::LinuxDontNeed) };
            }
            let _ = self.peak_reset.as_ref().map(|mut file| file.write_all(b"5"));
        }
    }
}
