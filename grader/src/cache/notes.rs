//! Small values kept from one run to the next.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cache, CacheError, Digest};

impl Cache {
    pub fn recall<T: DeserializeOwned>(&self, key: &Digest) -> Option<T> {
        read_checked(&self.note_path(key))
    }

    pub fn remember(&self, key: &Digest, value: &impl Serialize) -> Result<(), CacheError> {
        let draft =
            tempfile::NamedTempFile::new_in(self.subfolder("notes")?).map_err(|cause| self.error(cause))?;
        write_checked(draft.as_file(), value).map_err(|cause| self.error(cause))?;
        // Renaming over an old file would make ext4 write the new one to disk at once.
        self.forget(key);
        draft.persist(self.note_path(key)).map(drop).map_err(|failed| self.error(failed.error))
    }

    pub fn forget(&self, key: &Digest) {
        let _ = fs::remove_file(self.note_path(key));
    }

    fn note_path(&self, key: &Digest) -> PathBuf {
        self.store.join("notes").join(key.hex())
    }
}

/// JSON, followed by its hash.
pub(super) fn write_checked(file: &File, value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, Hashing(file, blake3::Hasher::new()));
    serde_json::to_writer(&mut out, value)?;
    let Hashing(mut file, hasher) = out.into_inner()?;
    file.write_all(hasher.finalize().as_bytes())
}

pub(super) fn read_checked<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (json, hash) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>()?;
    (blake3::hash(json) == *hash).then(|| serde_json::from_slice(json).ok())?
}

#[derive(Debug)]
struct Hashing<'a>(&'a File, blake3::Hasher);

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&length| _ = self.1.update(&bytes[..length]))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
