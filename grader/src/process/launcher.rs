//! Starting workers, with the strongest confinement that the system really gives.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::cores::Cores;
use super::message::{Reply, Setup};
use super::platform::Channel;
use super::{Cancel, Confinement, Os, Platform, Secrets, remove_tree, worker};
use crate::model::{RealPath, Sandbox};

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
    pub channel: Channel,
    pub confinement: Confinement,
}

impl Launcher {
    /// How the name of its temporary folder starts.
    pub const FOLDER_PREFIX: &str = "grader-";

    pub fn new(_: Host, confine: bool, secrets: Secrets, cancel: Cancel) -> io::Result<Self> {
        let without = std::env::var(WITHOUT_VARIABLE).unwrap_or_default();
        let without: Vec<&str> = without.split(',').map(str::trim).collect();
        let newer_landlock = without.iter().find_map(|word| word.strip_prefix("landlock>")?.parse().ok());
        let mut setup = Setup {
            home: OsString::new(),
            confine,
            namespaces: confine && !without.contains(&"namespaces"),
            landlock: if without.contains(&"landlock") { 0 } else { newer_landlock.unwrap_or(u32::MAX) },
            seccomp: !without.contains(&"seccomp"),
            portable: without.contains(&"linux"),
            secrets,
            cores: Os::cores(),
        };
        let temporary = std::env::temp_dir();
        let folder = temporary.real_path().and_then(|real| {
            tempfile::Builder::new()
                .prefix(Self::FOLDER_PREFIX)
                .disable_cleanup(true)
                .make_in(real, Os::create_new_private_folder)
        });
        let folder = folder.map_err(|error| {
            io::Error::other(format!("cannot make a folder in {}: {error}; set TMPDIR", temporary.display()))
        })?;
        setup.secrets.private.push(folder.path().into());
        Ok(Self {
            setup,
            folder: folder.path().to_owned(),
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
        if self.setup.portable { None } else { self.setup.cores.share(job, jobs) }
    }

    pub fn confines(&self) -> bool {
        self.setup.confine
    }

    /// Whether every program so far has been kept to the files that it was allowed.
    pub fn confines_files(&self) -> bool {
        self.confines() && self.sandbox().files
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
        if !hide {
            setup.secrets = Secrets::default();
        }
        setup.namespaces &= confine && !self.namespaces_refused.load(Ordering::Relaxed);
        // Entering namespaces cannot be undone, so a worker that fails half way gives up.
        let process = spawn(&setup).or_else(|error| match setup.namespaces {
            true => spawn(&Setup { namespaces: false, ..setup.clone() }),
            false => Err(error),
        })?;
        tracing::debug!(home = %home.display(), confinement = ?process.confinement, "started a worker");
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
    let (mut child, channel) = Os::start_worker(WORKER_ARGUMENT)?;
    let cause = match Os::send(&channel, setup, &[]).and_then(|()| Os::receive(&channel)) {
        Ok((Reply::Ready(confinement), _)) => return Ok(Process { child, channel, confinement }),
        Ok((Reply::Failed(cause), _)) => cause,
        Ok((other, _)) => format!("it answered {other:?}"),
        Err(error) => error.to_string(),
    };
    drop(channel);
    child.wait()?;
    Err(io::Error::other(format!("cannot start a worker process: {cause}")))
}
