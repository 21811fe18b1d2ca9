//! Input that is still arriving while a program reads it: from a keyboard or a pipe.

use std::fs::File;
use std::io::{self, IsTerminal, PipeReader, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::platform::{Channel, Stream};
use super::{Os, Platform};
use crate::model::MIB;

const MAX_RECORDED_BYTES: usize = 64 * MIB as usize;

/// The program gets a terminal or a pipe of its own. So it takes nothing that is typed while the grader
/// is suspended, and what it was given can be given again.
pub struct Feed {
    end: End,
    progress: Arc<Mutex<Progress>>,
}

enum End {
    Terminal(File),
    Pipe(PipeReader),
}

#[derive(Default)]
struct Progress {
    bytes: Vec<u8>,
    is_cut: bool,
    has_ended: bool,
}

impl Feed {
    /// Its thread is never waited for, as nothing can end its wait for a person.
    pub fn start(source: File) -> io::Result<Self> {
        let progress = Arc::new(Mutex::new(Progress::default()));
        let shared = progress.clone();
        let end = if source.is_terminal()
            && let Some((keys, terminal)) = Os::open_terminal()?
        {
            std::thread::Builder::new().spawn(move || relay(source, keys, true, &shared))?;
            End::Terminal(terminal)
        } else {
            let (reader, writer) = io::pipe()?;
            std::thread::Builder::new().spawn(move || relay(source, writer, false, &shared))?;
            End::Pipe(reader)
        };
        Ok(Self { end, progress })
    }

    /// All that has arrived, unless it was too much to keep.
    pub fn recorded(&self) -> Option<Arc<[u8]>> {
        let progress = lock(&self.progress);
        (!progress.is_cut).then(|| progress.bytes.as_slice().into())
    }

    pub(super) fn stream(&self) -> Stream<'_, Channel> {
        match &self.end {
            End::Terminal(terminal) => Stream::File(terminal),
            End::Pipe(pipe) => Stream::Reader(pipe),
        }
    }

    pub(super) fn is_terminal(&self) -> bool {
        matches!(self.end, End::Terminal(_))
    }

    pub(super) fn has_ended(&self) -> bool {
        lock(&self.progress).has_ended
    }
}

fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().unwrap_or_else(PoisonError::into_inner)
}

fn relay(mut source: File, mut sink: impl Write, is_terminal: bool, progress: &Mutex<Progress>) {
    let mut buffer = vec![0; 64 << 10];
    loop {
        let bytes = match source.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            // A terminal goes on after Ctrl-D, until it is closed.
            Ok(length) if length > 0 || is_terminal && source.is_terminal() => &buffer[..length],
            _ => break,
        };
        let mut known = lock(progress);
        known.is_cut |= known.bytes.len() + bytes.len() > MAX_RECORDED_BYTES;
        if !known.is_cut {
            known.bytes.extend(bytes);
        }
        drop(known);
        let ending = if is_terminal && !bytes.ends_with(b"\n") { &[Os::END_OF_INPUT][..] } else { &[] };
        if sink.write_all(bytes).and_then(|()| sink.write_all(ending)).is_err() {
            break;
        }
    }
    lock(progress).has_ended = true;
}
