//! Folders that a program wrote, and which may hold anything.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;

use super::line_ends::LineEnds;
use super::{Buffer, Os, Platform};
use crate::model::MIB;

pub(super) const SCRATCH: &str = "scratch";
pub(super) const FILES: &str = "files";

const MAX_ENTRIES: usize = 10_000;
const MAX_DEPTH: usize = 64;

/// The bytes in a folder; none when it is empty. Too many entries, or ones that cannot be
/// measured, count as too many bytes.
pub(super) fn used(folder: &Path) -> Option<u64> {
    let mut pending = vec![(folder.to_owned(), 0)];
    let (mut entries, mut bytes) = (0, 0_u64);
    while let Some((folder, depth)) = pending.pop() {
        let listing = match fs::read_dir(folder) {
            Ok(listing) => listing,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                entries += 1;
                continue;
            }
            Err(_) => return Some(u64::MAX),
        };
        // On Windows, a listing has the size that a file had when it was last closed.
        let paths = listing.flatten().map(|entry| entry.path());
        for (path, metadata) in
            paths.filter_map(|path| path.symlink_metadata().ok().map(|found| (path, found)))
        {
            entries += 1;
            if entries > MAX_ENTRIES || depth > MAX_DEPTH {
                return Some(u64::MAX);
            } else if metadata.is_dir() {
                pending.push((path, depth + 1));
            } else {
                bytes = bytes.saturating_add(metadata.len());
            }
        }
    }
    (entries > 0).then_some(bytes)
}

/// Removes what a folder holds, however deep it goes and whatever its modes are.
pub(super) fn empty(folder: &Path) -> io::Result<()> {
    let mut lifted = 0;
    loop {
        let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        if entries.is_empty() {
            return Ok(());
        }
        for entry in entries {
            let path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
            } else if fs::remove_dir_all(&path).is_err() {
                // Lifting its folders to the top needs neither a long path nor many open files.
                Os::regain_access(&path)?;
                for inner in fs::read_dir(&path)?
                    .flatten()
                    .filter(|inner| inner.file_type().is_ok_and(|kind| kind.is_dir()))
                {
                    lifted += 1;
                    Os::regain_access(&inner.path())?;
                    fs::rename(
                        inner.path(),
                        folder.join(format!(".lifted-{}-{lifted}", std::process::id())),
                    )?;
                }
                fs::remove_dir_all(&path)?;
            }
        }
    }
}

pub fn remove_tree(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| empty(folder).and_then(|()| fs::remove_dir(folder)))
}

/// Opens a file that a program was to write. A link does not count: it could lead to the answer.
pub fn open_binary_result(path: &Path) -> Option<File> {
    let file = Os::open_without_following(path).ok()?;
    file.metadata().is_ok_and(|metadata| metadata.is_file()).then_some(file)
}

/// The same for a text, which gets the line ends that it would have on a judge.
pub fn open_result(path: &Path) -> Option<File> {
    let file = open_binary_result(path)?;
    if !Os::PRINTS_CRLF {
        return Some(file);
    }
    let mut copy = tempfile::tempfile().ok()?;
    LineEnds::copy(file, &mut Buffer::default(), &mut copy).and_then(|_| copy.rewind()).ok().map(|()| copy)
}

/// None for a link, and for anything else but a regular file.
pub fn hash_of_file(path: &Path) -> Option<blake3::Hash> {
    Some(blake3::Hasher::new().update_reader(open_binary_result(path)?).ok()?.finalize())
}

/// Whether a program's failure to write here could be the disk's fault.
pub fn is_disk_full(folder: &Path) -> bool {
    has_less_room(folder, MIB)
}

pub fn has_less_room(folder: &Path, bytes: u64) -> bool {
    Os::room_in(folder).is_some_and(|room| room < bytes)
}
