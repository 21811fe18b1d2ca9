//! Deciding whether and how a source is built.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::built::Built;
use super::cargo::{self, Packages};
use super::context::Context;
use super::failure::BuildFailure;
use super::input_log::InputLog;
use super::inputs::Product;
use super::job::Job;
use super::precompile::Precompiled;
use super::sample::Samples;
use super::survey::Surveys;
use super::user_tool::{BUILD_BOUNDS, run_as_user};
use super::{assemble, compile, diagnosis, in_copy, overlay};
use crate::cache::{Cache, Digest};
use crate::config::Language;
use crate::model::{Code, Diagnostic};
use crate::process::{Launcher, Worker};
use crate::suite::{Problem, ReadScope, Source, Suite};

type Outcome = Result<Arc<Built>, BuildFailure>;

/// Builds each source of a run at most once, from any thread.
pub struct Builder<'a> {
    context: Context<'a>,
    packages: Packages,
    precompiled: Precompiled,
    samples: Samples,
    /// By a digest of the source's description.
    outcomes: Mutex<HashMap<String, Arc<OnceLock<Outcome>>>>,
    warnings: Mutex<Vec<Diagnostic>>,
    input_log: Option<&'a InputLog>,
}

impl<'a> Builder<'a> {
    pub fn new(suite: &'a Suite, cache: &'a Cache, launcher: &'a Launcher) -> Self {
        Self {
            context: Context::new(suite, cache, launcher),
            packages: Packages::default(),
            precompiled: Precompiled::default(),
            samples: Samples::default(),
            outcomes: Mutex::default(),
            warnings: Mutex::default(),
            input_log: None,
        }
    }

    pub fn expecting(mut self, sources: impl IntoIterator<Item = &'a Source>, jobs: usize) -> Self {
        (self.context.expected, self.context.jobs) = (sources.into_iter().collect(), jobs);
        self
    }

    /// Builds solutions, but not the judge's programs, with their language's run-time checks.
    pub fn sanitizing(mut self, sanitize: bool) -> Self {
        self.context.sanitize = sanitize;
        self
    }

    /// `on_compile` is told each source for which a compiler has to be started.
    pub fn reporting(mut self, on_compile: &'a (dyn Fn(&str) + Sync)) -> Self {
        self.context.on_compile = on_compile;
        self
    }

    pub fn logging(mut self, input_log: Option<&'a InputLog>) -> Self {
        self.input_log = input_log;
        self
    }

    /// The judge's own programs need a worker that can see the test data.
    pub fn build(&self, source: &Source, worker: &mut Worker) -> Outcome {
        let identity = Digest::new("source").with_value(source, self.context.root()).hex();
        let slot =
            self.outcomes.lock().unwrap_or_else(PoisonError::into_inner).entry(identity).or_default().clone();
        let build = || {
            self.input_log.inspect(|log| log.record(&source.entry, None));
            let built = self
                .build_anew(source, &source.entry, worker)
                .map_err(|failure| diagnosis::with_advice(failure, source))?;
            if let Some(choice) = &built.choice {
                let warning = Diagnostic::new(Code::SeveralEntryPoints, choice).of_solution(&source.label);
                self.warn(warning);
            }
            Ok(Arc::new(built))
        };
        slot.get_or_init(build).clone()
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    /// What the builds so far had to guess, in a fixed order.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone();
        warnings.sort_by(|a, b| a.message.cmp(&b.message));
        warnings
    }

    /// The files that a solution could read as it runs.
    pub fn read_by_solution(&self, source: &Source, built: &Built) -> Surveys {
        self.with_installed(self.context.surveyor.of_solution(source), built)
    }

    /// The same for a checker or an interactor.
    pub fn read_by_judge(&self, source: &Source, built: &Built, problem: &Problem) -> Surveys {
        self.with_installed(self.context.surveyor.of_judge(source, problem), built)
    }

    /// The same program, able to read of the project only its own files and those beside it that are not
    /// `unrelated`, with the surveys of that. None where nothing would hold it to that.
    pub fn narrowed(
        &self,
        source: &Source,
        built: &Built,
        is_among_neighbours: bool,
        unrelated: &HashSet<PathBuf>,
    ) -> Option<(Built, Surveys)> {
        let Context { launcher, surveyor, .. } = &self.context;
        if !launcher.confines_files() || source.is_students() {
            return None;
        }
        let (beside, surveys) = surveyor.of_neighbours(source, is_among_neighbours, unrelated)?;
        let mut narrow = built.clone();
        narrow.common = self.context.scopes().common(&ReadScope::Own(PathBuf::new()), false);
        narrow.own.read.extend(beside.read);
        narrow.own.list.extend(beside.list);
        Some((narrow, self.with_installed(surveys, built)))
    }

