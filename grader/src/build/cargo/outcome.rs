//! What a call of Cargo built, and why not the rest.

use crate::build::context::Context;
use crate::build::listing::{prerequisites, read_listing};
use crate::build::{diagnosis, failure::BuildFailure, warnings};
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// What rustc says of a compiled library that has been damaged.
const SIGNS_OF_DAMAGE: [&str; 4] = ["E0786", "E0463", "E0460", "linking with"];

pub struct Target {
    pub package: String,
    pub name: String,
    pub source: PathBuf,
}

pub struct Outcome {
    pub executable: PathBuf,
    /// All that it was built from, but for published crates, which `Cargo.lock` stands for.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// What one call built.
#[derive(Default)]
pub struct Build {
    pub executables: HashMap<PathBuf, PathBuf>,
    /// Errors by the root file of their target.
    pub errors: Vec<(PathBuf, bool, String)>,
    pub warnings: HashMap<PathBuf, String>,
    pub manifests: Vec<PathBuf>,
    /// The local packages that can read anything: by a build script, a macro, or settings that name more files.
    pub with_own_code: Vec<String>,
    pub failure: Option<BuildFailure>,
    /// Keep the target folder as it is until the executables have been copied.
    pub _held: (Option<File>, Option<TempDir>),
}

impl Build {
    pub fn holding(self, lock: Option<File>, draft: Option<TempDir>) -> Self {
        Self { _held: (lock, draft), ..self }
    }

    pub fn suggests_damage(&self) -> bool {
        let is_sign =
            |(.., said): &(PathBuf, bool, String)| SIGNS_OF_DAMAGE.iter().any(|sign| said.contains(sign));
        matches!(self.failure, Some(BuildFailure::Compile(_)))
            && (self.errors.is_empty() || self.errors.iter().any(is_sign))
    }

    pub fn tells_of_kill(&self) -> bool {
        self.failure.as_ref().is_some_and(diagnosis::tells_of_kill)
            || self.errors.iter().any(|(.., said)| diagnosis::names_killed_part(said))
    }

    pub fn outcome_of(&self, context: &Context, target: &Target) -> Result<Outcome, BuildFailure> {
        if let Some(executable) = self.executables.get(&target.source) {
            let listing = read_listing(&executable.with_extension("d"))
                .ok_or(BuildFailure::Judge("Cargo did not list the sources that it read".into()))?;
            let files = prerequisites(&listing, Path::new("")).into_iter().chain(self.manifests.clone());
            return Ok(Outcome {
                executable: executable.clone(),
                warnings: warnings::in_output(
                    context,
                    self.warnings.get(&target.source).map_or("", String::as_str),
                ),
                files: files.filter(|file| !file.starts_with(context.cache.folder())).collect(),
            });
        }
        let own = self.errors.iter().filter(|(source, is_binary, _)| *source == target.source || !is_binary);
        let said: String = own.map(|(.., said)| said.as_str()).collect();
        Err(match self.failure.clone() {
            Some(failure) if said.is_empty() || matches!(failure, BuildFailure::Judge(_)) => failure,
            _ => BuildFailure::Compile(diagnosis::message(context, &said)),
        })
    }
}
