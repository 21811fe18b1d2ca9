//! Messages on two pipes. An open file is sent as a copy of its handle, made in the worker.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;

use serde::Serialize;
use serde::de::DeserializeOwned;
use windows_sys::Win32::Foundation::{DUPLICATE_SAME_ACCESS, DuplicateHandle};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use super::call::check;

pub struct Channel {
    pub incoming: PipeReader,
    pub outgoing: PipeWriter,
    /// The process at the other end, where that is a worker.
    pub worker: Option<OwnedHandle>,
}

impl Channel {
    pub fn send(&self, message: &impl Serialize, files: &[BorrowedHandle]) -> io::Result<()> {
        let handles = files.iter().map(|file| self.copy_to_worker(*file)).collect::<io::Result<Vec<_>>>()?;
        let mut frame = postcard::to_extend(&(message, handles), vec![0; 4]).map_err(io::Error::other)?;
        let length = (frame.len() - 4) as u32;
        frame[..4].copy_from_slice(&length.to_ne_bytes());
        (&self.outgoing).write_all(&frame)
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<File>)> {
        let mut header = [0; 4];
        (&self.incoming).read_exact(&mut header)?;
        let mut body = vec![0; u32::from_ne_bytes(header) as usize];
        (&self.incoming).read_exact(&mut body)?;
        let (message, handles): (T, Vec<usize>) = postcard::from_bytes(&body).map_err(io::Error::other)?;
        // SAFETY: the sender made each handle in this process, for this message alone.
        let files = handles.into_iter().map(|handle| unsafe { File::from_raw_handle(handle as _) });
        Ok((message, files.collect()))
    }

    fn copy_to_worker(&self, file: BorrowedHandle) -> io::Result<usize> {
        let worker = self.worker.as_ref().ok_or(io::ErrorKind::Unsupported)?.as_raw_handle();
        let (file, mut copy) = (file.as_raw_handle(), null_mut());
        // SAFETY: both handles are open, and `copy` is a live local.
        check(unsafe {
            DuplicateHandle(GetCurrentProcess(), file, worker, &mut copy, 0, 0, DUPLICATE_SAME_ACCESS)
        })?;
        Ok(copy as usize)
    }
}
