//! Running one program with its streams attached.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Seek, Write};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use tempfile::NamedTempFile;

use super::line_ends::LineEnds;
use super::message::{Order, Reply};
use super::platform::Stream;
use super::{Call, Failure, Os, Platform, Stop, Transcript, Usage, Worker, has_less_room, is_disk_full};

/// How soon an interruption is noticed.
pub(super) const PATIENCE: Duration = Duration::from_millis(50);

pub enum Stdin<'a> {
    Bytes(&'a [u8]),
    /// Opened for reading only, and at its start.
    File(&'a File),
}

#[derive(Debug)]
pub struct Finished {
    pub usage: Usage,
    pub stdout_bytes: u64,
    pub stderr: Transcript,
}

/// A pipe from a program. A run ends when the worker says so and not at end of file, which a
/// background child could put off. So the grader usually keeps the other end open as well.
pub(super) struct Outlet {
    pub reader: PipeReader,
    pub total_bytes: u64,
    /// When end of file was seen.
    pub closed_at: Option<Instant>,
    line_ends: LineEnds,
}

impl Outlet {
    pub fn new() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        Os::never_wait_on(Stream::Reader(&reader))?;
        Ok((Self { reader, total_bytes: 0, closed_at: None, line_ends: LineEnds::default() }, writer))
    }

    /// Passes on what is there now. True when there may be more.
    pub fn pump(&mut self, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<bool> {
        match Os::read_now(&self.reader, buffer) {
            Ok(0) => {
                self.closed_at.get_or_insert_with(Instant::now);
                Ok(false)
            }
            Ok(length) => {
                self.total_bytes += self.line_ends.pass(&buffer[..length], sink)?;
                Ok(length == buffer.len())
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(false),
            Err(error) => Err(error),
        }
    }

    pub fn drain(&mut self, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<()> {
        while self.pump(buffer, sink)? {}
        self.total_bytes += self.line_ends.finish(sink)?;
        Ok(())
    }
}

struct Tee<'a>(Transcript, &'a mut dyn Write);

impl Write for Tee<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.write_all(bytes).and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

impl Worker<'_> {
    /// Runs a program to its end, in the scratch folder as it is now.
    pub fn run(&mut self, call: &Call, stdin: Stdin, stdout: &mut dyn Write) -> Result<Finished, Failure> {
        self.run_with_stderr(call, stdin, stdout, &mut io::sink())
    }

    /// The same, and all of standard error is passed on as it comes.
    pub fn run_with_stderr(
        &mut self,
        call: &Call,
        stdin: Stdin,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<Finished, Failure> {
        let ((mut out, out_writer), (mut err, err_writer)) = (Outlet::new()?, Outlet::new()?);
        let copy;
        let (input, is_file) = match stdin {
            Stdin::File(file) => (file, true),
            Stdin::Bytes(bytes) => {
                copy = Os::in_memory(bytes)?;
                (&copy, false)
            }
        };
        // Node drops at its exit what a full pipe did not take at once. Where no filter can make it
        // wait for the pipe, it gets the file that a judge would give it.
        let mut call = Cow::Borrowed(call);
        let mut spool = None;
        if !self.confinement()?.seccomp {
            let folder = self.files()?;
            let file = spool.insert(NamedTempFile::new_in(folder).map_err(Failure::at("write in", folder))?);
            call.to_mut().extra.allow_writing(file.path());
        }
        let spool = spool.as_ref().map(NamedTempFile::as_file);
        let output = spool.map_or(Stream::Writer(&out_writer), Stream::File);
        self.start(&call, [Stream::File(input), output, Stream::Writer(&err_writer)], is_file)?;
        let finished = self.follow(&call, &mut out, spool, &mut err, stdout, stderr);
        if finished.is_err() {
            self.retire();
        }
        finished
    }

    /// Runs a program to its end, with these two pipes as its standard input and output.
    pub(super) fn run_between(
        &mut self,
        call: &Call,
        input: File,
        output: File,
    ) -> Result<Finished, Failure> {
        let ((mut unused, _kept_open), (mut err, err_writer)) = (Outlet::new()?, Outlet::new()?);
        self.start(call, [Stream::File(&input), Stream::File(&output), Stream::Writer(&err_writer)], false)?;
        // The other side has to see them close when the program closes them.
        drop((input, output));
        let finished = self.follow(call, &mut unused, None, &mut err, &mut io::sink(), &mut io::sink());
        if finished.is_err() {
            self.retire();
        }
        finished
    }

    fn follow(
        &mut self,
        call: &Call,
        out: &mut Outlet,
        spool: Option<&File>,
        err: &mut Outlet,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<Finished, Failure> {
        let mut stderr = Tee(Transcript::default(), stderr);
        let mut told_to_stop = false;
        let mut usage = loop {
            let watched =
                [self.channel()?, Stream::Reader(&out.reader), Stream::Reader(&err.reader)].map(Some);
            let [replied, has_output, has_errors] = Os::ready(watched, PATIENCE)?;
            if self.launcher.cancel.is_set() {
                return Err(Failure::Cancelled);
            }
            if has_output {
                out.pump(&mut self.buffer, stdout)?;
            }
            if has_errors {
                err.pump(&mut self.buffer, &mut stderr)?;
            }
            if replied && let Reply::Ended(usage) = self.receive()? {
                break usage;
            }
            let spooled = spool.map_or(Ok(0), |file| file.metadata().map(|found| found.len()))?;
            // Up to half of it may be carriage returns that do not count.
            let spooled = if Os::PRINTS_CRLF { spooled / 2 } else { spooled };
            if spooled + out.total_bytes + err.total_bytes > call.bounds.output
                && !std::mem::replace(&mut told_to_stop, true)
            {
                self.send(&Order::Stop(Stop::Output), &[])?;
            }
        };
        out.drain(&mut self.buffer, stdout)?;
        err.drain(&mut self.buffer, &mut stderr)?;
        if let Some(mut spool) = spool {
            spool.rewind()?;
            out.total_bytes = LineEnds::copy(spool, &mut self.buffer, stdout)?;
            // A file's size is bounded too, which is how the system stops such a program.
            if out.total_bytes > call.bounds.output && usage.stop == Some(Stop::Disk) {
                usage.stop = Some(Stop::Output);
            }
        }
        self.conclude(call, usage, out.total_bytes, stderr.0)
    }

    pub(super) fn conclude(
        &mut self,
        call: &Call,
        mut usage: Usage,
        stdout_bytes: u64,
        stderr: Transcript,
    ) -> Result<Finished, Failure> {
        usage.end = Os::in_light_of(usage.end, stderr.tail());
        self.scratch_is_used |= usage.written.is_some();
        usage.stop =
            usage.stop.or((stdout_bytes + stderr.total_bytes > call.bounds.output).then_some(Stop::Output));
        if usage.stop.is_none() && !usage.succeeded() {
            // A program that fails may remove its files, which leaves some room.
            let was_refused = stderr.tail().contains_str("No space left on device");
            if is_disk_full(self.scratch())
                || (was_refused && has_less_room(self.scratch(), call.bounds.disk))
            {
                return Err(Failure::full_disk(self.scratch()));
            }
        }
        Ok(Finished { usage, stdout_bytes, stderr })
    }
}
