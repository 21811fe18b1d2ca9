//! A symbolic link that Git checked out as a small text file, as it does on Windows.

use std::fs;
use std::path::Path;

const LONGEST_TARGET: u64 = 256;

/// Continues a file's name.
pub const CAUSE: &str = "is a symbolic link that Git checked out as text; clone the repository again with \
                         `git clone -c core.symlinks=true`, which on Windows takes Developer Mode";

pub fn is_link(file: &Path) -> bool {
    file.metadata().is_ok_and(|found| found.len() <= LONGEST_TARGET)
        && fs::read(file).is_ok_and(|bytes| is_link_with(file, &bytes))
}

/// Such a file holds its target and no line end. The target is there, and is either of its own kind or
/// spelt as no answer would be.
pub fn is_link_with(file: &Path, bytes: &[u8]) -> bool {
    if bytes.len() as u64 > LONGEST_TARGET || bytes.contains(&b'\n') {
        return false;
    }
    let Ok(target) = str::from_utf8(bytes).map(Path::new) else { return false };
    let (path, is_from_above) = (file.with_file_name(target), target.starts_with(".."));
    let is_of_its_kind = match file.extension() {
        Some(own) => target.extension() == Some(own),
        None => path.is_dir() && bytes.iter().any(u8::is_ascii_alphabetic),
    };
    target.is_relative()
        && target.file_name().is_some()
        && (is_from_above || is_of_its_kind)
        && path != file
        && path.exists()
}
