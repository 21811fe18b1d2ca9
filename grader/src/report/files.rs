//! Writing a report's file, and telling ours from anyone else's.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::text::spelling;
use crate::model::is_device_name;
use crate::process::{Durability, write_atomically};

/// Leaves room for a suffix within the 255 bytes that file systems allow.
const NAME_BYTES: usize = 200;

/// Replaces a file in one step, so that no reader sees half of it.
pub fn save(path: &Path, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    write_atomically(path, Durability::Ordinary, render).map_err(|error| naming(path, error))
}

pub fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

/// A link is not followed.
pub fn opens_with(path: &Path, opening: &str) -> bool {
    let mut start = vec![0; opening.len()];
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file())
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == opening.as_bytes()
}

/// A file's name that any system can unpack.
pub fn portable(name: &str) -> String {
    let allowed = |c: char| !r#"/\:*?"<>|"#.contains(c) && spelling("", c).is_none();
    let short = name.char_indices().take_while(|(at, _)| *at < NAME_BYTES);
    let name: String = short.map(|(_, c)| if allowed(c) { c } else { '_' }).collect();
    let name = name.trim_matches(['.', ' ']);
    if name.is_empty() || is_device_name(name) { format!("_{name}") } else { name.to_owned() }
}
