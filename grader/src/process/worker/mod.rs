//! The worker process: it takes orders on its standard input, which is a socket.

#[cfg(target_os = "linux")]
mod linux;
mod portable;
mod resources;
mod supervise;

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::supervise::Running;
use super::scratch::SCRATCH;
use super::wire::{self, Order, Reply, Setup, Start};
use super::{Confinement, Program, remove_tree};

/// A way to start programs on this system.
trait Platform {
    fn confinement(&self) -> Confinement;
    fn start(&mut self, launch: Launch) -> io::Result<Box<dyn Running>>;
}

struct Launch<'a> {
    program: &'a Program,
    order: &'a Start,
    scratch: &'a Path,
    streams: [OwnedFd; 3],
}

impl Launch<'_> {
    fn argv(&self) -> impl Iterator<Item = &OsString> {
        self.program.argv.iter().chain(&self.order.args)
    }

    fn env(&self) -> impl Iterator<Item = (OsString, OsString)> {
        let is_unset = |name: &&str| !self.program.env.iter().any(|(set, _)| set == name);
        let folders =
            ["HOME", "TMPDIR"].into_iter().filter(is_unset).map(|name| (name.into(), self.scratch.into()));
        folders.chain(self.program.env.iter().cloned())
    }

    fn folder(&self) -> &Path {
        self.order.folder.as_ref().map_or(self.scratch, Path::new)
    }
}

pub fn serve() -> ! {
    resources::detach();
    let served = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from).and_then(|socket| {
        let (setup, _) = wire::receive::<Setup>(&socket)?;
        let platform = platform(&setup)
            .inspect_err(|error| drop(wire::send(&socket, &Reply::Failed(error.to_string()), &[])))?;
        let home = PathBuf::from(setup.home);
        let _ = obey(&socket, platform, &home.join(SCRATCH));
        remove_tree(&home)?;
        // After the grader was killed, the last worker to leave takes the run's folder with it.
        home.parent().map_or(Ok(()), std::fs::remove_dir)
    });
    std::process::exit(served.is_err().into())
}

fn platform(setup: &Setup) -> io::Result<Box<dyn Platform>> {
    #[cfg(target_os = "linux")]
    if !setup.portable && linux::is_usable() {
        return Ok(Box::new(linux::Linux::enter(setup)?));
    }
    let _ = setup;
    Ok(Box::new(portable::Portable))
}

/// Returns when the grader has closed the socket, or has died.
fn obey(socket: &UnixStream, mut platform: Box<dyn Platform>, scratch: &Path) -> io::Result<()> {
    wire::send(socket, &Reply::Ready(platform.confinement()), &[])?;
    let mut program = Arc::new(Program::default());
    loop {
        let (order, streams) = match wire::receive(socket)? {
            (Order::Start(order), streams) => (order, streams),
            (Order::Move(core), _) => {
                core.occupy();
                continue;
            }
            // It was meant for a run that has ended since.
            _ => continue,
        };
        program = order.program.clone().unwrap_or(program);
        let streams =
            streams.try_into().map_err(|_| io::Error::other("an order came without its three streams"))?;
        let started_at = std::time::Instant::now();
        let reply = match platform.start(Launch { program: &program, order: &order, scratch, streams }) {
            Ok(running) => Reply::Ended(supervise::to_its_end(running, started_at, &order, socket, scratch)?),
            Err(error) => not_started(program.argv.first().cloned().unwrap_or_default(), &error),
        };
        wire::send(socket, &reply, &[])?;
    }
}

fn not_started(path: OsString, error: &io::Error) -> Reply {
    match error.raw_os_error() {
        Some(libc::ENOEXEC | libc::ENOENT | libc::EACCES | libc::ELOOP) => {
            Reply::CannotStart(path, error.to_string())
        }
        _ => Reply::Failed(format!("cannot start {}: {error}", path.display())),
    }
}

/// Ends what a dead worker left running. Each worker leads a session of its own.
pub fn kill_session(leader: u32) {
    #[cfg(target_os = "linux")]
    linux::kill_session(leader as i32);
    let _ = leader;
}
