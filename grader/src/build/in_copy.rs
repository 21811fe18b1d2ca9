//! Building by a problem's own commands, such as `make`, in a copy of the solution's folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::built::Built;
use super::command::Values;
use super::context::Context;
use super::failure::{BuildFailure, unreadable};
use super::inputs::{Finding, Product};
use super::job::Job;
use super::toolchain::{is_in_folder, require_shell_for};
use super::user_tool::BUILD_BOUNDS;
use super::{attempt, diagnosis, overlay};
use crate::model::{RealPath, text};
use crate::process::{Access, Call, Failure, Os, Platform, Program, Stdin, Transcript, Worker};

/// How the files start that a compiler writes: ELF, Mach-O, PE, Java's classes and static libraries.
const COMPILED: [&[u8]; 5] =
    [b"\x7fELF", b"MZ\x90\x00", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>"];
/// Before any source was written, and after the times that `make` takes for invalid.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// The commands start the language's usual tools themselves, so those have to be readable.
pub fn add_usual_tools(context: &Context, job: &mut Job) {
    let usual = context.suite.project.languages.named(&job.language.name);
    for tool in usual.and_then(|usual| context.toolchains.of(usual).ok()).unwrap_or_default() {
        job.key.add(&tool.identity);
        job.tools.push(tool);
    }
}

pub fn build(context: &Context, job: &Job, worker: &mut Worker) -> Result<Product, BuildFailure> {
    let Job { language, .. } = job;
    let draft = context.cache.draft(&job.key)?;
    let (folder, mut values) = (draft.folder(), values(job));
    let [builder, runner] = [&language.build.0, &language.run.0].map(|words| own_program(words, &values));
    let started: Vec<_> = language.run.0.iter().map(|word| folder.join(values.expand(word))).collect();
    let may_be_stale = copy(job, &folder, &started)?;
    for script in builder.iter().chain(&runner) {
        require_shell_for(&folder.join(script), &script.display().to_string())?;
    }
    if let Some(missing) = builder.filter(|builder| !folder.join(builder).is_file()) {
        return Err(BuildFailure::Compile(format!("there is no {} to build with", missing.display())));
    }
    let mut said = String::new();
    if !language.build.0.is_empty() {
        (context.on_compile)(&job.source.label);
        let scratch = worker.fresh_scratch()?.to_owned();
        // A cache that all builds share could be spoilt by any of them.
        (values.cache, values.memory) = (worker.place("cache"), BUILD_BOUNDS.memory);
        let mut argv = values.expand_all(&language.build.0);
        if let Some(tool) = tool_of(context, &language.build.0) {
            argv[0] = tool.into();
        }
        let mut env = attempt::environment(context, job, &values);
        if may_be_stale {
            // However old a file is, a rule that lists no sources takes it for up to date.
            match env.iter_mut().find(|(name, _)| name == "MAKEFLAGS") {
                Some((_, flags)) => flags.push(" -B"),
                None => env.push(("MAKEFLAGS".into(), "-B".into())),
            }
        }
        let program = Program { argv, env, access: attempt::access(context, job) };
        let mut call =
            Call { folder: Some(folder.clone().into()), ..Call::new(&Arc::new(program), BUILD_BOUNDS) };
        call.extra.allow_writing(&folder);
        let mut printed = Transcript::default();
        let finished = match worker.run(&call, Stdin::Bytes(&[]), &mut printed) {
            Err(Failure::CannotStart(path, cause)) if path.is_relative() => {
                return Err(BuildFailure::Compile(format!("{} cannot be started: {cause}", path.display())));
            }
            finished => finished?,
        };
        said = Os::text_from_tool(&[printed.head(), finished.stderr.head()].concat());
        said = diagnosis::without_folder(&said, &folder).replace(&*folder.to_string_lossy(), ".");
        if !finished.usage.succeeded() {
            return Err(diagnosis::failure(context, &finished, &said, &BUILD_BOUNDS, &scratch));
        }
    }
    if let Some(runner) = runner {
        let (path, name) = (folder.join(&runner), runner.display());
        let path = if path.exists() { path } else { path.with_added_extension(Os::PROGRAM_EXTENSION) };
        let cause = match path.real_path().ok().filter(|real| real.is_file() && real.starts_with(&folder)) {
            None if language.build.0.is_empty() => Some(format!("there is no {name} to run")),
            None => Some(format!("the build did not make {name}\n{}", diagnosis::message(context, &said))),
            Some(real) => {
                Os::make_runnable(&real).err().map(|error| format!("{name} cannot be run: {error}"))
            }
        };
        cause.map_or(Ok(()), |cause| Err(BuildFailure::Compile(cause)))?;
    }
    Product::keep(
        context,
        job,
        draft,
        Finding { warnings: super::warnings::in_output(context, &said), ..Finding::anything() },
    )
}

pub fn assemble(context: &Context, job: Job, product: &Product) -> Built {
    let (scopes, words) = (context.scopes(), &job.language.run.0);
    let mut own = Access::default();
    own.allow_reading(&product.entry.folder);
    scopes.allow_own(job.source, &mut own);
    scopes.allow_tools(&job.tools, Some(job.language), &mut own);
    scopes.allow_libraries(&["LD_LIBRARY_PATH"], &mut own);
    let executable = tool_of(context, words);
    Built {
        values: values(&job),
        digest: job.key.with(&product.entry.digest).with_value(job.language, context.root()).hex(),
        files: job.files,
        choice: None,
        language: Some(job.language.clone()),
        words: words[usize::from(executable.is_some())..].to_vec(),
        executable,
        tools: job.tools,
        common: scopes.common(&job.source.read_scope, context.cache.has_memory()),
        own,
        is_sanitized: false,
        is_local: job.source.is_local,
        warnings: product.warnings().to_vec(),
        folder: Some(product.entry.folder.clone()),
    }
}

/// Every path counts from the copy, in which both commands start.
fn values(job: &Job) -> Values {
    let Job { source, language, .. } = job;
    let added = source.overlay.as_ref().and_then(|overlay| overlay.entry.clone());
    let entry = added.unwrap_or_else(|| overlay::name_in_copy(source, &source.entry));
    let others = overlay::origins(source).into_keys();
    let others = others.filter(|name| language.compiles_all && language.claims(name) && *name != entry);
    // With `./`, no name is taken for an option.
    let sources = [entry.clone()].into_iter().chain(others).map(|name| Path::new(".").join(name));
    Values { sources: sources.collect(), dir: ".".into(), ..Values::default() }
}

fn tool_of(context: &Context, words: &[String]) -> Option<PathBuf> {
    let name = words.first().filter(|name| !is_in_folder(name))?;
    context.toolchains.find(name).ok().map(|tool| tool.path.clone())
}

/// The file of the copy that a command starts.
fn own_program(words: &[String], values: &Values) -> Option<PathBuf> {
    words.first().filter(|name| is_in_folder(name)).map(|name| values.expand(name).into())
}

/// What the author's own compiler left may be of any earlier version, and `make` would take it for up to date.
/// A script or a jar that `run` names may be such a file or a source, so it stays; says whether there is one.
fn copy(job: &Job, folder: &Path, started: &[PathBuf]) -> Result<bool, BuildFailure> {
    let (own, is_built) = (job.source.own_files(), !job.language.build.0.is_empty());
    let origins = overlay::origins(job.source);
    let size: u64 = origins.values().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
    if size > BUILD_BOUNDS.disk {
        return Err(BuildFailure::Compile(format!(
            "the folder exceeds the limit of {}",
            text::size(BUILD_BOUNDS.disk)
        )));
    }
    let (now, mut may_be_stale) = (SystemTime::now(), false);
    for (name, origin) in origins {
        let mut copy = || {
            let (mut original, mut start) = (File::open(&origin)?, Vec::new());
            (&mut original).take(8).read_to_end(&mut start)?;
            let is_compiled = COMPILED.iter().any(|magic| start.starts_with(magic));
            if is_compiled && is_built && own.contains(&origin) {
                return Ok(());
            }
            let path = folder.join(&name);
            fs::create_dir_all(path.with_file_name(""))?;
            let mut file = File::create(&path)?;
            io::copy(&mut start.chain(original), &mut file)?;
            let is_made = started.contains(&path);
            may_be_stale |= is_made && own.contains(&origin);
            file.set_modified(if is_made { SystemTime::UNIX_EPOCH + LONG_AGO } else { now })?;
            // Archives and Windows lose the mode.
            if is_compiled || start.starts_with(b"#!") { Os::make_executable(&path) } else { Ok(()) }
        };
        copy().map_err(|error| unreadable(&origin, error))?;
    }
    Ok(may_be_stale)
}
