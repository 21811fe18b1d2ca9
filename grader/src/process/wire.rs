//! The messages between the grader and a worker.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cores::Cores;
use super::{Access, Bounds, Confinement, Program, Usage};

/// The first message to a worker.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    /// The worker's own folder. It removes it on its way out.
    pub home: OsString,
    pub confine: bool,
    pub namespaces: bool,
    /// The newest Landlock version to use.
    pub landlock: u32,
    pub seccomp: bool,
    pub portable: bool,
    /// Folders that look empty, where there are namespaces.
    pub hidden: Vec<OsString>,
    /// Where programs may run.
    pub cores: Cores,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// Comes with standard input, output and error.
    Start(Box<Start>),
    Stop(super::Stop),
    /// Allows more wall time.
    Extend(Duration),
    /// Asks for `Idle` once the program does nothing but wait.
    TellWhenIdle,
    /// Comes between runs.
    Move(Cores),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Start {
    /// None for the same program as last time.
    pub program: Option<Arc<Program>>,
    pub args: Vec<OsString>,
    pub bounds: Bounds,
    pub extra: Access,
    /// Standard input is a file, which the program may open again as `/dev/stdin`.
    pub stdin_is_file: bool,
    pub folder: Option<OsString>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Ready(Confinement),
    Idle,
    Ended(Usage),
    /// The file is no program for this machine, or its interpreter is missing.
    CannotStart(OsString, String),
    Failed(String),
}

pub fn send(mut socket: &UnixStream, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = (frame.len() - 4) as u32;
    frame[..4].copy_from_slice(&length.to_ne_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = retry_on_intr(|| sendmsg(socket, &[IoSlice::new(&frame)], &mut control, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let got = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut header)], &mut control, RecvFlags::empty())
    })?;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            files.extend(received);
        }
    }
    files.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;
    socket.read_exact(&mut header[got.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, files))
}
