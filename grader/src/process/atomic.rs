//! Replacing a file in one step, so that no reader sees half of it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::{Os, Platform};

const BUFFER_BYTES: usize = 64 << 10;

/// What should be left of a file if the machine goes down just after it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// Perhaps nothing, which is fastest. A reader may also find no file for a moment.
    Disposable,
    /// What the file system keeps of any other file.
    Ordinary,
    /// The new content.
    Synced,
}

/// The file gets the permissions of any new file. A failure leaves the old one, and no draft.
pub fn write_atomically(
    path: &Path,
    durability: Durability,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, draft);
    write(&mut out)?;
    let draft = out.into_inner()?;
    match durability {
        // Renaming over an old file would make ext4 write the new one to disk at once.
        Durability::Disposable => drop(fs::remove_file(path)),
        Durability::Ordinary => {}
        Durability::Synced => draft.as_file().sync_all()?,
    }
    let mut draft = draft.into_temp_path();
    Os::rename(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}
