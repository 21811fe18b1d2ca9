//! A program between Cargo and rustc that adds the project's flags. As `rustflags`, they would hide the
//! user's own, or be hidden by them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::build::attempt::{Attempt, Outcome};
use crate::build::command::binary_in;
use crate::build::context::Context;
use crate::build::failure::BuildFailure;
use crate::build::inputs::{Finding, Product};
use crate::build::job::Job;
use crate::config::Language;
use crate::process::{Failure, Os, Platform, Worker};
use crate::suite::{ReadScope, Source};

const FILE: &str = "wrapper.rs";
const TEMPLATE: &str = include_str!("../../../templates/rustc_wrapper.rs");

pub fn text(flags: &[String]) -> String {
    TEMPLATE.replace("[/* flags */]", &format!("{flags:?}"))
}

/// The program for this job's flags; none if it has no flags.
pub fn build(context: &Context, job: &Job, worker: &mut Worker) -> Result<Option<PathBuf>, BuildFailure> {
    let flags = &job.language.added_flags;
    if flags.is_empty() {
        return Ok(None);
    }
    // A project's own command may refuse an ordinary program.
    let mut language = Language::clone(job.language.plain());
    language.build.0 = ["rustc", "-o", "{binary}", "{source}"].map(String::from).into();
    let language = &Arc::new(language);
    let folder = context.cache.folder_with(&[(FILE.into(), text(flags).into())])?;
    let mut source = Source::of_sample(&folder.join(FILE), language);
    source.read_scope = ReadScope::Own(folder);
    let job = Job::new(context, &source, language)?;
    let product = Product::find(context, &job).or_else(|_| {
        match Attempt::plain(language, false).run(context, &job, worker)? {
            Outcome::Built(draft, listed, _) => {
                Os::make_runnable(&binary_in(&draft.folder())).map_err(Failure::from)?;
                Product::keep(context, &job, draft, Finding::of(context, &job, listed))
            }
            Outcome::Rejected(said) => {
                Err(BuildFailure::Judge(format!("rustc cannot build a small helper for Cargo:\n{said}")))
            }
        }
    })?;
    Ok(Some(binary_in(&product.entry.folder)))
}
