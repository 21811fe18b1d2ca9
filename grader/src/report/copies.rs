//! Putting copies of failing cases in a folder that may hold the user's own files too.

use std::fs;
use std::io;
use std::path::Path;

use walkdir::WalkDir;

use super::files::{naming, save};
use crate::model::KeptFile;
use crate::process::{FileList, Os, Platform, hash_of_file};

pub fn remove_listed(folder: &Path) -> io::Result<()> {
    let Some(list) = FileList::of(folder) else { return Ok(()) };
    let list_path = folder.join(FileList::NAME);
    // The walk follows no link, so nothing outside the folder can be reached.
    for entry in WalkDir::new(folder).contents_first(true).into_iter().flatten() {
        if entry.file_type().is_dir() {
            let _ = fs::remove_dir(entry.path());
        } else if entry.path() != list_path && list.covers(folder, entry.path()) {
            fs::remove_file(entry.path()).map_err(|error| naming(entry.path(), error))?;
        }
    }
    fs::remove_file(&list_path).map_err(|error| naming(&list_path, error))?;
    let _ = fs::remove_dir(folder);
    Ok(())
}

/// Moves files, each given by its path and digest, from `new`. Nothing moves if one would replace the user's work.
pub fn put_in_place(new: &Path, folder: &Path, files: &[(String, String)]) -> io::Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let is_there = |path: &str| folder.join(path).symlink_metadata().is_ok();
    let refuse = |path: &str| {
        let cause = format!("its {path} is not as the grader wrote it; move it, or name another folder");
        Err(naming(folder, io::Error::other(cause)))
    };
    let mut list = match FileList::of(folder) {
        None if is_there(FileList::NAME) => return refuse(FileList::NAME),
        list => list.unwrap_or_default(),
    };
    for (path, digest) in files {
        let listed = list.0.insert(path.clone(), digest.clone());
        if is_there(path) && (listed.is_none() || listed != digest_of(&folder.join(path))) {
            return refuse(path);
        }
    }
    fs::create_dir_all(folder).map_err(|error| naming(folder, error))?;
    save(&folder.join(FileList::NAME), |out| write!(out, "{list}"))?;
    files.iter().try_for_each(|(path, _)| {
        let to = folder.join(path);
        let moved = fs::create_dir_all(to.with_file_name("")).and_then(|()| Os::rename(&new.join(path), &to));
        moved.map_err(|error| naming(&to, error))
    })
}

fn digest_of(path: &Path) -> Option<String> {
    hash_of_file(path).map(KeptFile::digest_from)
}
