//! A language's sample, which tells a broken toolchain from a broken source.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::attempt::{Attempt, Outcome};
use super::context::Context;
use super::diagnosis::without_folder;
use super::failure::BuildFailure;
use super::job::Job;
use crate::cache::{Cache, Digest};
use crate::config::Language;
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
        let (BuildFailure::Compile(_), Some(text), false) =
            (&failure, &language.sample, language.has_custom_build)
        else {
            return failure;
        };
        let is_students = matches!(job.source.read_scope, ReadScope::Own(_));
        let key = Digest::new("sample").with_value(&(language, is_students), context.root()).hex();
        let trial = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let build = || {
            let mut sample = sample_source(context.cache, language, text)?;
            if is_students {
                sample.read_scope = ReadScope::Own(sample.entry.clone());
            }
            try_out(context, &Job::new(context, &sample, language)?, worker)
        };
        trial.get_or_init(build).clone().err().unwrap_or(failure)
    }
}

pub fn sample_source(cache: &Cache, language: &Arc<Language>, text: &str) -> Result<Source, BuildFailure> {
    let name = Path::new("sample").with_extension(language.extensions.first().map_or("", String::as_str));
    let file = cache.folder_with(&[(name.clone(), text.into())])?.join(name);
    Ok(Source::of_sample(&file, language))
}

fn try_out(context: &Context, job: &Job, worker: &mut Worker) -> Result<(), BuildFailure> {
    let mut attempt = Attempt { words: job.language.build_on(Os::DIFFERENCES), ..Attempt::default() };
    let folder = job.source.entry.with_file_name("");
    match attempt.run_with_known_flags(context, job, worker) {
        Ok(Outcome::Built(..)) => Ok(()),
        Ok(Outcome::Rejected(said)) | Err(BuildFailure::Compile(said)) => Err(BuildFailure::Judge(format!(
            "the toolchain for {} cannot build even a small sample program; repair it or install it again:\n{}",
            job.language.name,
            without_folder(&said, folder.strip_prefix(context.root()).unwrap_or(&folder)),
        ))),
        Err(other) => Err(other),
    }
}
