//! The limits of a build, and running a tool as the user would.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::model::MIB;
use crate::process::{Bounds, Call, Failure, Finished, Launcher, Program, Stdin, Worker};

pub const BUILD_BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(60),
    overrun: Duration::ZERO,
    wall: Duration::from_secs(60),
    memory: 2048 * MIB,
    stack: 64 * MIB,
    output: 16 * MIB,
    disk: 1024 * MIB,
    processes: 256,
};

/// Runs one of the user's own tools, unconfined and with their environment. Returns what it printed.
pub fn run_as_user(
    launcher: &Launcher,
    argv: Vec<OsString>,
    folder: &Path,
    bounds: Bounds,
) -> Result<(Finished, Vec<u8>), Failure> {
    let program = Arc::new(Program { argv, env: std::env::vars_os().collect(), ..Program::default() });
    let call = Call { folder: Some(folder.into()), ..Call::new(&program, bounds) };
    let mut printed = Vec::new();
    let finished = Worker::unconfined(launcher).run(&call, Stdin::Bytes(&[]), &mut printed)?;
    Ok((finished, printed))
}
