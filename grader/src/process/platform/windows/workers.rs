//! A worker's life as a process, and the keys that stop the grader.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, GetConsoleCP, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

use super::call::check;
use super::channel::Channel;

/// The number of Ctrl-C on Unix, so that reports and exit codes are the same.
pub const INTERRUPT: i32 = 2;
/// Windows ends a process this long after its console was closed, or when the handler returns.
const TIME_TO_CLOSE: Duration = Duration::from_secs(5);

/// The system gives a handler no argument of ours.
static FLAGS: Mutex<Vec<Arc<AtomicUsize>>> = Mutex::new(Vec::new());

/// Its standard input and output are the channel. It shares the console, so that `exec` can hand that to a
/// program, but in a group that Ctrl-C does not reach.
pub fn start(argument: &str) -> io::Result<(Child, Channel)> {
    let ((orders, outgoing), (incoming, replies)) = (io::pipe()?, io::pipe()?);
    // SAFETY: it takes no arguments.
    let window = if unsafe { GetConsoleCP() } == 0 { CREATE_NO_WINDOW } else { 0 };
    let child = Command::new(std::env::current_exe()?)
        .arg(argument)
        .creation_flags(CREATE_NEW_PROCESS_GROUP | window)
        .stdin(orders)
        .stdout(replies)
        .stderr(Stdio::null())
        .spawn()?;
    let worker = Some(child.as_handle().try_clone_to_owned()?);
    Ok((child, Channel { incoming, outgoing, worker }))
}

pub fn become_one() -> io::Result<Channel> {
    let (orders, replies) = (io::stdin(), io::stdout());
    // SAFETY: the handles are open, and the handler is sound on any thread.
    unsafe {
        // Programs inherit this, so none of them opens a dialog when it crashes or lacks a library.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        SetConsoleCtrlHandler(Some(on_interrupt), 1);
        for pipe in [orders.as_raw_handle(), replies.as_raw_handle()] {
            check(SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, 0))?;
        }
    }
    Ok(Channel {
        incoming: orders.as_handle().try_clone_to_owned()?.into(),
        outgoing: replies.as_handle().try_clone_to_owned()?.into(),
        worker: None,
    })
}

pub fn shield(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP)
}

pub fn catch_interrupts(flag: &Arc<AtomicUsize>) -> io::Result<()> {
    FLAGS.lock().unwrap_or_else(PoisonError::into_inner).push(flag.clone());
    // SAFETY: the handler is sound on any thread.
    check(unsafe { SetConsoleCtrlHandler(Some(on_interrupt), 1) })
}

extern "system" fn on_interrupt(event: u32) -> i32 {
    for flag in FLAGS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        flag.store(INTERRUPT as usize, Ordering::SeqCst);
    }
    if event == CTRL_CLOSE_EVENT {
        std::thread::sleep(TIME_TO_CLOSE);
    }
    1
}
