//! Listing folders without tripping over what real ones hold.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use walkdir::{DirEntry, WalkDir};

use super::git_link;
use crate::config::normal_form;
use crate::model::{RealPath, slashed_bytes, text};
use crate::process::{FileList, Os, Platform};

/// Matching a path takes time that grows faster than its depth.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    File,
    Folder,
    /// A broken link, a link loop, a special file or a folder too deep, with the cause in words.
    Unusable(String),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    /// The path below the folder that was listed, in Unicode normal form C.
    pub name: String,
    pub kind: Kind,
    pub is_link: bool,
}

/// Everything below a folder, down to `depth`, but for clutter. Links are followed. `enter` says
/// which sub-folders to look into.
pub fn list(folder: &Path, depth: usize, mut enter: impl FnMut(&Entry) -> bool) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true).into_iter();
    while let Some(step) = walk.next() {
        let is_folder = step.as_ref().is_ok_and(|found| found.file_type().is_dir());
        let (kind, is_link, path) = match step {
            Ok(found) => (kind_of(&found), found.path_is_symlink(), found.into_path()),
            Err(error) => match error
                .path()
                .filter(|path| *path != folder || folder.symlink_metadata().is_ok())
            {
                Some(path) => (Kind::Unusable(cause_of(&error, path)), path.is_symlink(), path.to_owned()),
                None => continue,
            },
        };
        let entry = Entry { name: name_below(folder, &path), path, kind, is_link };
        let wanted = entry.name.is_empty()
            || !(is_clutter(&entry.path) || is_folder && holds_only_copies(&entry.path));
        if is_folder && !(wanted && entry.kind == Kind::Folder && enter(&entry)) {
            walk.skip_current_dir();
        }
        if wanted {
            entries.push(entry);
        }
    }
    entries
}

/// Whether all its files are copies of failing cases, which lie in `PROBLEM/CASE/` below their list.
fn holds_only_copies(folder: &Path) -> bool {
    let Some((top, list)) = folder.ancestors().take(3).find_map(|top| Some((top, FileList::of(top)?))) else {
        return false;
    };
    let entries = WalkDir::new(folder).into_iter().flatten();
    let mut files =
        entries.filter(|entry| !entry.file_type().is_dir() && !is_clutter(entry.path())).peekable();
    files.peek().is_some() && files.all(|file| list.covers(top, file.path()))
}

/// The direct entries of a folder, in natural order.
pub fn children(folder: &Path) -> Vec<Entry> {
    let mut entries = list(folder, 1, |_| true);
    entries.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    entries
}

pub fn name_below(folder: &Path, path: &Path) -> String {
    let (path, folder) = (slashed_bytes(path), slashed_bytes(folder));
    let below = path.strip_prefix(&*folder).map_or(&*path, |rest| rest.strip_prefix(b"/").unwrap_or(rest));
    match std::str::from_utf8(below) {
        Ok(name) => normal_form(name).into_owned(),
        Err(_) => text::from_bytes(below),
    }
}

fn kind_of(entry: &DirEntry) -> Kind {
    let file_type = entry.file_type();
    // A link to a file is found when the file is read.
    if file_type.is_file() && entry.path().extension().is_none() && git_link::is_link(entry.path()) {
        Kind::Unusable(git_link::CAUSE.into())
    } else if file_type.is_file() {
        Kind::File
    } else if !file_type.is_dir() {
        Kind::Unusable("is a pipe, socket or device, not a regular file".into())
    } else if entry.depth() > MAX_DEPTH {
        Kind::Unusable(format!("is more than {MAX_DEPTH} folders deep"))
    } else if entry.path_is_symlink() && leads_upward(entry.path()) {
        Kind::Unusable("is a link loop".into())
    } else {
        Kind::Folder
    }
}

/// The walk itself notices only loops that come back below where it started.
fn leads_upward(link: &Path) -> bool {
    let here = link.parent().and_then(|parent| parent.real_path().ok());
    here.zip(link.real_path().ok()).is_some_and(|(here, target)| here.starts_with(target))
}

fn cause_of(error: &walkdir::Error, path: &Path) -> String {
    match error.io_error() {
        Some(cause) if cause.kind() == std::io::ErrorKind::NotFound && path.is_symlink() => {
            "is a broken link".into()
        }
        Some(cause) if !Os::is_link_loop(cause) => format!("cannot be read: {cause}"),
        _ => "is a link loop".into(),
    }
}

/// Hidden files, editors' backups, and what archivers and build tools leave behind.
pub fn is_clutter(path: &Path) -> bool {
    const NAMES: [&str; 6] =
        ["__MACOSX", "CMakeFiles", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"];
    const EXTENSIONS: [&str; 8] = ["~", ".bak", ".orig", ".rej", ".swp", ".tmp", ".dSYM", ":Zone.Identifier"];
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let ends_with = |extension: &str| {
        name.len()
            .checked_sub(extension.len())
            .is_some_and(|start| name[start..].eq_ignore_ascii_case(extension.as_bytes()))
    };
    let is_like = |words: &[&str]| words.iter().any(|word| name.contains_str(word));
    name.starts_with(b".")
        || (name.starts_with(b"#") && name.ends_with(b"#"))
        || name.starts_with(b"tempCodeRunnerFile")
        || NAMES.iter().any(|clutter| name == clutter.as_bytes())
        || EXTENSIONS.into_iter().any(ends_with)
        || (name == b"target"
            && (path.with_file_name("Cargo.toml").exists() || path.join("CACHEDIR.TAG").exists()))
        || (is_like(&["build", "Build", "Debug", "Release"]) || name == b"out")
            && path.join("CMakeCache.txt").exists()
            && !path.join("CMakeLists.txt").exists()
        || (name.ends_with(b"env") && path.join("pyvenv.cfg").exists())
}