    /// Changes with the toolchains of these sources, and with the headers and modules in a folder.
    pub fn digest_around<'s>(&self, sources: impl Iterator<Item = &'s Source>, folder: &Path) -> String {
        let context = &self.context;
        let mut digest = Digest::new("around").with(context.machine());
        let tools = sources.filter_map(|source| context.toolchains.of(source.language.as_ref()?).ok());
        tools.flatten().for_each(|tool| _ = digest.add(&tool.identity));
        for file in context.surveyor.files_below(folder) {
            if context.surveyor.is_source(&file) && !context.surveyor.is_solution(&file) {
                let _ = digest.add_file(&file);
            }
        }
        digest.hex()
    }

    fn with_installed(&self, mut surveys: Surveys, built: &Built) -> Surveys {
        let interpreter = built.tools.iter().filter(|tool| built.executable.as_ref() == Some(&tool.path));
        let tools: Vec<_> = match &built.language {
            Some(language) if language.is_compiled() => interpreter.cloned().collect(),
            _ => built.tools.clone(),
        };
        surveys.watch(built.files.clone());
        let language = built.language.as_deref().or_else(|| self.context.language_run_by(tools.first()?));
        surveys.extend(self.context.surveyor.of_installed(&tools, language));
        surveys
    }

    /// The error says what is missing, and how to get it.
    pub fn tools_of(&self, language: &Language) -> Result<(), String> {
        self.context.toolchains.of(language).map(drop)
    }

    /// What a program says of its version, or else where it is.
    pub fn version_of(&self, name: &str) -> String {
        let Ok(tool) = self.context.toolchains.find(name) else { return String::new() };
        let version = ["--version", "-version", "version"].into_iter().find_map(|flag| {
            let argv = vec![tool.path.clone().into(), flag.into()];
            let (finished, printed) =
                run_as_user(self.context.launcher, argv, self.context.root(), BUILD_BOUNDS).ok()?;
            let said = String::from_utf8_lossy(&[&printed, finished.stderr.head()].concat()).into_owned();
            let line = said.lines().find(|line| {
                line.contains(|letter: char| letter.is_ascii_digit()) && !line.contains("warning")
            });
            line.filter(|_| finished.usage.succeeded())
                .map(|line| line.trim_start_matches("info: ").to_owned())
        });
        version.unwrap_or(tool.path.display().to_string())
    }

    /// `original` is the entry file before any overlay.
    fn build_anew(
        &self,
        source: &Source,
        original: &Path,
        worker: &mut Worker,
    ) -> Result<Built, BuildFailure> {
        let context = &self.context;
        if let Some(fault) = &source.fault {
            return Err(BuildFailure::Judge(fault.clone()));
        }
        let works_in_copy = source.language.as_ref().is_some_and(|language| language.works_in_copy);
        if source.overlay.is_some() && !works_in_copy {
            let copy = overlay::copy(context.cache, source)?;
            return self
                .build_anew(&copy, original, worker)
                .map_err(|failure| overlay::without_folder(failure, &copy));
        }
        let Some(language) = &source.language else {
            self.input_log.inspect(|log| log.record(original, Some(Vec::new())));
            return assemble::of_executable(context, source);
        };
        let mut job = Job::new(context, source, language)?;
        if works_in_copy {
            in_copy::add_usual_tools(context, &mut job);
        }
        let product = match Product::find(context, &job) {
            Ok(product) => {
                tracing::debug!(source = source.label, "reusing a build");
                product
            }
            Err(reason) => {
                tracing::debug!(source = source.label, reason, "building");
                let built = self
                    .compile(&job, worker)
                    .map_err(|failure| diagnosis::blame_for_kill(failure, context, &job));
                if let Err(BuildFailure::Compile(_)) = &built {
                    self.samples.check(context, &job, worker)?;
                }
                built?
            }
        };
        self.input_log.inspect(|log| log.record(original, product.inputs(context.root())));
        match works_in_copy {
            true => Ok(in_copy::assemble(context, job, &product)),
            false => assemble::of_product(context, job, &product),
        }
    }

    fn compile(&self, job: &Job, worker: &mut Worker) -> Result<Product, BuildFailure> {
        let context = &self.context;
        match cargo::build(context, &self.packages, job, worker)? {
            Some(product) => Ok(product),
            None if job.language.works_in_copy => match in_copy::build(context, job, worker) {
                Err(failure) if diagnosis::tells_of_kill(&failure) => in_copy::build(context, job, worker),
                built => built,
            },
            None => compile::build(context, &self.precompiled, job, worker),
        }
    }
}
