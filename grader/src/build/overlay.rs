//! Building a package's program from a copy, with included files added and constants filled in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::diagnosis;
use super::failure::{BuildFailure, unreadable};
use crate::cache::Cache;
use crate::suite::{ReadScope, Source};

/// The same program as a folder in the cache, with nothing left to change.
pub fn copy(cache: &Cache, source: &Source) -> Result<Source, BuildFailure> {
    let folder = cache.folder_with(&contents_of_copy(source)?)?;
    Ok(Source {
        entry: folder.join(entry_of_copy(source)),
        read_scope: match &source.read_scope {
            ReadScope::Own(_) => ReadScope::Own(folder.clone()),
            other => other.clone(),
        },
        path: folder,
        members: Vec::new(),
        overlay: None,
        ..source.clone()
    })
}

/// Each file of a program's copy, with its path there.
pub fn contents_of_copy(source: &Source) -> Result<Vec<(PathBuf, Vec<u8>)>, BuildFailure> {
    let overlay = source.overlay.clone().unwrap_or_default();
    let mut files = Vec::new();
    for (name, origin) in origins(source) {
        let bytes = fs::read(&origin).map_err(|error| unreadable(&origin, error))?;
        let bytes = overlay.constants.iter().fold(bytes, |bytes, (name, value)| bytes.replace(name, value));
        files.push((name, bytes));
    }
    files.extend(overlay.texts.iter().map(|(name, text)| (name.clone(), text.clone().into_bytes())));
    Ok(files)
}

pub fn entry_of_copy(source: &Source) -> PathBuf {
    let added = source.overlay.as_ref().and_then(|overlay| overlay.entry.clone());
    added.unwrap_or_else(|| name_in_copy(source, &source.entry))
}

/// By its path in a copy, each file of a program. An added file replaces the program's own.
pub fn origins(source: &Source) -> BTreeMap<PathBuf, PathBuf> {
    let own = source.own_files().into_iter().map(|file| (name_in_copy(source, &file), file));
    own.chain(source.overlay.iter().flat_map(|overlay| overlay.files.iter().cloned())).collect()
}

pub fn name_in_copy(source: &Source, file: &Path) -> PathBuf {
    let top = if source.path == source.entry { source.path.parent() } else { Some(&*source.path) };
    let name = top.and_then(|top| file.strip_prefix(top).ok()).unwrap_or(file);
    source.overlay.as_ref().map_or(name.to_owned(), |overlay| overlay.below.join(name))
}

/// A compiler's words about the copy, as if they were about the program's own files.
pub fn without_folder(failure: BuildFailure, copy: &Source) -> BuildFailure {
    match failure {
        BuildFailure::Compile(said) => BuildFailure::Compile(diagnosis::without_folder(&said, &copy.path)),
        other => other,
    }
}
