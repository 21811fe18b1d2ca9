//! Using pipes without waiting. Windows cannot wait on several anonymous pipes, so they are polled.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle};
use std::ptr::{null, null_mut};
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::System::Pipes::{PIPE_NOWAIT, PeekNamedPipe, SetNamedPipeHandleState};

use super::call::check;
use super::channel::Channel;
use crate::process::platform::Stream;

/// An interactor's reply comes within this, and sleeping would take longer than it.
const EAGER: Duration = Duration::from_millis(1);
const PAUSE: Duration = Duration::from_millis(1);
const PIPE_BYTES: usize = 4096;

pub fn handle<'a>(stream: &Stream<'a, Channel>) -> BorrowedHandle<'a> {
    match *stream {
        Stream::File(file) => file.as_handle(),
        Stream::Reader(pipe) => pipe.as_handle(),
        Stream::Writer(pipe) => pipe.as_handle(),
        Stream::Channel(channel) => channel.incoming.as_handle(),
    }
}

/// Whether a read would return at once, if only with end of file.
pub fn is_readable(pipe: BorrowedHandle) -> bool {
    let mut bytes = 0;
    // SAFETY: the handle is open, and with no buffer only the count is written.
    let is_open =
        unsafe { PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut bytes, null_mut()) };
    is_open == 0 || bytes > 0
}

pub fn ready<const N: usize>(watched: [Option<Stream<Channel>>; N], timeout: Duration) -> [bool; N] {
    let started_at = Instant::now();
    loop {
        let readable = watched.each_ref().map(|stream| match stream {
            None | Some(Stream::Writer(_)) => false,
            Some(stream) => is_readable(handle(stream)),
        });
        // Nothing tells whether a pipe has room, so a writer is tried again after a moment.
        let writers = watched.each_ref().map(|stream| matches!(stream, Some(Stream::Writer(_))));
        let waited = started_at.elapsed();
        if readable.contains(&true) || waited >= timeout || waited > EAGER && writers.contains(&true) {
            return std::array::from_fn(|index| readable[index] || writers[index]);
        }
        if waited > EAGER { thread::sleep(PAUSE) } else { thread::yield_now() }
    }
}

/// A reader stays as it is, since it could then not tell an empty pipe from a closed one.
pub fn never_wait_on(pipe: &PipeWriter) -> io::Result<()> {
    // SAFETY: the handle is open, and only the mode is given.
    check(unsafe { SetNamedPipeHandleState(pipe.as_raw_handle(), &PIPE_NOWAIT, null(), null()) })
}

pub fn read_now(mut pipe: &PipeReader, buffer: &mut [u8]) -> io::Result<usize> {
    if is_readable(pipe.as_handle()) { pipe.read(buffer) } else { Err(io::ErrorKind::WouldBlock.into()) }
}

/// Such a pipe may take nothing of a text that does not fit whole.
pub fn write_now(mut pipe: &PipeWriter, bytes: &[u8]) -> io::Result<usize> {
    let mut length = bytes.len().min(PIPE_BYTES);
    while length > 0 {
        match pipe.write(&bytes[..length])? {
            0 => length /= 2,
            written => return Ok(written),
        }
    }
    Err(io::ErrorKind::WouldBlock.into())
}
