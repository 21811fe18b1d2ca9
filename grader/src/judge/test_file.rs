//! A test file as the clean file would be: no BOM, not UTF-16, and LF at the end of each line.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::{NamedTempFile, TempPath};

use crate::cache::{Cache, Digest, Moment, Named, Stamp};
use crate::process::{Buffer, Failure, Os, Platform, Stdin};
use crate::suite::{Data, git_link};

/// A file up to this size is read whole.
const SMALL_BYTES: u64 = 256 << 10;
const WORTH_A_NOTE_BYTES: u64 = 4 << 20;
const CHUNK_BYTES: usize = 64 << 10;

const LFS_POINTER: &[u8] = b"version https://git-lfs.";

pub struct TestFile {
    pub length: u64,
    content: Content,
    /// The file that holds just this content, if there is one.
    original: Option<PathBuf>,
    copy: OnceCell<TempPath>,
}

enum Content {
    Bytes(Vec<u8>),
    File(File),
}

/// How much of a file has to be clean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normalise {
    Nothing,
    /// For an answer whose comparison ignores line ends anyway.
    Encoding,
    Everything,
}

pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

impl TestFile {
    /// Opens an input for a program to read. A normalised copy goes into `temporary`.
    pub fn input(data: &Data, is_exact: bool, temporary: &Path) -> Result<Self, Failure> {
        Self::open(data, if is_exact { Normalise::Nothing } else { Normalise::Everything }, temporary)
    }

    /// The same, but a large file is read through only once after each change, however many runs it has.
    pub(super) fn input_noted_in(
        cache: &Cache,
        data: &Data,
        is_exact: bool,
        temporary: &Path,
    ) -> Result<Self, Failure> {
        let (opened_at, original) = (Moment::now(), Self::open(data, Normalise::Nothing, temporary)?);
        if is_exact {
            return Ok(original);
        }
        let large = data.path().filter(|_| original.length > WORTH_A_NOTE_BYTES);
        let stamp = large.and_then(Stamp::of).filter(|stamp| stamp.is_settled_at(opened_at));
        let key = large
            .zip(stamp)
            .map(|(path, stamp)| Digest::new("clean").with_value(&(Named(path), stamp), temporary));
        if key.as_ref().is_some_and(|key| cache.recall(key) == Some(true)) {
            return Ok(original);
        }
        let file = original.normalised(Normalise::Everything, temporary)?;
        if let Some(key) = key.filter(|_| file.copy.get().is_none()) {
            let _ = cache.remember(&key, &true);
        }
        Ok(file)
    }

    pub(super) fn open(data: &Data, normalise: Normalise, temporary: &Path) -> Result<Self, Failure> {
        let original = match data {
            Data::File(path) => Self::as_it_is(path).map_err(Failure::at("read", path))?,
            Data::Text(text) => Self::of(Content::Bytes(text.to_vec()), text.len() as u64, None),
            Data::Generated(_) => {
                return Err(Failure::Other(
                    "its data is generated; `grader generate --to DIR` writes it out".into(),
                ));
            }
        };
        original.normalised(normalise, temporary)
    }

    fn normalised(self, normalise: Normalise, temporary: &Path) -> Result<Self, Failure> {
        let path = self.original.as_deref().unwrap_or(temporary);
        let Some(line_end) = self.line_end_to_replace(normalise).map_err(Failure::at("read", path))? else {
            return Ok(self);
        };
        let copy = || {
            let copy = NamedTempFile::new_in(temporary)?;
            write_normalised(self.reader()?, line_end, BufWriter::new(copy.as_file()))?;
            let normalised = Self::as_it_is(copy.path())?;
            Ok(Self { copy: copy.into_temp_path().into(), ..normalised })
        };
        copy().map_err(Failure::at("write a normalised copy of", path))
    }

    fn of(content: Content, length: u64, original: Option<&Path>) -> Self {
        Self { length, content, original: original.map(Path::to_owned), copy: OnceCell::new() }
    }

