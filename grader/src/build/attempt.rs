//! Running a compiler once, confined.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use super::command::Values;
use super::context::Context;
use super::failure::BuildFailure;
use super::job::Job;
use super::read_scope::{HEADER_VARIABLES, LIBRARY_VARIABLES, folders_in};
use super::user_tool::BUILD_BOUNDS;
use super::{diagnosis, listing, stage, stand_in, warnings};
use crate::cache::{Digest, Draft};
use crate::config::Language;
use crate::process::{Access, Call, Failure, Os, Platform, Program, Stdin, Transcript, Worker};

/// One way to build a source.
#[derive(Clone, Default)]
pub struct Attempt {
    pub words: Vec<String>,
    /// Further arguments, with no placeholders.
    pub flags: Vec<OsString>,
    /// A folder of the cache that it may read.
    pub reads: Option<PathBuf>,
    /// A folder of the cache in which it looks for C++ headers.
    pub headers: Option<PathBuf>,
    /// The folder of the module that it is built in.
    pub module: Option<PathBuf>,
    /// Whether a source that is usually copied is built where it lies.
    pub is_in_place: bool,
    /// Whether the compiler may take further classes from beside the source.
    pub with_neighbours: bool,
    /// Whether sources in a second language are compiled as that.
    pub sets_guests_apart: bool,
}

pub enum Outcome {
    /// What the compiler wrote, the files that it listed, and its warnings.
    Built(Draft, Option<Vec<PathBuf>>, Vec<String>),
    /// What it said. Another attempt may do better.
    Rejected(String),
}

impl Attempt {
    /// The language's command, with no shortcut.
    pub fn plain(language: &Language, sanitize: bool) -> Self {
        let mut words = language.build_on(Os::DIFFERENCES);
        if sanitize {
            words.extend(language.sanitize.0.iter().cloned());
        }
        Self { words, ..Self::default() }
    }

    /// Each flag that the compiler does not know is replaced by what older ones take for it.
    pub fn run_with_known_flags(
        &mut self,
        context: &Context,
        job: &Job,
        worker: &mut Worker,
    ) -> Result<Outcome, BuildFailure> {
        let mut outcome = self.run(context, job, worker)?;
        while let Outcome::Rejected(said) = &outcome
            && let Some((unknown, older)) = self.unknown_flag(job.language, said)
        {
            self.words.iter_mut().filter(|word| *word == unknown).for_each(|word| word.clone_from(older));
            outcome = self.run(context, job, worker)?;
        }
        Ok(outcome)
    }

    /// Twice, if the first refusal may be the machine's, as when a compiler could not start its linker.
    pub fn run(&self, context: &Context, job: &Job, worker: &mut Worker) -> Result<Outcome, BuildFailure> {
        match self.run_once(context, job, worker)? {
            Outcome::Rejected(said)
                if diagnosis::may_be_transient(job.language, &said)
                    && self.unknown_flag(job.language, &said).is_none() =>
            {
                tracing::debug!(
                    source = job.source.label,
                    said,
                    "building again, as the cause may have passed"
                );
                self.run_once(context, job, worker)
            }
            outcome => Ok(outcome),
        }
    }

