//! The grader's end of a worker.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::launcher::Process;
use super::message::{Order, Reply, Start};
use super::platform::{Channel, Stream};
use super::scratch::{FILES, SCRATCH, empty};
use super::{Buffer, Call, Cancel, Confinement, Launcher, Os, Platform, Program, Remainder, remove_tree};

/// Why a run has no result.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the run was interrupted")]
    Cancelled,
    #[error("the worker process died")]
    WorkerDied,
    /// The system would not execute the file.
    #[error("cannot start {}: {}", .0.display(), .1)]
    CannotStart(PathBuf, String),
    #[error("{0}")]
    Other(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

impl Failure {
    pub fn full_disk(folder: &Path) -> Self {
        Self::Other(format!(
            "the disk that holds {} is full; free some space or set TMPDIR",
            folder.display()
        ))
    }

    /// For an I/O error on a named file.
    pub fn at(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Other(format!("cannot {verb} {}: {error}", path.display()))
    }
}

/// Runs one program at a time. Its process starts on first use, and again after it has died.
pub struct Worker<'a> {
    pub(super) launcher: &'a Launcher,
    confine: bool,
    hide: bool,
    process: Option<Process>,
    scratch: PathBuf,
    files: PathBuf,
    last_program: Option<Arc<Program>>,
    remainders: Vec<Arc<Remainder>>,
    pub(super) scratch_is_used: bool,
    pub(super) buffer: Buffer,
}

impl<'a> Worker<'a> {
    /// For solutions: test data is hidden from it, where the system can do that.
    pub fn for_solutions(launcher: &'a Launcher) -> Self {
        Self::new(launcher, true, true)
    }

    /// For the judge's own programs, which need the test data.
    pub fn for_judge(launcher: &'a Launcher) -> Self {
        Self::new(launcher, true, false)
    }

    /// For the user's own tools: limits, but no confinement.
    pub fn unconfined(launcher: &'a Launcher) -> Self {
        Self::new(launcher, false, false)
    }

    /// One more of the same kind.
    pub fn another(&self) -> Self {
        Self::new(self.launcher, self.confine, self.hide)
    }

    fn new(launcher: &'a Launcher, confine: bool, hide: bool) -> Self {
        let (scratch, files, buffer) = Default::default();
        Self {
            launcher,
            confine,
            hide,
            process: None,
            scratch,
            files,
            last_program: None,
            remainders: Vec::new(),
            scratch_is_used: false,
            buffer,
        }
    }

    /// Readies the worker for a run, and returns that run's working folder, empty.
    pub fn fresh_scratch(&mut self) -> Result<&Path, Failure> {
        if std::mem::take(&mut self.scratch_is_used) && empty(&self.scratch).is_err() {
            self.retire();
        }
        self.confinement()?;
        Ok(&self.scratch)
    }

    pub fn cancel(&self) -> &'a Cancel {
        &self.launcher.cancel
    }

    /// The working folder of the last run, as the program left it.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// A file in the working folder, for the next run to find. Call `fresh_scratch` first.
    pub fn place(&mut self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch_is_used = true;
        self.scratch.join(name)
    }

    /// A folder for the grader's own temporary files, closed to programs unless a call opens it.
    pub fn files(&mut self) -> Result<&Path, Failure> {
        self.confinement()?;
        Ok(&self.files)
    }

    /// Starts the process if need be, and says what is in force in it.
    pub fn confinement(&mut self) -> Result<Confinement, Failure> {
        if let Some(process) = &self.process {
            return Ok(process.confinement);
        }
        let home = self.launcher.new_home();
        (self.scratch, self.files) = (home.join(SCRATCH), home.join(FILES));
        for folder in [&self.scratch, &self.files] {
            fs::create_dir_all(folder).map_err(Failure::at("create", folder))?;
        }
        Ok(self.process.insert(self.launcher.start(&home, self.confine, self.hide)?).confinement)
    }

    /// Moves this thread and this worker to the core of one of `jobs` jobs that run side by side.
    pub fn pin(&mut self, job: usize, jobs: usize) {
        if let Some(core) = self.launcher.core_of(job, jobs) {
            Os::occupy(&core);
            // A worker that starts later inherits the thread's core.
            let _ = self.send(&Order::Move(core), &[]);
        }
    }

    /// Does some work, and once more with a new process if this one dies during it.
    pub fn twice<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        match work(self) {
            Err(Failure::WorkerDied) => work(self),
            outcome => outcome,
        }
    }

    pub(super) fn start(
        &mut self,
        call: &Call,
        streams: [Stream<Channel>; 3],
        stdin_is_file: bool,
    ) -> Result<(), Failure> {
        if self.launcher.cancel.is_set() {
            return Err(Failure::Cancelled);
        }
        self.confinement()?;
        let is_known = self.last_program.as_ref().is_some_and(|last| Arc::ptr_eq(last, &call.program));
        self.last_program = Some(call.program.clone());
        let remainder = call.program.access.remainder.as_ref().filter(|_| !is_known).map(|remainder| {
            let known = self.remainders.iter().position(|known| Arc::ptr_eq(known, remainder));
            let new = known.is_none().then(|| remainder.clone());
            self.remainders.extend(new.clone());
            (known.unwrap_or(self.remainders.len() - 1), new)
        });
        let start = Start {
            program: (!is_known).then(|| call.program.clone()),
            remainder,
            args: call.args.clone(),
            bounds: call.bounds,
            extra: call.extra.clone(),
            stdin_is_file,
            folder: call.folder.clone(),
        };
        self.send(&Order::Start(Box::new(start)), &streams)
    }

    pub(super) fn send(&mut self, order: &Order, files: &[Stream<Channel>]) -> Result<(), Failure> {
        let sent = self.process.as_ref().map(|process| Os::send(&process.channel, order, files));
        sent.and_then(Result::ok).ok_or_else(|| self.died())
    }

    pub(super) fn receive(&mut self) -> Result<Reply, Failure> {
        match self.process.as_ref().map(|process| Os::receive(&process.channel)) {
            Some(Ok((Reply::Failed(cause), _))) => Err(Failure::Other(cause)),
            Some(Ok((Reply::CannotStart(path, cause), _))) => Err(Failure::CannotStart(path.into(), cause)),
            Some(Ok((reply, _))) => Ok(reply),
            _ => Err(self.died()),
        }
    }

    pub(super) fn channel(&self) -> Result<Stream<'_, Channel>, Failure> {
        self.process.as_ref().map(|process| Stream::Channel(&process.channel)).ok_or(Failure::WorkerDied)
    }

    fn died(&mut self) -> Failure {
        if let Some(process) = &self.process {
            Os::end_orphans_of(&process.child);
        }
        self.retire();
        Failure::WorkerDied
    }

    /// Ends the process, and with it any program that it is running.
    pub(super) fn retire(&mut self) {
        if let Some(Process { mut child, channel, .. }) = self.process.take() {
            let _ = Os::send(&channel, &Order::Leave, &[]);
            drop(channel);
            let _ = child.wait();
            let _ = self.scratch.parent().map(remove_tree);
        }
        (self.last_program, self.scratch_is_used) = (None, false);
        self.remainders.clear();
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.retire();
    }
}
