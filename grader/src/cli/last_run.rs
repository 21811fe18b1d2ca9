//! The report of the last run in a project, kept in the cache for `diff` and `--failed`.

use anyhow::{Context as _, Result};

use super::Context;
use crate::cache::{Cache, Digest};
use crate::config::Project;
use crate::model::Report;

fn key(context: &Context) -> Digest {
    Digest::new("last run").add_path(Project::find_root(&context.folder)).clone()
}

/// It still holds what hidden cases showed.
pub fn load(context: &Context) -> Result<Report> {
    Cache::open(&Cache::default_folder())?
        .recall(&key(context))
        .context("no earlier run is known here; start with `grader run`")
}

pub fn save(context: &Context, report: &Report) -> Result<()> {
    let cache = Cache::open(&Cache::default_folder())?;
    // An older run must not pass for the last one.
    Ok(cache.remember(&key(context), report).inspect_err(|_| cache.forget(&key(context)))?)
}
