//! Writing one student's files into a staging folder, with their own archives opened.
//!
//! A file is staged under a number, and its name is only data. So no name can lead anywhere.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::download::{self, Download};
use super::error::{ClassError, Result, refuse};
use crate::config::normal_form;
use crate::model::{MIB, text};
use crate::process::{Os, Platform};
use crate::report::portable;
use crate::suite::is_clutter;

/// For each student, with what their archives hold.
const MAX_BYTES: u64 = 256 * MIB;
const MAX_FILES: usize = 10_000;
/// Of archives within archives.
const MAX_NESTING: usize = 3;
const MAX_DEPTH: usize = 32;
const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 1024;
const TARS: [&str; 3] = [".tar.gz", ".tgz", ".tar"];

#[derive(Debug)]
pub struct Staged {
    /// A safe path, with `/` between its parts.
    pub name: String,
    pub file: PathBuf,
    pub digest: String,
}

/// A file, or an archive with what it held.
#[derive(Debug)]
pub enum Unpacked {
    File(Staged),
    Archive { stem: String, within: Vec<Unpacked> },
}

/// What could not be used, with the file that it is or lies in, if there is one to keep.
#[derive(Debug)]
pub struct Trouble {
    pub name: String,
    pub cause: String,
    pub file: Option<PathBuf>,
}

pub struct Stage<'a> {
    folder: &'a Path,
    written_files: usize,
    written_bytes: u64,
    /// What the present student has left.
    room: (u64, usize),
    troubles: Vec<Trouble>,
    /// What is the machine's fault, and no student's.
    failure: Option<ClassError>,
}

pub fn archive_stem(name: &str) -> Option<&str> {
    [".zip"].into_iter().chain(TARS).find_map(|extension| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        end.eq_ignore_ascii_case(extension).then_some(stem)
    })
}

