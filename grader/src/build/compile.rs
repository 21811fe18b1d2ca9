//! The attempts that a source gets, and which of them decides.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::attempt::{Attempt, Outcome};
use super::command::binary_in;
use super::context::Context;
use super::failure::BuildFailure;
use super::inputs::{Finding, Product};
use super::job::Job;
use super::precompile::Precompiled;
use super::{diagnosis, java, stage, stand_in};
use crate::process::{Failure, Os, Platform, Worker};

pub fn build(
    context: &Context,
    precompiled: &Precompiled,
    job: &Job,
    worker: &mut Worker,
) -> Result<Product, BuildFailure> {
    let language = job.language;
    if language.build.0.is_empty() {
        return Product::keep(context, job, context.cache.draft(&job.key)?, Finding::default());
    }
    let mut plain = Attempt::plain(language, job.sanitize);
    let mut first = Attempt {
        sets_guests_apart: stage::has_guests(job),
        with_neighbours: job.uses_neighbours,
        ..plain.clone()
    };
    let shared = precompiled.add_to(&mut first, context, job, worker);
    let manifest =
        language.module.as_ref().and_then(|module| context.file_above(job.source, &module.manifest));
    first.module = manifest.map(|manifest| manifest.with_file_name(""));
    let mut reads_anything = first.module.is_some() || first.with_neighbours;

    (context.on_compile)(&job.source.label);
    let mut outcome = first.run_with_known_flags(context, job, worker)?;
    let older_flag =
        first.words.iter().zip(&plain.words).find(|(given, usual)| given != usual).map(|(given, _)| given);
    plain.words.clone_from(&first.words);
    if let Outcome::Rejected(said) = &outcome {
        if language.finds_classes()
            && (first.with_neighbours || java::lacks_a_neighbour(&job.source.entry, said))
        {
            reads_anything = true;
            outcome = Attempt { with_neighbours: true, ..plain }.run(context, job, worker)?;
        } else if language.no_bits.as_ref().is_some_and(|words| said.contains(words)) {
            tracing::debug!(source = job.source.label, "building again, with our own <bits/stdc++.h>");
            let headers = stand_in::folder(context.cache)?;
            outcome = Attempt { headers: Some(headers.path().into()), ..plain }.run(context, job, worker)?;
        } else if shared.is_some() {
            tracing::debug!(source = job.source.label, "building again, as a CE must be the plain command's");
            outcome = plain.run(context, job, worker)?;
        } else if let Some(second) = second_chance(job, &first, plain)
            && let built @ Outcome::Built(..) = second.run(context, job, worker)?
        {
            reads_anything |= second.is_in_place;
            outcome = built;
        }
    }
    let (draft, mut listed, warnings) = match outcome {
        Outcome::Built(draft, listed, warnings) => (draft, listed, warnings),
        Outcome::Rejected(said) => return Err(diagnosis::rejection(job, said, older_flag)),
    };
    if language.run.0.iter().any(|word| word.contains("{binary}")) {
        make_executable(&binary_in(&draft.folder()), &language.name)?;
    }
    // A compiler does not list what went into a precompiled header.
    if let (Some(listed), Some(shared)) = (&mut listed, shared) {
        listed.extend(shared.read());
    }
    let finding = if reads_anything { Finding::anything() } else { Finding::of(context, job, listed) };
    Product::keep(context, job, draft, Finding { warnings, ..finding })
}

/// An attempt whose errors are not shown: a source outside its module, one where it lies, all in one
/// language, or under another edition.
fn second_chance(job: &Job, first: &Attempt, mut plain: Attempt) -> Option<Attempt> {
    if first.module.is_none() && job.language.module.is_some() {
        plain.is_in_place = true;
    } else if first.module.is_none() && !first.sets_guests_apart {
        let (usual, other) = job.language.retry.as_ref()?;
        *plain.words.iter_mut().find(|word| *word == usual)? = other.clone();
    }
    Some(plain)
}

fn make_executable(binary: &Path, language: &str) -> Result<(), BuildFailure> {
    match binary.symlink_metadata() {
        Ok(file) if file.is_file() && is_archive(binary) => Err(BuildFailure::Compile(
            "this is a library and no program; in Go, it must be `package main`".into(),
        )),
        Ok(file) if file.is_file() => Os::make_runnable(binary).map_err(|error| Failure::from(error).into()),
        Ok(_) => Err(BuildFailure::Compile("the build left something other than a regular file".into())),
        Err(_) => Err(BuildFailure::Judge(format!(
            "the `build` command of {language} succeeded but did not write {{binary}}"
        ))),
    }
}

fn is_archive(binary: &Path) -> bool {
    let mut start = [0; 7];
    File::open(binary).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"!<arch>"
}