    fn as_it_is(path: &Path) -> io::Result<Self> {
        let file = Os::open_without_waiting(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > SMALL_BYTES {
            return Ok(Self::of(Content::File(file), metadata.len(), Some(path)));
        }
        let mut bytes = vec![0; metadata.len() as usize];
        Os::read_exact_at(&file, &mut bytes, 0)?;
        if bytes.starts_with(LFS_POINTER) {
            return Err(io::Error::other("it is only a pointer of Git LFS; run `git lfs pull`"));
        } else if git_link::is_link_with(path, &bytes) {
            return Err(io::Error::other(format!("it {}", git_link::CAUSE)));
        }
        Ok(Self::of(Content::Bytes(bytes), metadata.len(), Some(path)))
    }

    /// None when the file is clean already.
    fn line_end_to_replace(&self, normalise: Normalise) -> io::Result<Option<&'static str>> {
        if normalise == Normalise::Nothing {
            return Ok(None);
        }
        let (mut has_return, mut has_feed, mut is_marked) = (false, false, None);
        // Returns whether the rest can still change the outcome.
        let mut look_at = |chunk: &[u8]| {
            is_marked.get_or_insert(encoding_rs::Encoding::for_bom(chunk).is_some());
            has_return |= memchr::memchr(b'\r', chunk).is_some();
            has_feed = has_feed || memchr::memchr(b'\n', chunk).is_some();
            !has_feed || normalise == Normalise::Everything && !has_return
        };
        match &self.content {
            Content::Bytes(bytes) => _ = look_at(bytes),
            Content::File(file) => {
                let (mut chunk, mut offset) = (Buffer::default(), 0);
                while let length @ 1.. = Os::read_at(file, &mut chunk, offset)?
                    && look_at(&chunk[..length])
                {
                    offset += length as u64;
                }
            }
        }
        Ok(match (has_return, has_feed) {
            // As old Macs and some spreadsheets write them.
            (true, false) => Some("\r"),
            (true, true) if normalise == Normalise::Everything => Some("\r\n"),
            _ => (is_marked == Some(true)).then_some("\r\n"),
        })
    }

    /// For a program that opens it. Text that is in no file yet is written into `temporary`.
    pub fn path(&self, temporary: &Path) -> Result<&Path, Failure> {
        if let Some(path) = self.original.as_deref().or(self.copy.get().map(|copy| &**copy)) {
            return Ok(path);
        }
        let write = || {
            let mut copy = NamedTempFile::new_in(temporary)?;
            io::copy(&mut self.reader()?, copy.as_file_mut()).map(|_| copy.into_temp_path())
        };
        let copy = write().map_err(Failure::at("write in", temporary))?;
        Ok(self.copy.get_or_init(|| copy))
    }

    /// For one run.
    pub fn stdin(&self) -> io::Result<Stdin<'_>> {
        match &self.content {
            Content::Bytes(bytes) => Ok(Stdin::Bytes(bytes)),
            Content::File(file) => (&*file).rewind().map(|()| Stdin::File(file)),
        }
    }

    /// From the start.
    pub fn reader(&self) -> io::Result<Box<dyn ReadSeek + '_>> {
        match &self.content {
            Content::Bytes(bytes) => Ok(Box::new(io::Cursor::new(bytes))),
            Content::File(file) => (&*file).rewind().map(|()| Box::new(file) as _),
        }
    }

    /// Whether the file holds these bytes at this offset.
    pub(super) fn holds_at(
        &self,
        offset: u64,
        wanted: &[u8],
        buffer: &mut Option<Buffer>,
    ) -> io::Result<bool> {
        if offset + wanted.len() as u64 > self.length {
            return Ok(false);
        }
        let file = match &self.content {
            Content::Bytes(bytes) => return Ok(bytes[offset as usize..].starts_with(wanted)),
            Content::File(file) => file,
        };
        let buffer = buffer.get_or_insert_default();
        let step = buffer.len();
        for (part, offset) in wanted.chunks(step).zip((offset..).step_by(step)) {
            Os::read_exact_at(file, &mut buffer[..part.len()], offset)?;
            if !buffer.starts_with(part) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn write_normalised(original: impl Read, line_end: &str, mut out: impl Write) -> io::Result<()> {
    // Bytes that are not UTF-8 pass through, so that two different ones never compare equal.
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(original);
    let mut chunk = Vec::new();
    while (&mut text).take(CHUNK_BYTES as u64).read_to_end(&mut chunk)? > 0 {
        // A carriage return at the end waits for what follows it.
        let whole = chunk.len() - usize::from(chunk.ends_with(b"\r"));
        out.write_all(&chunk[..whole].replace(line_end, "\n"))?;
        chunk.drain(..whole);
    }
    out.write_all(&chunk.replace(line_end, "\n"))?;
    out.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalised(bytes: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        write_normalised(bytes, "\r\n", &mut out).unwrap();
        out
    }

    #[test]
    fn only_marks_and_line_ends_change() {
        assert_eq!(normalised(b"\xef\xbb\xbfa\xff\r\nb\rc\r"), b"a\xff\nb\rc\r");
        assert_eq!(normalised(b"\xfe\xff\xac\x00\x00\r\x00\n"), "가\n".as_bytes());
    }

    #[test]
    fn a_line_end_across_two_chunks() {
        let start = vec![b'x'; CHUNK_BYTES - 1];
        assert_eq!(normalised(&[&start[..], b"\r\ny"].concat()), [&start[..], b"\ny"].concat());
    }
}
