//! What a worker is asked to do, and what it reports.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Something that can be started many times.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// The first is the absolute path of the executable.
    pub argv: Vec<OsString>,
    /// The whole environment, but for `HOME` and `TMPDIR`, which default to the scratch folder.
    pub env: Vec<(OsString, OsString)>,
    pub access: Access,
}

/// The files that a confined program can use, besides its scratch folder. A folder stands for
/// everything below it. Paths that do not exist are passed over.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Access {
    pub read: Vec<OsString>,
    /// Folders whose entries can be listed but not opened.
    pub list: Vec<OsString>,
    pub write: Vec<OsString>,
    /// More to read. It reaches each worker once, and not with every program.
    #[serde(skip)]
    pub remainder: Option<Arc<Remainder>>,
}

/// The many entries that are left of a folder without its private parts. Programs share them, so that
/// starting one costs no more in a larger project.
#[derive(Debug, Serialize, Deserialize)]
pub struct Remainder {
    pub folder: OsString,
    pub entries: Vec<OsString>,
}

/// One run of a program.
#[derive(Clone, Debug)]
pub struct Call {
    pub program: Arc<Program>,
    pub args: Vec<OsString>,
    pub bounds: Bounds,
    /// More access, for this run only. Folders that it may write count towards `Bounds::disk`.
    pub extra: Access,
    /// The working folder, when it is not the scratch folder.
    pub folder: Option<OsString>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// How much more CPU time a program gets before it is stopped, to show by how much it is too slow.
    pub overrun: Duration,
    /// Wall time, not counting time spent waiting for a core.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    /// Standard output and standard error together.
    pub output: u64,
    /// What the scratch folder holds, and the size of any one file.
    pub disk: u64,
    pub processes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exit(i32),
    /// `code` is the system's own number for it, such as a signal's.
    Crash {
        cause: Crash,
        code: i32,
    },
}

/// Why the system ended a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Crash {
    InvalidAccess,
    IllegalInstruction,
    Arithmetic,
    Abort,
    Killed,
    CpuLimit,
    FileSizeLimit,
    Other,
    /// It wrote to a pipe that had no reader left.
    BrokenPipe,
    /// Where the system tells it from an invalid access.
    StackOverflow,
}

/// Why a program was stopped, or which bound it turned out to have exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Processes,
    /// The grader had no more use for it.
    Dismissed,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub end: End,
    pub stop: Option<Stop>,
    /// Over all threads and children.
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent ready to run but without a core. Only measured for a run that was stopped.
    pub starved: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Whether it exceeded its memory bound mostly with its stack.
    pub filled_stack: bool,
    /// The bytes left in the scratch folder; none when it is empty.
    pub written: Option<u64>,
}

impl Access {
    pub fn readable(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().chain(self.remainder.iter().flat_map(|remainder| &remainder.entries)).map(Path::new)
    }

    pub fn allow_reading(&mut self, path: impl AsRef<Path>) {
        self.read.push(path.as_ref().into());
    }

    pub fn allow_writing(&mut self, path: impl AsRef<Path>) {
        self.write.push(path.as_ref().into());
    }
}

impl Call {
    pub fn new(program: &Arc<Program>, bounds: Bounds) -> Self {
        Self { program: program.clone(), args: Vec::new(), bounds, extra: Access::default(), folder: None }
    }
}

impl Default for End {
    fn default() -> Self {
        Self::Exit(0)
    }
}

impl End {
    pub fn crash(self) -> Option<Crash> {
        match self {
            Self::Exit(_) => None,
            Self::Crash { cause, .. } => Some(cause),
        }
    }
}

impl Usage {
    pub fn succeeded(&self) -> bool {
        self.stop.is_none() && self.end == End::Exit(0)
    }
}