impl<'a> Stage<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, written_files: 0, written_bytes: 0, room: (0, 0), troubles: Vec::new(), failure: None }
    }

    pub fn student(
        &mut self,
        download: &mut Download,
        files: &[(String, usize)],
    ) -> Result<(Vec<Unpacked>, Vec<Trouble>)> {
        self.room = (MAX_BYTES, MAX_FILES);
        let mut unpacked = Vec::new();
        // Plain files first, so that a huge archive takes no room from them.
        let (archives, plain): (Vec<_>, Vec<_>) =
            files.iter().partition(|(name, _)| archive_stem(name).is_some());
        for (name, item) in plain.into_iter().chain(archives) {
            match self.item(download, *item, name, 0) {
                Ok(found) => unpacked.extend(found),
                Err(error) => {
                    self.troubles.push(Trouble { name: name.clone(), cause: error.to_string(), file: None })
                }
            }
        }
        self.failure.take().map_or(Ok(()), Err)?;
        if self.written_bytes > download::MAX_BYTES {
            return refuse(format!(
                "with its archives opened, {} holds more than {}",
                download.path.display(),
                text::size(download::MAX_BYTES)
            ));
        }
        Ok((unpacked, std::mem::take(&mut self.troubles)))
    }

    fn item(
        &mut self,
        download: &mut Download,
        index: usize,
        name: &str,
        nesting: usize,
    ) -> io::Result<Option<Unpacked>> {
        let (size, is_special) = (download.items[index].size, download.items[index].is_special);
        let Some(name) = self.admit(name, is_special) else { return Ok(None) };
        let staged = self.write(name, size, &mut download.reader(index)?)?;
        Ok(self.opened(staged, nesting))
    }

    /// The name under which an entry is kept. None for clutter, and for what is trouble.
    fn admit(&mut self, written: &str, is_special: bool) -> Option<String> {
        let name = normal_form(&written.replace('\\', "/")).into_owned();
        let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let cause = if name.starts_with('/') || name.get(1..3) == Some(":/") || parts.contains(&"..") {
            "leads out of its folder"
        } else if parts.is_empty() || parts.iter().any(|part| is_clutter(&self.folder.join(part))) {
            return None;
        } else if is_special {
            "is a link or a device"
        } else if parts.len() > MAX_DEPTH
            || name.len() > MAX_PATH_BYTES
            || parts.iter().any(|part| part.len() > MAX_NAME_BYTES)
        {
            "has too long a path"
        } else {
            let fit = |part: &&str| Os::fault_of_name(part).map_or(part.to_string(), |_| portable(part));
            return Some(parts.iter().map(fit).collect::<Vec<_>>().join("/").replace(char::is_control, "_"));
        };
        self.troubles.push(Trouble {
            name: format!("{written:.200}"),
            cause: format!("it {cause}"),
            file: None,
        });
        None
    }

    /// No more is read than the entry declares.
    fn write(&mut self, name: String, size: u64, content: &mut dyn Read) -> io::Result<Staged> {
        self.room = self.room.0.checked_sub(size).zip(self.room.1.checked_sub(1)).ok_or_else(too_large)?;
        (self.written_files, self.written_bytes) = (self.written_files + 1, self.written_bytes + size);
        let path = self.folder.join(self.written_files.to_string());
        let mut fail = |error: io::Error| {
            let kind = error.kind();
            self.failure = Some(ClassError::at("write in", self.folder)(error));
            io::Error::from(kind)
        };
        let mut file = File::create_new(&path).map_err(&mut fail)?;
        let (mut content, mut digest) = (content.take(size + 1), blake3::Hasher::new());
        let mut buffer = vec![0; (size + 1).min(64 << 10) as usize];
        while let length @ 1.. = content.read(&mut buffer)? {
            digest.update(&buffer[..length]);
            file.write_all(&buffer[..length]).map_err(&mut fail)?;
        }
        match digest.count() == size {
            true => Ok(Staged { name, file: path, digest: short_digest(digest.finalize()) }),
            false => Err(io::Error::other("it is cut short, or not of the size that it declares")),
        }
    }

    /// An archive that fails halfway gives nothing, as half a program would be marked for the whole.
    fn opened(&mut self, staged: Staged, nesting: usize) -> Option<Unpacked> {
        let Some(stem) = archive_stem(&staged.name).map(String::from) else {
            return Some(Unpacked::File(staged));
        };
        let (room, first_file, first_trouble) = (self.room, self.written_files + 1, self.troubles.len());
        let within = match nesting {
            MAX_NESTING.. => Err(io::Error::other(format!("archives may lie {MAX_NESTING} deep"))),
            _ if staged.name.to_lowercase().ends_with(".zip") => self.zip(&staged.file, nesting + 1),
            _ => self.tar(&staged.file, nesting + 1),
        };
        match within {
            Ok(within) => {
                let inner = self.troubles[first_trouble..].iter_mut();
                inner.for_each(|trouble| trouble.name = format!("{}/{}", staged.name, trouble.name));
                Some(Unpacked::Archive { stem, within })
            }
            Err(error) => {
                (first_file..=self.written_files)
                    .for_each(|number| _ = fs::remove_file(self.folder.join(number.to_string())));
                self.room = room;
                self.troubles.truncate(first_trouble);
                self.troubles.push(Trouble {
                    name: staged.name,
                    cause: format!("it cannot be opened ({error})"),
                    file: Some(staged.file),
                });
                None
            }
        }
    }

    fn zip(&mut self, path: &Path, nesting: usize) -> io::Result<Vec<Unpacked>> {
        let mut archive = Download::of_zip(path)?;
        let kept = archive
            .items
            .iter()
            .filter(|item| !item.name.split('/').any(|part| is_clutter(&self.folder.join(part))));
        let (bytes, files) =
            kept.fold((0_u64, 0), |(bytes, files), item| (bytes.saturating_add(item.size), files + 1));
        if bytes > self.room.0 || files > self.room.1 {
            return Err(too_large());
        }
        let names: Vec<String> = archive.items.iter().map(|item| item.name.clone()).collect();
        names
            .iter()
            .enumerate()
            .filter_map(|(index, name)| self.item(&mut archive, index, name, nesting).transpose())
            .collect()
    }

    fn tar(&mut self, path: &Path, nesting: usize) -> io::Result<Vec<Unpacked>> {
        // Its name does not tell: browsers take the gzip off, and students forget it.
        let mut file = BufReader::new(File::open(path)?);
        let is_gzip = io::BufRead::fill_buf(&mut file)?.starts_with(b"\x1f\x8b");
        let bytes: Box<dyn Read> =
            if is_gzip { Box::new(flate2::bufread::MultiGzDecoder::new(file)) } else { Box::new(file) };
        // A tar has no index, so even clutter has to be read through.
        let (mut archive, mut within) = (tar::Archive::new(bytes.take(MAX_BYTES)), Vec::new());
        for entry in archive.entries()? {
            let mut entry = entry?;
            let (kind, size) = (entry.header().entry_type(), entry.size());
            if size > MAX_BYTES || self.troubles.len() > MAX_FILES {
                return Err(too_large());
            } else if kind.is_dir() || kind.is_pax_global_extensions() {
                continue;
            }
            if let Some(name) = self.admit(&String::from_utf8_lossy(&entry.path_bytes()), !kind.is_file()) {
                let staged = self.write(name, size, &mut entry)?;
                within.extend(self.opened(staged, nesting));
            }
        }
        if archive.into_inner().limit() == 0 { Err(too_large()) } else { Ok(within) }
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!(
        "one student may hand in {} and {}",
        text::size(MAX_BYTES),
        text::count(MAX_FILES, "file")
    ))
}

pub fn short_digest(hash: blake3::Hash) -> String {
    hash.to_hex()[..24].to_owned()
}
