//! A language's sample, which tells a broken toolchain from a broken source.

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tempfile::TempDir;

use super::attempt::{Attempt, Outcome};
use super::cargo;
use super::context::Context;
use super::diagnosis::without_folder;
use super::failure::BuildFailure;
use super::job::Job;
use crate::cache::{Cache, Digest};
use crate::config::{Language, Sample};
use crate::process::{Os, Platform, Worker};
use crate::suite::{ReadScope, Source};

type Trial = Arc<OnceLock<Result<(), BuildFailure>>>;

/// The toolchains that this run has tried. None is remembered, as one can break while its compiler stays the same.
#[derive(Default)]
pub struct Samples(Mutex<HashMap<String, Trial>>);

impl Samples {
    /// A refusal is the source's fault only if the same toolchain builds its sample.
    pub fn blame(
        &self,
        failure: BuildFailure,
        context: &Context,
        job: &Job,
        worker: &mut Worker,
    ) -> BuildFailure {
        // A project's own flags and commands may be meant to refuse an ordinary program.
        let language = job.language.without_flags.as_ref().unwrap_or(job.language);
        let (BuildFailure::Compile(_), Some(sample), false) =
            (&failure, &language.sample, language.has_custom_build)
        else {
            return failure;
        };
        let uses_cargo = context.cargo_manifest(job.source).is_some();
        // Cargo then keeps nothing and fetches nothing.
        let is_apart = uses_cargo || matches!(job.source.read_scope, ReadScope::Own(_));
        let key = Digest::new("sample").with_value(&(language, uses_cargo, is_apart), context.root()).hex();
        let trial = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let try_out = || {
            let (folder, mut source) = write_sample(context.cache, language, sample)?;
            if is_apart {
                source.read_scope = ReadScope::Own(folder.path().into());
            }
            let job = Job::new(context, &source, language)?;
            let built =
                if uses_cargo { cargo::try_out(context, &job, worker) } else { build(context, &job, worker) };
            let Err(BuildFailure::Compile(said)) = built else { return built };
            let tool = job.tools.first().filter(|_| !uses_cargo);
            Err(BuildFailure::Judge(format!(
                "{} cannot build even a small sample program; repair it or install it again:\n{}",
                tool.map_or("Cargo".into(), |tool| format!("the toolchain of {}", tool.path.display())),
                without_folder(&said, folder.path().strip_prefix(context.root()).unwrap_or(folder.path())),
            )))
        };
        trial.get_or_init(try_out).clone().err().unwrap_or(failure)
    }
}

/// The source lasts as long as its folder.
pub fn write_sample(
    cache: &Cache,
    language: &Arc<Language>,
    sample: &Sample,
) -> Result<(TempDir, Source), BuildFailure> {
    let folder = cache.temporary_folder()?;
    let file = folder.path().join(&sample.name);
    fs::write(&file, &sample.text).map_err(|error| cache.error(error))?;
    Ok((folder, Source::of_sample(&file, language)))
}

fn build(context: &Context, job: &Job, worker: &mut Worker) -> Result<(), BuildFailure> {
    let mut attempt = Attempt { words: job.language.build_on(Os::DIFFERENCES), ..Attempt::default() };
    match attempt.run_with_known_flags(context, job, worker)? {
        Outcome::Built(..) => Ok(()),
        Outcome::Rejected(said) => Err(BuildFailure::Compile(said)),
    }
}
