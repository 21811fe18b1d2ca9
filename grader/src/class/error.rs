//! How a command on a class ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use crate::config::ConfigError;
use crate::model::RealPath;
use crate::process::{Durability, write_atomically};

/// Why nothing was done.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ClassError(pub String);

pub type Result<T> = std::result::Result<T, ClassError>;

/// What was done.
#[derive(Debug, Default)]
pub struct Outcome {
    pub summary: Vec<String>,
    pub warnings: Vec<String>,
    /// Each names a student or a file that needs the teacher.
    pub faults: Vec<String>,
}

impl From<ConfigError> for ClassError {
    fn from(error: ConfigError) -> Self {
        Self(error.to_string())
    }
}

impl ClassError {
    pub fn at<E: Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> Self {
        move |error| Self(format!("cannot {verb} {}: {error}", path.display()))
    }
}

pub fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(ClassError(cause.into()))
}

/// Replaces a file in one step.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let saved = std::path::absolute(path).and_then(|whole| {
        std::fs::create_dir_all(whole.with_file_name(""))?;
        write_atomically(&whole.real_path().unwrap_or(whole), Durability::Ordinary, write)
    });
    saved.map_err(ClassError::at("write", path))
}
