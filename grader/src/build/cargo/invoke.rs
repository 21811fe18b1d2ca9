//! Calling Cargo: fetching as the user, then building confined and offline.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Metadata};

use super::outcome::{Build, Target};
use super::{freshness, wrapper};
use crate::build::command::Values;
use crate::build::context::Context;
use crate::build::failure::BuildFailure;
use crate::build::job::Job;
use crate::build::toolchain::cargo_home;
use crate::build::user_tool::{BUILD_BOUNDS, run_as_user};
use crate::build::{attempt, diagnosis};
use crate::cache::Digest;
use crate::config::read_text;
use crate::model::{MIB, RealPath, text};
use crate::process::{Bounds, Call, Failure, Finished, Program, Stdin, Worker};
use crate::suite::ReadScope;

/// A package's dependencies are built in the same call, on all cores.
const OWN_PACKAGE_BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(3600),
    wall: Duration::from_secs(1800),
    memory: 16384 * MIB,
    output: 256 * MIB,
    processes: 1024,
    ..BUILD_BOUNDS
};
pub struct Cargo<'a, 'l> {
    context: &'a Context<'a>,
    worker: &'a mut Worker<'l>,
    program: Program,
    /// Counted from `start`.
    manifest: &'a Path,
    /// The folder that it starts in, which decides whose settings it reads.
    start: &'a Path,
    home: PathBuf,
    /// A student's own folder. Cargo never runs unconfined on it.
    student: Option<&'a Path>,
    sanitize: bool,
    /// Further arguments for rustc.
    flags: &'a [String],
    metadata: Metadata,
}

impl<'a, 'l> Cargo<'a, 'l> {
    pub fn new(
        context: &'a Context,
        job: &'a Job,
        manifest: &'a Path,
        start: &'a Path,
        worker: &'a mut Worker<'l>,
    ) -> Result<Self, BuildFailure> {
        let missing = |cause| {
            BuildFailure::Judge(format!(
                "a Cargo package needs {cause}; install it with {}",
                job.language.install
            ))
        };
        let [cargo, rustc] = ["cargo", "rustc"].map(|name| context.toolchains.find(name).map_err(missing));
        let (cargo, rustc) = (cargo?, rustc?);
        let home = cargo_home();
        let mut access = attempt::access(context, job);
        context.scopes().allow_tools(&[cargo.clone(), rustc.clone()], None, &mut access);
        // Cargo gives up on a settings file that it can see but not read. Credentials stay closed.
        let settings = manifest.ancestors().skip(1).flat_map(|folder| {
            ["Cargo.toml", ".cargo/config.toml", ".cargo/config"].map(|name| folder.join(name))
        });
        let is_no_link = |file: &PathBuf| file.real_path().is_ok_and(|real| real == *file && real.is_file());
        let own = ["registry", "git", "config.toml", "config"].map(|name| home.join(name));
        settings.filter(is_no_link).chain(own).for_each(|path| access.allow_reading(path));
        let wrapper = wrapper::build(context, job, worker)?;
        wrapper.iter().for_each(|file| access.allow_reading(file));
        let wrapper = wrapper.unwrap_or_default();
        let mut env = attempt::environment(context, job, &Values::default());
        let set = [
            ("CARGO_HOME", home.as_os_str()),
            ("RUSTC", rustc.path.as_os_str()),
            ("RUSTC_WRAPPER", wrapper.as_os_str()),
            ("CARGO_TERM_COLOR", "never".as_ref()),
        ];
        env.extend(set.map(|(name, value)| (name.into(), value.into())));

        let program = Program { argv: vec![cargo.path.clone().into()], env, access };
        let student = match &job.source.read_scope {
            ReadScope::Own(own) => Some(own.as_path()),
            _ => None,
        };
        let manifest = manifest.strip_prefix(start).unwrap_or(manifest);
        let arguments = command(&["metadata", "--no-deps", "--offline", "--format-version=1"], manifest);
        let (finished, printed) = match student {
            Some(_) => confined(
                worker,
                Call { args: arguments, ..Call::new(&Arc::new(program.clone()), BUILD_BOUNDS) },
                start,
            )?,
            None => {
                run_as_user(context.launcher, [&program.argv[..], &arguments].concat(), start, BUILD_BOUNDS)?
            }
        };
        let unreadable = |_| {
            diagnosis::failure(
                context,
                &finished,
                &text::from_bytes(finished.stderr.head()),
                &BUILD_BOUNDS,
                context.launcher.folder(),
            )
        };
        let metadata = serde_json::from_slice(&printed).map_err(unreadable)?;
        Ok(Self {
            context,
            worker,
            program,
            manifest,
            start,
            home,
            student,
            sanitize: job.sanitize,
            flags: &job.language.added_flags,
            metadata,
        })
    }

