//! Running a compiler, confined, and publishing what it wrote.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use super::builder::{Builder, Job, LIBRARY_VARIABLES};
use super::command::{BINARY, BUILD_BOUNDS, Values};
use super::{BuildFailure, inputs, precompiled, stage};
use crate::cache::{Digest, Draft, Entry, Input};
use crate::model::text;
use crate::process::{
    Access, Bounds, Call, End, Failure, Finished, Program, Stdin, Stop, Transcript, Worker, is_disk_full,
};
use crate::suite::Source;

const MESSAGE_LINES: usize = 50;
const MESSAGE_LINE_CHARS: usize = 300;

pub fn build(builder: &Builder, job: &Job, worker: &mut Worker) -> Result<Entry, BuildFailure> {
    let language = job.language;
    if language.build.0.is_empty() {
        return Ok(builder.cache.publish(&job.key, builder.cache.draft()?, Some(Vec::new()))?);
    }
    let header = precompiled::header_for(builder, job, worker);
    (builder.on_compile)(&job.source.label);
    let is_static = !job.sanitize
        && !language.has_custom_build
        && !builder.cannot_link_statically.load(Ordering::Relaxed);
    let flags = match (job.sanitize, is_static) {
        (true, _) => &language.sanitize.0[..],
        (_, true) => &language.static_link.0[..],
        _ => &[],
    };
    let started_at = SystemTime::now();
    let compiled = match compile(builder, job, worker, &[&language.build.0, flags].concat(), header.as_ref())
    {
        Err(BuildFailure::Compile(said))
            if is_static && !flags.is_empty() && said.contains("cannot find -l") =>
        {
            builder.cannot_link_statically.store(true, Ordering::Relaxed);
            compile(builder, job, worker, &language.build.0, header.as_ref())
        }
        other => other,
    };
    let (draft, mut inputs) = compiled?;
    if language.run.0.iter().any(|word| word.contains("{binary}")) {
        make_executable(&draft.folder().join(BINARY), &language.name)?;
    }
    inputs.extend(header.into_iter().flat_map(|header| header.inputs));
    let is_settled = inputs::are_settled(&inputs, started_at)
        && builder.job(job.source, language)?.key.hex() == job.key.hex();
    Ok(builder.cache.publish(&job.key, draft, is_settled.then_some(inputs))?)
}

fn make_executable(binary: &Path, language: &str) -> Result<(), BuildFailure> {
    match binary.symlink_metadata() {
        Ok(file) if file.is_file() => fs::set_permissions(binary, Permissions::from_mode(0o755))
            .map_err(|error| Failure::from(error).into()),
        Ok(_) => Err(BuildFailure::Compile("the build left something other than a regular file".into())),
        Err(_) => Err(BuildFailure::Judge(format!(
            "the `build` command of {language} succeeded but did not write {{binary}}"
        ))),
    }
}

/// Runs one command in the project's root. Returns what it wrote, and what it read.
pub fn compile(
    builder: &Builder,
    job: &Job,
    worker: &mut Worker,
    words: &[String],
    header: Option<&Entry>,
) -> Result<(Draft, Vec<Input>), BuildFailure> {
    let root = &builder.suite.project.root;
    let mut access = access(builder, job);
    let uses_cache = job.language.env.values().chain(words).any(|word| word.contains("{cache}"));
    let cache = match uses_cache {
        true => builder.cache.workshop(&Digest::new("language").with(&job.language.name))?,
        false => Default::default(),
    };
    access.write.extend(uses_cache.then(|| cache.clone().into()));
    access.read.extend(header.map(|header| header.folder.clone().into()));
    builder.files_named_in(words).iter().for_each(|file| access.allow_reading(file));

    let (draft, finished, printed) = worker.twice(|worker| {
        let draft = builder.cache.draft().map_err(|error| Failure::Other(error.to_string()))?;
        let scratch = worker.fresh_scratch()?.to_owned();
        let sources = stage::sources(job, root, &worker.place("src"), &draft.folder())?;
        let values = Values {
            sources,
            dir: draft.folder(),
            root: root.clone(),
            memory: BUILD_BOUNDS.memory,
            cache: cache.clone(),
            ..Values::default()
        };
        let mut program = Program {
            argv: values.expand_all(words),
            env: environment(job, &values),
            access: access.clone(),
        };
        if let Ok(tool) = builder.toolchains.find(&words[0]) {
            program.argv[0] = tool.path.clone().into();
        }
        program
            .argv
            .extend(header.into_iter().flat_map(|header| ["-I".into(), OsString::from(&header.folder)]));
        inputs::ask_for_listing(&mut program, &scratch);
        let mut call = Call { folder: Some(root.into()), ..Call::new(&Arc::new(program), BUILD_BOUNDS) };
        call.extra.allow_writing(draft.folder());
        let mut printed = Transcript::default();
        Ok((draft, worker.run(&call, Stdin::Bytes(&[]), &mut printed)?, printed))
    })?;
    if !finished.usage.succeeded() {
        let said = text::from_bytes(&[printed.head(), finished.stderr.head()].concat());
        let said = said.replace(&format!("{}/", worker.scratch().join("src").display()), "");
        return Err(failure(builder, &finished, &said, &BUILD_BOUNDS, worker.scratch()));
    }
    Ok((draft, inputs::read_by(builder, job, worker.scratch())))
}

