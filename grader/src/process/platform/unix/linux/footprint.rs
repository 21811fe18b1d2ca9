//! Keeping the worker small, because the kernel counts a parent's peak memory as its child's.

use std::fs;

use rustix::mm::{Advice, madvise};

/// Touching one page of a file maps the whole aligned window of this size, but never past its mapping's end. So
/// the code is split into mappings that end in the middle of each window.
const WINDOW_BYTES: usize = 64 << 10;

/// The worker's mappings of code and constants.
pub struct Footprint(Vec<(usize, usize)>);

impl Footprint {
    pub fn new() -> Self {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let code: Vec<(usize, usize)> = maps.lines().filter_map(code_mapping).collect();
        for &(start, length) in &code {
            let (first, end) = (start.next_multiple_of(WINDOW_BYTES) + WINDOW_BYTES / 2, start + length);
            for piece in (first..end).step_by(2 * WINDOW_BYTES) {
                // SAFETY: this advice changes how pages are read ahead, not what they hold.
                let _ = unsafe { madvise(piece as *mut _, WINDOW_BYTES.min(end - piece), Advice::Random) };
            }
        }
        Self(code)
    }

    /// Lets go of the code that has been touched so far, and forgets the peak.
    pub fn shrink(&self) {
        for &(start, length) in &self.0 {
            // SAFETY: these pages are unchanged copies of files, so the kernel reads the same bytes
            // again when they are next used.
            let _ = unsafe { madvise(start as *mut _, length, Advice::LinuxDontNeed) };
        }
        let _ = fs::write("/proc/self/clear_refs", "5");
    }
}

/// The start and length of code or constants. Read-only data after a file's first mapping may have
/// been relocated, and must stay.
fn code_mapping(line: &str) -> Option<(usize, usize)> {
    let [range, mode, offset, _, _, path, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let (start, end) = range.split_once('-')?;
    let (start, end) = (usize::from_str_radix(start, 16).ok()?, usize::from_str_radix(end, 16).ok()?);
    let is_code = mode == "r-xp" || (mode == "r--p" && offset == "00000000");
    (path.starts_with('/') && is_code).then_some((start, end - start))
}
