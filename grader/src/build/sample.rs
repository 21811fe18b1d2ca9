//! A language's sample, which tells a broken toolchain from a broken source.

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Serialize;

use super::attempt::{Attempt, Outcome};
use super::cargo;
use super::context::Context;
use super::diagnosis::{names_line, without_folder};
use super::failure::BuildFailure;
use super::job::Job;
use crate::cache::Digest;
use crate::config::Language;
use crate::model::RealPath;
use crate::process::{Failure, Worker};
use crate::suite::{ReadScope, Source};

/// What the toolchain said, if it refused the sample.
type Refusal = Result<Option<String>, BuildFailure>;

/// What this run has tried. Nothing is remembered, as a toolchain can break while its compiler stays the same.
#[derive(Default)]
pub struct Samples(Mutex<HashMap<String, Arc<OnceLock<Refusal>>>>);

/// One way to build a sample.
#[derive(Serialize)]
struct Trial<'a> {
    language: &'a Arc<Language>,
    sanitize: bool,
    uses_cargo: bool,
    is_students: bool,
}

impl Samples {
    /// Fails if a source was refused by a toolchain that refuses its sample too.
    pub fn check(&self, context: &Context, job: &Job, worker: &mut Worker) -> Result<(), BuildFailure> {
        let language = job.language;
        let uses_cargo = context.cargo_manifest(job.source).is_some();
        let is_students = job.source.is_students();
        let mut refusal = |language, sanitize| {
            let trial = Trial { language, sanitize, uses_cargo, is_students };
            let key = Digest::new("sample").with_value(&trial, context.root()).hex();
            let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
            slot.get_or_init(|| trial.run(context, worker)).clone()
        };
        let plain = language.plain();
        // A project's own flags and commands may be meant to refuse an ordinary program.
        if !language.has_custom_build
            && let Some(said) = refusal(plain, false)?
        {
            let tool = job.tools.first().filter(|_| !uses_cargo);
            let name =
                tool.map_or("Cargo".into(), |tool| format!("the toolchain of {}", tool.path.display()));
            return Err(BuildFailure::Judge(format!(
                "{name} cannot build even a small sample program; repair it or install it again:\n{said}"
            )));
        }
        if !job.sanitize || refusal(language, true)?.is_none() {
            return Ok(());
        }
        for language in [plain, language] {
            // A refusal that names a line is about the sample, as with `-Wstack-usage -Werror`.
            if let Some(said) = refusal(language, true)?.filter(|said| !names_line(said))
                && refusal(language, false)?.is_none()
            {
                return Err(BuildFailure::Judge(format!(
                    "this compiler has no sanitizers, or none that go with its flags; grade without --sanitize:\n{said}"
                )));
            }
        }
        Ok(())
    }
}

impl Trial<'_> {
    fn run(&self, context: &Context, worker: &mut Worker) -> Refusal {
        let Some(sample) = &self.language.sample else { return Ok(None) };
        // The cache may lie in the project, whose settings for Cargo or Node would then apply.
        let temporary = tempfile::tempdir().map_err(Failure::from)?;
        let folder = temporary.path().real_path().map_err(Failure::from)?;
        let mut source = Source::of_sample(&folder.join(&sample.name), self.language);
        fs::write(&source.path, &sample.text).map_err(Failure::at("write", &source.path))?;
        // For a student, Cargo fetches nothing and keeps nothing.
        if self.is_students || self.uses_cargo {
            source.read_scope = ReadScope::Own(folder.clone());
        }
        let job = Job::new(context, &source, self.language)?;
        match self.build(context, &job, worker) {
            Err(BuildFailure::Compile(said)) => Ok(Some(without_folder(&said, &folder))),
            built => built.map(|()| None),
        }
    }

    fn build(&self, context: &Context, job: &Job, worker: &mut Worker) -> Result<(), BuildFailure> {
        if self.uses_cargo {
            return cargo::try_out(context, job, worker);
        }
        match Attempt::plain(self.language, self.sanitize).run_with_known_flags(context, job, worker)? {
            Outcome::Built(..) => Ok(()),
            Outcome::Rejected(said) => Err(BuildFailure::Compile(said)),
        }
    }
}