pub fn access(builder: &Builder, job: &Job) -> Access {
    let source: &Source = job.source;
    let mut access = Access::clone(&builder.reaches.common(&source.reach));
    builder.reaches.allow_own(source, &mut access);
    builder.reaches.allow_tools(&job.tools, Some(job.language), &mut access);
    builder.allow_libraries(&LIBRARY_VARIABLES, &mut access);
    access
}

pub fn environment(job: &Job, values: &Values) -> Vec<(OsString, OsString)> {
    let mut env = values.environment(Some(job.language), &job.tools);
    let libraries = LIBRARY_VARIABLES.into_iter().filter(|name| !env.iter().any(|(set, _)| set == name));
    let libraries: Vec<_> =
        libraries.filter_map(|name| Some((name.into(), std::env::var_os(name)?))).collect();
    env.extend(libraries);
    env
}

/// Whose fault a failed build was, with what the compiler `said`.
pub fn failure(
    builder: &Builder,
    finished: &Finished,
    said: &str,
    bounds: &Bounds,
    scratch: &Path,
) -> BuildFailure {
    if let Some(full) = [builder.cache.folder(), scratch].into_iter().find(|folder| {
        is_disk_full(folder) || (said.contains("No space left on device") && is_nearly_full(folder))
    }) {
        return BuildFailure::Judge(format!(
            "the build failed because the disk that holds {} is full",
            full.display()
        ));
    }
    let limit = match finished.usage.stop {
        Some(Stop::Cpu | Stop::Wall) => {
            format!("the compiler passed its time limit of {}\n", text::duration(bounds.cpu))
        }
        Some(Stop::Memory) => {
            format!("the compiler passed its memory limit of {}\n", text::size(bounds.memory))
        }
        Some(Stop::Output) => format!("the compiler printed more than {}\n", text::size(bounds.output)),
        Some(Stop::Disk) => format!("the compiler wrote more than {}\n", text::size(bounds.disk)),
        Some(_) => "the compiler started too many processes\n".into(),
        None if finished.usage.end == End::Signal(libc::SIGKILL) => {
            return BuildFailure::Judge("the compiler was killed from outside".into());
        }
        None if said.trim().is_empty() => "the build command failed and printed nothing".into(),
        None => String::new(),
    };
    BuildFailure::Compile(limit + &message(builder, said))
}

/// A failed compiler removes what it had written, which can leave some room.
fn is_nearly_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder)
        .is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < BUILD_BOUNDS.disk)
}

/// The start of a compiler's output, with paths from the project's root.
pub fn message(builder: &Builder, said: &str) -> String {
    let said = said.replace(&format!("{}/", builder.suite.project.root.display()), "");
    let clip = |line: &str| match line.char_indices().nth(MESSAGE_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines: Vec<String> = said.trim_end().lines().map(clip).collect();
    // Pages of warnings must not push the error out of sight.
    if let Some(error) =
        lines.iter().position(|line| line.contains("error")).filter(|&line| line > MESSAGE_LINES / 2)
    {
        lines.splice(..error - 2, ["…".to_owned()]);
    }
    if lines.len() > MESSAGE_LINES {
        lines.splice(MESSAGE_LINES.., ["…".to_owned()]);
    }
    if builder.launcher.confines() && said.contains("Permission denied") {
        lines.push("note: a build cannot read test data, other authors' files or anything outside the project; list a library under `shared` in judge.toml".into());
    }
    lines.join("\n")
}
