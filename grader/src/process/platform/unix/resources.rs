//! Limiting, ending and waiting for a child.

use std::io;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::crash::by_signal;
use crate::process::platform::Reaped;
use crate::process::{Bounds, End};

const OPEN_FILES: u64 = 1024;

/// The resource limits of a run. Address space and data are left alone: limiting them turns going
/// over the memory limit into a bare crash, and keeps several runtimes from starting.
pub struct Rlimits([(Resource, Rlimit); 5]);

impl Rlimits {
    pub fn of(bounds: &Bounds) -> Self {
        let wanted = [
            // A backstop only: it counts whole seconds, and can fire early.
            (Resource::Cpu, (bounds.cpu + bounds.overrun).as_secs() + 2),
            (Resource::Stack, bounds.stack),
            (Resource::Fsize, bounds.disk.saturating_add(1)),
            (Resource::Nofile, OPEN_FILES),
            (Resource::Core, 0),
        ];
        Self(wanted.map(|(resource, value)| {
            let most = getrlimit(resource).maximum;
            let current = Some(most.map_or(value, |most| most.min(value)));
            // Contest code often raises its own stack limit. Its memory stays bounded either way.
            (resource, Rlimit { current, maximum: if resource == Resource::Stack { most } else { current } })
        }))
    }

    /// Between fork and exec: sets the limits and unblocks all signals, without allocating.
    pub fn impose(&self) -> io::Result<()> {
        for (resource, limit) in self.0 {
            setrlimit(resource, limit)?;
        }
        // SAFETY: the set is initialised before it is used.
        unsafe {
            let mut none = std::mem::zeroed();
            libc::sigemptyset(&mut none);
            libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        }
        Ok(())
    }
}

/// `wait4`. None when `WNOHANG` found nothing; an error when there is no such child.
pub fn reap(pid: i32, options: i32) -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: zeroes are a valid `rusage`, and both pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(pid, &mut status, options, &mut usage), usage)
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let end = if libc::WIFSIGNALED(status) {
        by_signal(libc::WTERMSIG(status))
    } else {
        End::Exit(libc::WEXITSTATUS(status))
    };
    match pid {
        ..0 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some(Reaped {
            pid,
            end,
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            peak_memory: usage.ru_maxrss as u64 * unit,
        })),
    }
}

/// Kills the process group of a child that has not been waited for, so that the id is still its own.
pub fn kill_group(leader: i32) {
    if leader > 1
        && let Some(leader) = rustix::process::Pid::from_raw(leader)
    {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
}
