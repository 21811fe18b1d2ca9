use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// Asks a run to stop early. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    signal: Arc<AtomicUsize>,
}

impl Cancel {
    /// Stops the run as Ctrl-C would. What has finished is still reported.
    pub fn cancel(&self) {
        self.signal.store(SIGINT as usize, Ordering::SeqCst);
    }

    /// A flag that Ctrl-C, SIGTERM and a closed terminal set, in place of ending the process.
    pub(crate) fn on_signals() -> io::Result<Self> {
        let cancel = Self::default();
        for signal in
            [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| signal != SIGHUP || !is_ignored(signal))
        {
            signal_hook::flag::register_usize(signal, cancel.signal.clone(), signal as usize)?;
        }
        Ok(cancel)
    }

    pub(crate) fn signal(&self) -> Option<i32> {
        Some(self.signal.load(Ordering::SeqCst) as i32).filter(|&signal| signal != 0)
    }

    /// A reader that fails once the flag is set, so that long work on a file ends promptly.
    pub(crate) fn guard<R>(&self, reader: R) -> Guarded<'_, R> {
        Guarded(self, reader)
    }

    pub(crate) fn is_set(&self) -> bool {
        self.signal().is_some()
    }
}

pub(crate) struct Guarded<'a, R>(&'a Cancel, R);

impl<R: Read> Read for Guarded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.is_set() { Err(io::Error::other("the run was interrupted")) } else { self.1.read(buffer) }
    }
}

impl<R: Seek> Seek for Guarded<'_, R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.1.seek(position)
    }
}

/// As under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, `sigaction` only fills in `current`, for which zeroes are valid.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
