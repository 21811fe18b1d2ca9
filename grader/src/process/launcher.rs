//! Starting workers, with the strongest confinement that the system really gives.

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};

use super::cores::Cores;
use super::wire::{self, Reply, Setup};
use super::{Cancel, remove_tree, worker};
use crate::model::Sandbox;

const WORKER_ARGUMENT: &str = "__worker";
/// Leaves mechanisms unused, to show or test what a weaker system does.
const WITHOUT_VARIABLE: &str = "GRADER_SANDBOX_WITHOUT";

/// Proof that this program can serve as its own worker process.
#[derive(Clone, Copy, Debug)]
pub struct Host(());

impl Host {
    /// Call this first in `main`. The grader runs solutions from worker processes, which are your
    /// program started again; in one of those, this call does the work and never returns.
    pub fn init() -> Self {
        if std::env::args_os().nth(1).is_some_and(|argument| argument == WORKER_ARGUMENT) {
            worker::serve();
        }
        Self(())
    }
}

/// The mechanisms that a worker has in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confinement {
    pub namespaces: bool,
    /// The Landlock version; 0 without it.
    pub landlock: u32,
    pub seccomp: bool,
    /// Whether the worker can vet single system calls that seccomp passes to it.
    pub mediator: bool,
    /// Whether runs are measured with process groups and `wait4` alone.
    pub portable: bool,
}

impl Confinement {
    pub const LANDLOCK_WITH_TRUNCATE: u32 = 3;
    pub const LANDLOCK_WITH_SIGNALS: u32 = 6;

    pub fn sandbox(self) -> Sandbox {
        let stops_signals = self.namespaces
            || self.landlock >= Self::LANDLOCK_WITH_SIGNALS
            || (self.mediator && self.landlock > 0);
        Sandbox {
            files: self.seccomp && self.landlock > 0,
            network: self.seccomp,
            processes: self.seccomp && stops_signals,
        }
    }
}

/// Starts the workers of one run and owns their temporary folder.
#[derive(Debug)]
pub struct Launcher {
    setup: Setup,
    folder: PathBuf,
    started: AtomicUsize,
    namespaces_refused: AtomicBool,
    weakest: Mutex<Option<Sandbox>>,
    pub(super) cancel: Cancel,
}

pub(super) struct Process {
    pub child: Child,
    pub socket: UnixStream,
    pub confinement: Confinement,
}

impl Launcher {
    /// `hidden` are folders that solutions should not even see, where the system can hide them.
    pub fn new(_: Host, confine: bool, hidden: &[PathBuf], cancel: Cancel) -> io::Result<Self> {
        let without = std::env::var(WITHOUT_VARIABLE).unwrap_or_default();
        let without: Vec<&str> = without.split(',').map(str::trim).collect();
        let newer_landlock = without.iter().find_map(|word| word.strip_prefix("landlock>")?.parse().ok());
        let setup = Setup {
            home: OsString::new(),
            confine,
            namespaces: confine && !without.contains(&"namespaces"),
            landlock: if without.contains(&"landlock") { 0 } else { newer_landlock.unwrap_or(u32::MAX) },
            seccomp: !without.contains(&"seccomp"),
            portable: without.contains(&"linux"),
            hidden: hidden.iter().map(Into::into).collect(),
            cores: Cores::available(),
        };
        let temporary = std::env::temp_dir();
        let folder = temporary.canonicalize().and_then(|real| {
            let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
            tempfile::Builder::new().prefix("grader-").permissions(private).tempdir_in(real)
        });
        let folder = folder.map_err(|error| {
            io::Error::other(format!("cannot make a folder in {}: {error}; set TMPDIR", temporary.display()))
        })?;
        Ok(Self {
            setup,
            folder: folder.keep(),
            started: AtomicUsize::new(0),
            namespaces_refused: AtomicBool::new(false),
            weakest: Mutex::new(None),
            cancel,
        })
    }

    /// The folder that holds every worker's files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn core_of(&self, job: usize, jobs: usize) -> Option<Cores> {
        self.setup.cores.share(job, jobs).filter(|_| !self.setup.portable)
    }

    pub fn confines(&self) -> bool {
        self.setup.confine
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// The protections that every confined worker so far has had.
    pub fn sandbox(&self) -> Sandbox {
        self.weakest.lock().ok().and_then(|weakest| *weakest).unwrap_or_default()
    }

    pub(super) fn new_home(&self) -> PathBuf {
        self.folder.join(self.started.fetch_add(1, Ordering::Relaxed).to_string())
    }

    pub(super) fn start(&self, home: &Path, confine: bool, hide: bool) -> io::Result<Process> {
        let mut setup = Setup { home: home.into(), ..self.setup.clone() };
        setup.confine &= confine;
        setup.hidden.retain(|_| hide);
        setup.namespaces &= confine && !self.namespaces_refused.load(Ordering::Relaxed);
        // Entering namespaces cannot be undone, so a worker that fails half way gives up.
        let process = spawn(&setup).or_else(|error| match setup.namespaces {
            true => spawn(&Setup { namespaces: false, ..setup.clone() }),
            false => Err(error),
        })?;
        if let (true, Ok(mut weakest)) = (confine, self.weakest.lock()) {
            self.namespaces_refused.store(!process.confinement.namespaces, Ordering::Relaxed);
            let new = process.confinement.sandbox();
            *weakest = Some(weakest.map_or(new, |old| old.shared_with(new)));
        }
        Ok(process)
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = remove_tree(&self.folder);
    }
}

fn spawn(setup: &Setup) -> io::Result<Process> {
    // The link still leads to this very program after an upgrade has replaced its file.
    let executable = Some(PathBuf::from("/proc/self/exe")).filter(|link| link.exists());
    let (socket, theirs) = UnixStream::pair()?;
    let mut child = Command::new(executable.map_or_else(std::env::current_exe, Ok)?)
        .arg0("grader")
        .arg(WORKER_ARGUMENT)
        .env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"))
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let cause = match wire::send(&socket, setup, &[]).and_then(|()| wire::receive(&socket)) {
        Ok((Reply::Ready(confinement), _)) => return Ok(Process { child, socket, confinement }),
        Ok((Reply::Failed(cause), _)) => cause,
        Ok((other, _)) => format!("it answered {other:?}"),
        Err(error) => error.to_string(),
    };
    drop(socket);
    child.wait()?;
    Err(io::Error::other(format!("cannot start a worker process: {cause}")))
}
