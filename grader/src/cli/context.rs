//! What every command starts from, and the codes that it can end with.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::console::Console;
use crate::model::RealPath;
use crate::process::{Cancel, Host};

pub const SUCCESS: u8 = 0;
pub const FOUND_FAULT: u8 = 1;
pub const IMPOSSIBLE: u8 = 2;

/// What every command is given.
pub struct Context {
    pub host: Host,
    pub console: Console,
    /// The real path of the working folder, after `-C`.
    pub folder: PathBuf,
    /// `-C` as it was given, for the commands that a report suggests.
    pub moved_to: Option<PathBuf>,
}

impl Context {
    /// From here on, Ctrl-C and SIGTERM set the flag and no longer end the process.
    pub fn catch_signals(&self) -> Result<Cancel> {
        Cancel::on_signals().context("cannot catch Ctrl-C")
    }
}

pub fn enter(folder: Option<&PathBuf>) -> Result<PathBuf> {
    if let Some(folder) = folder {
        std::env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
    }
    std::env::current_dir().and_then(|folder| folder.real_path()).context("cannot find the working folder")
}
