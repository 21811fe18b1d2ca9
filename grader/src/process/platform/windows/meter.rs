//! Readings of a process, a thread and the machine.

use std::os::windows::io::{AsRawHandle, BorrowedHandle};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{GetSystemTimes, GetThreadTimes};

/// CPU time is counted in ticks of 16 ms, so a shorter span tells little.
const SPAN: Duration = Duration::from_millis(100);

/// Windows does not count a thread's wait for a core. But a program that made headway while no core was
/// free is taken to have waited for the rest of that time.
pub struct Pace {
    since: Instant,
    cpu: Duration,
    idle: Duration,
    pub starved: Duration,
    /// The start of the last whole span, if it used no CPU time in that.
    pub still_since: Option<Instant>,
}

impl Pace {
    pub fn new() -> Self {
        let none = Duration::ZERO;
        Self { since: Instant::now(), cpu: none, idle: idle_time(), starved: none, still_since: None }
    }

    pub fn note(&mut self, cpu: Duration) {
        let span = self.since.elapsed();
        if span < SPAN {
            return;
        }
        let (used, idle) = (cpu.saturating_sub(self.cpu), idle_time());
        if !used.is_zero() && idle.saturating_sub(self.idle) < span / 10 {
            self.starved += span.saturating_sub(used);
        }
        self.still_since = used.is_zero().then_some(self.since);
        (self.since, self.cpu, self.idle) = (Instant::now(), cpu, idle);
    }
}

/// Its resident bytes, now and at their peak. What it has only reserved does not count, as on Linux.
pub fn working_set(process: BorrowedHandle) -> (u64, u64) {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the size is that of `counters`.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size_of_val(&counters) as u32) };
    (counters.WorkingSetSize as u64, counters.PeakWorkingSetSize as u64)
}

pub fn cpu_of(thread: BorrowedHandle) -> Duration {
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the rest are live locals.
    unsafe { GetThreadTimes(thread.as_raw_handle(), &mut start, &mut end, &mut kernel, &mut user) };
    duration(kernel) + duration(user)
}

/// Over all cores.
fn idle_time() -> Duration {
    let [mut idle, mut kernel, mut user] = [FILETIME::default(); 3];
    // SAFETY: all three are live locals.
    unsafe { GetSystemTimes(&mut idle, &mut kernel, &mut user) };
    duration(idle)
}

fn duration(time: FILETIME) -> Duration {
    Duration::from_nanos(100 * (u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)))
}
