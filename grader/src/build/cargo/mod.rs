//! Sources that are the root of a Cargo binary target.

mod freshness;
mod invoke;
mod outcome;
mod wrapper;

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use self::invoke::Cargo;
use self::outcome::Outcome;
use super::command::binary_in;
use super::context::Context;
use super::failure::BuildFailure;
use super::inputs::{Finding, Product, rival_module};
use super::job::Job;
use super::survey::View;
use crate::config::Language;
use crate::process::{Failure, Os, Platform, Worker, open_binary_result};
use crate::suite::{ReadScope, Source};

/// For each source tried so far, its build; none for one that is no Cargo target.
type Builds = HashMap<PathBuf, Result<Option<Product>, BuildFailure>>;

/// A manifest, what its build may read, whether it is sanitized, and its flags.
type Identity = (PathBuf, ReadScope, bool, Vec<String>);

/// One call of Cargo builds all that a run wants of a package.
#[derive(Default)]
pub struct Packages(Mutex<HashMap<Identity, Arc<Mutex<Builds>>>>);

pub fn build(
    context: &Context,
    packages: &Packages,
    job: &Job,
    worker: &mut Worker,
) -> Result<Option<Product>, BuildFailure> {
    let Some(manifest) = context.cargo_manifest(job.source) else { return Ok(None) };
    let poisoned = || BuildFailure::Judge("an earlier Cargo build broke down".into());
    let flags = &job.language.added_flags;
    let identity = (manifest.clone(), job.source.read_scope.clone(), job.sanitize, flags.clone());
    let package = packages.0.lock().map_err(|_| poisoned())?.entry(identity).or_default().clone();
    let mut builds = package.lock().map_err(|_| poisoned())?;
    if !builds.contains_key(&job.source.entry) {
        let is_sibling = |other: &&&Source| {
            other.entry != job.source.entry
                && other.language.as_ref().is_some_and(|language| language.added_flags == *flags)
                && other.read_scope == job.source.read_scope
                && context.cargo_manifest(other).as_ref() == Some(&manifest)
        };
        let siblings = context
            .expected
            .iter()
            .filter(is_sibling)
            .filter_map(|other| Job::new(context, other, job.language).ok());
        let siblings: Vec<Job> = siblings
            .filter(|other| {
                !builds.contains_key(&other.source.entry) && Product::find(context, other).is_err()
            })
            .collect();
        let jobs: Vec<&Job> = [job].into_iter().chain(&siblings).collect();
        let outcomes = build_together(context, &manifest, &jobs, worker)
            .unwrap_or_else(|failure| vec![Err(failure); jobs.len()]);
        builds.extend(jobs.iter().map(|job| job.source.entry.clone()).zip(outcomes));
    }
    builds.get(&job.source.entry).cloned().unwrap_or(Ok(None))
}

/// Builds a lone source, in a folder of its own, as a package.
pub fn try_out(context: &Context, job: &Job, worker: &mut Worker) -> Result<(), BuildFailure> {
    let (source, manifest) = (&job.source.entry, job.source.entry.with_file_name("Cargo.toml"));
    let name = source.file_name().unwrap_or_default().display();
    let text = format!(
        "package = {{ name = 'sample', version = '0.0.0', edition = '2021' }}\n\
         bin = [{{ name = 'sample', path = '{name}' }}]\n[workspace]\n"
    );
    fs::write(&manifest, text).map_err(Failure::at("write", &manifest))?;
    // The user's own settings may deny any lint.
    let language =
        Arc::new(Language { added_flags: vec!["--cap-lints=allow".into()], ..Language::clone(job.language) });
    let job = Job { language: &language, ..job.clone() };
    // The folder may lie in a project, whose settings are not for the sample.
    let top = manifest.ancestors().last().unwrap_or(&manifest);
    let mut cargo = Cargo::new(context, &job, &manifest, top, worker)?;
    let target = cargo.target_of(source).ok_or(BuildFailure::Compile("it finds no program".into()))?;
    cargo.build(&[&target])?.outcome_of(context, &target).map(drop)
}

fn build_together(
    context: &Context,
    manifest: &Path,
    jobs: &[&Job],
    worker: &mut Worker,
) -> Result<Vec<Result<Option<Product>, BuildFailure>>, BuildFailure> {
    let folder = manifest.parent().unwrap_or(manifest);
    let mut cargo = Cargo::new(context, jobs[0], manifest, folder, worker)?;
    let targets: Vec<_> = jobs.iter().map(|job| cargo.target_of(&job.source.entry)).collect();
    if targets.iter().all(Option::is_none) {
        return Ok(vec![Ok(None); jobs.len()]);
    }
    (context.on_compile)(&crate::suite::label(&context.suite.project.root, manifest));
    let built = cargo.build(&targets.iter().flatten().collect::<Vec<_>>())?;
    let publish = |job: &Job, outcome: Outcome| {
        let Outcome { executable, files, warnings } = outcome;
        let draft = context.cache.draft(&job.key)?;
        copy_executable(&executable, &binary_in(&draft.folder()))
            .map_err(|error| context.cache.error(error))?;
        let lockfile = files.iter().find(|file| file.ends_with("Cargo.lock")).cloned();
        let mut rivals: Vec<PathBuf> = lockfile.iter().cloned().collect();
        let manifests = files.iter().filter(|file| file.ends_with("Cargo.toml"));
        rivals.extend(
            manifests.flat_map(|file| ["build.rs", "src/lib.rs"].map(|name| file.with_file_name(name))),
        );
        rivals.extend(invoke::settings_files(folder));
        rivals.extend(files.iter().filter_map(|file| rival_module(file)));
        let finding = Finding {
            read: files.into_iter().filter(|file| Some(file) != lockfile.as_ref()).collect(),
            rivals,
            scope: (!built.with_own_code.is_empty()).then_some(View::Contents),
            // Cargo tells a program where its package lies.
            is_bound_to_place: true,
            warnings,
        };
        Ok(Some(Product::keep(context, job, draft, finding)?))
    };
    let each = jobs.iter().zip(&targets).map(|(job, target)| match target {
        Some(target) => publish(job, built.outcome_of(context, target)?),
        None => Ok(None),
    });
    Ok(each.collect())
}

fn copy_executable(from: &Path, to: &Path) -> io::Result<()> {
    let mut executable = open_binary_result(from).ok_or(io::Error::other("Cargo left no executable"))?;
    io::copy(&mut executable, &mut fs::File::create_new(to)?)?;
    Os::make_runnable(to)
}