    pub fn target_of(&self, source: &Path) -> Option<Target> {
        let real = source.real_path().ok()?;
        let mut targets = self
            .metadata
            .packages
            .iter()
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)));
        let (package, target) = targets.find(|(_, target)| {
            target.is_bin() && target.src_path.as_std_path().real_path().is_ok_and(|path| path == real)
        })?;
        Some(Target {
            package: package.name.to_string(),
            name: target.name.clone(),
            source: target.src_path.clone().into(),
        })
    }

    pub fn build(&mut self, targets: &[&Target]) -> Result<Build, BuildFailure> {
        let (context, workspace) = (self.context, PathBuf::from(&self.metadata.workspace_root));
        context.cache.require_listable("Cargo")?;
        let lockfile = workspace.join("Cargo.lock");
        if let Some(own) = self.student {
            let draft = context.cache.temporary_folder()?;
            let _ = lockfile.starts_with(own).then(|| File::create_new(&lockfile));
            if lockfile.starts_with(own) && lockfile.symlink_metadata().is_ok_and(|file| file.is_file()) {
                self.program.access.allow_writing(&lockfile);
            }
            let mut build = self.attempt(targets, draft.path())?;
            if build.tells_of_kill() {
                build = self.attempt(targets, draft.path())?;
            }
            return Ok(build.holding(None, Some(draft)));
        }
        let fetch = [&self.program.argv[..], &command(&["fetch"], self.manifest)].concat();
        let (fetched, _) = run_as_user(context.launcher, fetch, self.start, OWN_PACKAGE_BOUNDS)?;
        // Fetching may have written it, after the readable files were worked out.
        self.program.access.allow_reading(&lockfile);
        let local = self
            .metadata
            .packages
            .iter()
            .flat_map(|package| &package.dependencies)
            .filter_map(|dependency| dependency.path.as_ref());
        for folder in local
            .map(|path| path.as_std_path())
            .chain([&*workspace])
            .filter(|folder| !folder.starts_with(&context.suite.project.root))
        {
            context.scopes().allow_outside_project(folder, &mut self.program.access);
        }

        let mut key = Digest::new("cargo");
        key.add_path(&workspace).add([self.sanitize.into(), context.launcher.confines().into()]);
        // Cargo would not notice another wrapper.
        key.add(wrapper::text(self.flags));
        let lock = context.cache.lock(&key, || context.launcher.cancel().is_set())?;
        let folder = context.cache.lasting_folder(&key)?;
        // Cargo does not know what a build script or a macro reads, unless it is told.
        for package in freshness::empty_if_misleading(context, &key, &folder) {
            let mut call = self.call_in(&folder);
            call.args = command(&["clean", "--release", "--offline", "--package", &package], self.manifest);
            if !confined(self.worker, call, self.start)?.0.usage.succeeded() {
                freshness::empty(&folder);
            }
        }
        let mut build = self.attempt(targets, &folder);
        if build.as_ref().is_ok_and(|build| build.suggests_damage() || build.tells_of_kill())
            && fetched.usage.succeeded()
        {
            freshness::empty(&folder);
            build = self.attempt(targets, &folder);
        }
        let mut build = build?;
        freshness::record(context, &key, &folder, &workspace, &self.home, &build.with_own_code);
        if !fetched.usage.succeeded() && build.errors.is_empty() && build.failure.is_some() {
            let said = diagnosis::message(context, &text::from_bytes(fetched.stderr.tail()));
            build.failure =
                Some(BuildFailure::Judge(format!("Cargo could not fetch the dependencies:\n{said}")));
        }
        Ok(build.holding(Some(lock), None))
    }

    fn attempt(&mut self, targets: &[&Target], folder: &Path) -> Result<Build, BuildFailure> {
        let build = self.call(targets, folder)?;
        let built: Vec<&Target> =
            targets.iter().copied().filter(|target| build.executables.contains_key(&target.source)).collect();
        // Cargo lists the sources of its executables only after a call in which nothing failed.
        if build.failure.is_some()
            && !built.is_empty()
            && let Some(failure) = self.call(&built, folder)?.failure
        {
            return Err(failure);
        }
        Ok(build)
    }

    /// Cargo with no arguments yet, and `folder` as its `target`.
    fn call_in(&self, folder: &Path) -> Call {
        let mut program = self.program.clone();
        program
            .env
            .extend(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name.into(), folder.into())));
        let checks =
            [("OVERFLOW_CHECKS", "true"), ("DEBUG_ASSERTIONS", "true")].into_iter().filter(|_| self.sanitize);
        program.env.extend(
            checks.map(|(name, value)| (format!("CARGO_PROFILE_RELEASE_{name}").into(), value.into())),
        );
        program.access.allow_writing(folder);
        let bounds = if self.student.is_some() { BUILD_BOUNDS } else { OWN_PACKAGE_BOUNDS };
        let mut call = Call::new(&Arc::new(program), bounds);
        call.extra.write.extend(self.student.map(|_| folder.into()));
        call
    }

    fn call(&mut self, targets: &[&Target], folder: &Path) -> Result<Build, BuildFailure> {
        let mut call = self.call_in(folder);
        let bounds = call.bounds;
        call.args = command(
            &["build", "--release", "--offline", "--keep-going", "--message-format=json"],
            self.manifest,
        );
        call.args.extend(
            targets
                .iter()
                .flat_map(|target| {
                    [format!("--package={}", target.package), format!("--bin={}", target.name)]
                })
                .map(OsString::from),
        );
        let (finished, printed) = confined(self.worker, call, self.start)?;

        let workspace = self.metadata.workspace_root.as_std_path();
        let mut build = Build {
            manifests: vec![workspace.join("Cargo.toml"), workspace.join("Cargo.lock")],
            ..Build::default()
        };
        let names_more_files = settings_files(self.start)
            .into_iter()
            .filter_map(|file| read_text(&file).ok())
            .any(|text| ["-L", "--extern", "include"].iter().any(|word| text.contains(word)));
        for message in Message::parse_stream(&printed[..]).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => {
                    let target = &artifact.target;
                    if (target.is_custom_build() || target.is_proc_macro() || names_more_files)
                        && !artifact.manifest_path.starts_with(&self.home)
                    {
                        build.with_own_code.push(artifact.package_id.repr);
                    }
                    // A build script or a macro can print such a message too.
                    let executable = artifact
                        .executable
                        .and_then(|path| path.as_std_path().real_path().ok())
                        .filter(|path| path.starts_with(folder));
                    build.executables.extend(executable.map(|path| (artifact.target.src_path.into(), path)));
                    build.manifests.extend(
                        Some(artifact.manifest_path.into())
                            .filter(|path: &PathBuf| !path.starts_with(&self.home)),
                    );
                }
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    build.errors.push((
                        said.target.src_path.clone().into(),
                        said.target.is_bin(),
                        said.message.rendered.unwrap_or_default(),
                    ));
                }
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Warning => {
                    let all = build.warnings.entry(said.target.src_path.into()).or_default();
                    all.push_str(&said.message.rendered.unwrap_or_default());
                }
                _ => {}
            }
        }
        if !finished.usage.succeeded() {
            let said = text::from_bytes(finished.stderr.tail());
            let said: Vec<&str> =
                said.lines().filter(|line| !line.trim_start().starts_with("Compiling ")).collect();
            build.failure = Some(diagnosis::failure(
                self.context,
                &finished,
                &said.join("\n"),
                &bounds,
                self.worker.scratch(),
            ));
        }
        Ok(build)
    }
}

/// Every place where a Cargo that starts in this folder looks for its settings.
pub fn settings_files(start: &Path) -> Vec<PathBuf> {
    let start = start.real_path().unwrap_or(start.into());
    let folders = start.ancestors().map(|folder| folder.join(".cargo")).chain([cargo_home()]);
    folders.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(name))).collect()
}

fn command(words: &[&str], manifest: &Path) -> Vec<OsString> {
    words.iter().map(OsString::from).chain(["--manifest-path".into(), manifest.into()]).collect()
}

fn confined(worker: &mut Worker, call: Call, start: &Path) -> Result<(Finished, Vec<u8>), Failure> {
    let call = Call { folder: Some(start.into()), ..call };
    worker.twice(|worker| {
        let mut printed = Vec::new();
        worker.fresh_scratch()?;
        Ok((worker.run(&call, Stdin::Bytes(&[]), &mut printed)?, printed))
    })
}
