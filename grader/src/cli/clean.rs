use anyhow::Result;
use clap::Args;

use super::{Context, SUCCESS};
use crate::cache::Cache;
use crate::model::text;
use crate::report::plain;

/// Empty the cache of builds and last runs
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  grader clean")]
pub struct Arguments {}

pub fn execute(context: &Context) -> Result<u8> {
    let folder = Cache::default_folder();
    let removed = if folder.exists() { Cache::open(&folder)?.clear()? } else { 0 };
    context.console.print(|out| {
        writeln!(out, "removed {} from {}", text::size(removed), plain(&folder.to_string_lossy()))
    })?;
    Ok(SUCCESS)
}
