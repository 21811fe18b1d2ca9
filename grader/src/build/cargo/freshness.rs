//! Cargo goes by modification times, so it misses a file that was replaced by an older one. This
//! notices that, and has it start afresh.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::build::inputs::{prerequisites, read_listing};
use crate::cache::{Cache, Digest, Input};
use crate::process::remove_tree;

#[derive(Serialize, Deserialize)]
struct LastBuild {
    ended_at: SystemTime,
    sources: Vec<Input>,
}

pub fn empty_if_misleading(cache: &Cache, key: &Digest, target: &Path) {
    let is_trustworthy = cache.recall::<LastBuild>(key).is_some_and(|last| {
        let looks_new = |path: &Path| {
            path.metadata().and_then(|file| file.modified()).ok().is_none_or(|time| time > last.ended_at)
        };
        last.sources.iter().all(|source| looks_new(source.path()) || cache.is_unchanged(source))
    });
    cache.forget(key);
    if !is_trustworthy {
        empty(target);
    }
}

pub fn empty(target: &Path) {
    let _ = remove_tree(target).and_then(|()| fs::create_dir(target));
}

pub fn record(cache: &Cache, key: &Digest, target: &Path, workspace: &Path, cargo_home: &Path) {
    let files = WalkDir::new(target).into_iter().flatten().map(|entry| entry.into_path());
    let listings = files
        .filter(|file| file.extension().is_some_and(|ending| ending == "d"))
        .filter_map(|file| read_listing(&file));
    let mut sources: BTreeSet<PathBuf> =
        listings.flat_map(|listing| prerequisites(&listing)).map(|path| workspace.join(path)).collect();
    sources.retain(|path| !path.starts_with(cargo_home) && !path.starts_with(target));
    let last = LastBuild {
        ended_at: SystemTime::now(),
        sources: sources.iter().map(|path| Input::by_content(path)).collect(),
    };
    let _ = cache.remember(key, &last);
}
