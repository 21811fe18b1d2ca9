use std::io;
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

    pub(crate) fn is_set(&self) -> bool {
        self.signal().is_some()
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
