//! The files of a package, and writing them as a folder or a zip file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cache::Digest;
use crate::judge::TestFile;
use crate::process::{Durability, Os, Platform, write_atomically};
use crate::setter::{Result, SetterError, refuse};
use crate::suite::{Data, label};

pub const MANIFEST: &str = "problem.yaml";
/// It starts the manifest's last line, which shows whether anyone has edited the package.
const SEAL: &str = "# Written by `grader export`: ";

enum Content {
    Bytes { bytes: Vec<u8>, is_executable: bool },
    Data { data: Data, is_exact: bool },
}

#[derive(Default)]
pub struct Tree(BTreeMap<String, Content>);

impl Tree {
    /// A file that starts with `#!` is executable.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let bytes: Vec<u8> = bytes.into();
        self.0.insert(name.into(), Content::Bytes { is_executable: bytes.starts_with(b"#!"), bytes });
    }

    pub fn add_data(&mut self, name: String, data: Data, is_exact: bool) {
        self.0.insert(name, Content::Data { data, is_exact });
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn each(
        &self,
        temporary: &Path,
        mut take: impl FnMut(&str, bool, &mut dyn Read) -> io::Result<()>,
    ) -> Result<()> {
        for (name, content) in &self.0 {
            match content {
                Content::Bytes { bytes, is_executable } => take(name, *is_executable, &mut bytes.as_slice()),
                Content::Data { data, is_exact } => {
                    take(name, false, &mut TestFile::input(data, *is_exact, temporary)?.reader()?)
                }
            }
            .map_err(SetterError::at("write", name.as_ref()))?;
        }
        Ok(())
    }

    /// It replaces only an earlier export that nobody has edited.
    pub fn write_folder(&self, target: &Path, temporary: &Path) -> Result<()> {
        let is_empty = fs::read_dir(target).is_ok_and(|mut entries| entries.next().is_none());
        let sealed = || seal(target).ok().filter(|(found, due)| found == due);
        if target.symlink_metadata().is_ok() && !is_empty && sealed().is_none() {
            let target = target.display();
            return refuse(format!(
                "{target} was not written by `export`, or was edited since; remove it, or choose another -o"
            ));
        }
        let parent = target.with_file_name("");
        let staging = tempfile::Builder::new()
            .prefix(".export")
            .tempdir_in(&parent)
            .map_err(SetterError::at("write in", &parent))?;
        let package = staging.path().join("new");
        self.each(temporary, |name, is_executable, content| {
            let path = package.join(name);
            fs::create_dir_all(path.with_file_name(""))?;
            io::copy(content, &mut File::create(&path)?)?;
            if is_executable { Os::make_executable(&path) } else { Ok(()) }
        })?;
        let replace = || {
            let (manifest, (_, due)) = (package.join(MANIFEST), seal(&package)?);
            fs::write(&manifest, format!("{}{SEAL}{due}\n", fs::read_to_string(&manifest)?))?;
            if target.exists() {
                fs::rename(target, staging.path().join("old"))?;
            }
            Os::rename(&package, target)
        };
        replace().map_err(SetterError::at("write", target))
    }

    /// With the files at its top, as DOMjudge takes it.
    pub fn write_zip(&self, target: &Path, temporary: &Path) -> Result<()> {
        let mut zip = ZipWriter::new(tempfile::tempfile_in(temporary)?);
        self.each(temporary, |name, is_executable, content| {
            let options =
                SimpleFileOptions::default().unix_permissions(if is_executable { 0o755 } else { 0o644 });
            zip.start_file(name, options.compression_level(Some(2)))?;
            io::copy(content, &mut zip).map(drop)
        })?;
        let finish = || {
            let mut file = zip.finish()?;
            io::Seek::rewind(&mut file)?;
            write_atomically(target, Durability::Ordinary, |out| io::copy(&mut file, out).map(drop))
        };
        finish().map_err(SetterError::at("write", target))
    }
}

/// The seal that a package has, and the one that its files call for.
fn seal(package: &Path) -> io::Result<(String, String)> {
    let manifest = fs::read_to_string(package.join(MANIFEST))?;
    let (settings, found) = manifest.split_once(SEAL).unwrap_or((&manifest, ""));
    let mut digest = Digest::new("export").with(settings);
    for entry in WalkDir::new(package).sort_by_file_name() {
        let path = entry?.into_path();
        if !path.is_dir() && path != package.join(MANIFEST) {
            digest.add(label(package, &path)).add_file(&path)?;
        }
    }
    Ok((found.trim().to_owned(), digest.hex()))
}