    /// A flag that the compiler itself refused, before it read any source, and what older ones take for it.
    fn unknown_flag<'a>(&self, language: &'a Language, said: &str) -> Option<(&'a String, &'a String)> {
        let line = said
            .lines()
            .next()
            .filter(|line| line.split(": ").next().is_some_and(|who| !who.contains(':')))?;
        language.older_flags.iter().find(|(flag, _)| self.words.contains(flag) && line.contains(*flag))
    }

    fn run_once(&self, context: &Context, job: &Job, worker: &mut Worker) -> Result<Outcome, BuildFailure> {
        let root = context.root();
        let mut access = access(context, job);
        let mut cache = PathBuf::new();
        if job.language.env.values().chain(&self.words).any(|word| word.contains("{cache}")) {
            cache = context.cache.lasting_folder(&Digest::new("language").with(&job.language.name))?;
            access.allow_writing(&cache);
        }
        access.read.extend(self.reads.iter().chain(&self.headers).cloned().map(Into::into));
        context.scopes().files_named_in(&self.words).iter().for_each(|file| access.allow_reading(file));

        let (draft, finished, printed) = worker.twice(|worker| {
            let draft = context.cache.draft(&job.key).map_err(|error| Failure::Other(error.to_string()))?;
            let scratch = worker.fresh_scratch()?.to_owned();
            let mut staged = match self.module.is_some() || self.is_in_place {
                true => stage::in_place(job, self.module.is_some()),
                false => stage::sources(job, root, &worker.place("src"), &draft.folder())?,
            };
            if self.sets_guests_apart {
                staged.set_guests_apart(job);
            }
            let values = Values {
                sources: staged.files,
                dir: draft.folder(),
                root: root.into(),
                memory: BUILD_BOUNDS.memory,
                cache: cache.clone(),
                ..Values::default()
            };
            let mut program = self.program(context, job, &values, access.clone());
            program.argv.extend(staged.flags);
            if self.with_neighbours {
                program.argv.extend(stage::neighbours(job, &access, &worker.place("src").join("beside"))?);
            }
            listing::ask_for(&mut program, job.language, &scratch);
            let folder = self.module.as_deref().unwrap_or(root);
            let mut call =
                Call { folder: Some(folder.into()), ..Call::new(&Arc::new(program), BUILD_BOUNDS) };
            call.extra.allow_writing(draft.folder());
            let mut printed = Transcript::default();
            Ok((draft, worker.run(&call, Stdin::Bytes(&[]), &mut printed)?, printed))
        })?;
        let scratch = worker.scratch();
        let said = Os::text_from_tool(&[printed.head(), finished.stderr.head()].concat());
        let staged = scratch.join("src");
        let said =
            diagnosis::without_folder(&diagnosis::without_folder(&said, &staged.join("beside")), &staged);
        if finished.usage.succeeded() {
            let is_lasting =
                |file: &PathBuf| !file.starts_with(scratch) && !file.starts_with(context.cache.folder());
            let listed =
                listing::listed(scratch, root).map(|files| files.into_iter().filter(is_lasting).collect());
            return Ok(Outcome::Built(draft, listed, warnings::in_output(context, &said)));
        }
        match diagnosis::failure(context, &finished, &said, &BUILD_BOUNDS, scratch) {
            BuildFailure::Compile(said) if finished.usage.stop.is_none() => Ok(Outcome::Rejected(said)),
            failure => Err(failure),
        }
    }

    fn program(&self, context: &Context, job: &Job, values: &Values, access: Access) -> Program {
        let mut argv = values.expand_all(&self.words);
        if let Ok(tool) = context.toolchains.find(&self.words[0]) {
            argv[0] = tool.path.clone().into();
        }
        argv.extend(self.flags.iter().cloned());
        let mut env = environment(context, job, values);
        if let (Some(_), Some(module)) = (&self.module, &job.language.module) {
            env.retain(|(name, _)| !module.env.keys().any(|set| name == set.as_str()));
            env.extend(module.env.iter().map(|(name, value)| (name.into(), value.into())));
        }
        if let Some(headers) = &self.headers {
            let folders = folders_in(&[stand_in::SEARCH_VARIABLE]).into_iter().chain([headers.clone()]);
            env.retain(|(name, _)| name != stand_in::SEARCH_VARIABLE);
            env.extend(std::env::join_paths(folders).map(|list| (stand_in::SEARCH_VARIABLE.into(), list)));
        }
        Program { argv, env, access }
    }
}

pub fn access(context: &Context, job: &Job) -> Access {
    let scopes = context.scopes();
    let mut access = Access::clone(&scopes.common(&job.source.read_scope, context.cache.has_memory()));
    scopes.allow_own(job.source, &mut access);
    scopes.allow_tools(&job.tools, Some(job.language), &mut access);
    scopes.allow_libraries(&[&HEADER_VARIABLES[..], &LIBRARY_VARIABLES].concat(), &mut access);
    access
}

pub fn environment(context: &Context, job: &Job, values: &Values) -> Vec<(OsString, OsString)> {
    let mut env = values.environment(Some(job.language), &job.tools);
    let inherited = HEADER_VARIABLES.into_iter().chain(LIBRARY_VARIABLES);
    let mut more: Vec<(OsString, OsString)> =
        inherited.filter_map(|name| Some((name.into(), std::env::var_os(name)?))).collect();
    if context.cache.has_memory() {
        more.extend(job.language.build_env.iter().map(|(name, value)| (name.into(), value.into())));
    }
    more.retain(|(name, _)| !env.iter().any(|(set, _)| set == name));
    env.extend(more);
    env
}
