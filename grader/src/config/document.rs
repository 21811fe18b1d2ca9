//! A settings file, and errors that point into it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;

use super::{ConfigError, Place};
use crate::model::{MIB, slashed, text};

const MAX_SETTINGS_BYTES: u64 = 4 * MIB;

/// A value that can only be checked later, once the problem's files are known.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
    /// Whether it came from `[defaults]`, which need not apply to every problem.
    pub is_default: bool,
}

/// The default stands for the command line.
#[derive(Debug, Default)]
pub struct Document {
    /// What relative paths in it start from.
    pub folder: PathBuf,
    label: Option<String>,
    text: String,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn read(path: &Path, root: &Path) -> Result<Self, ConfigError> {
        let label = slashed(path.strip_prefix(root).unwrap_or(path));
        let text = read_text(path)
            .map_err(|error| ConfigError::in_file(&label, format!("cannot read {label}: {error}")))?;
        Ok(Self::new(path.parent().unwrap_or(root), label, text))
    }

    pub fn new(folder: &Path, label: String, text: String) -> Self {
        let line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1).collect();
        Self { folder: folder.to_owned(), label: Some(label), text, line_starts }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        toml::from_str(&self.text).map_err(|error| self.explain(&error))
    }

    pub fn tree(&self) -> Result<toml::de::DeTable<'_>, ConfigError> {
        toml::de::DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &toml::de::Error) -> ConfigError {
        self.error_at(error.span().map_or(0, |span| span.start), error.message().trim())
    }

    /// An error that shows the line.
    pub fn error_at(&self, offset: usize, cause: &str) -> ConfigError {
        let line = self.text.lines().nth(self.line_at(offset) - 1).unwrap_or_default();
        self.place_at(offset).error(format!("{cause}\n    {:.100}", line.trim()))
    }

    /// A key or a value as it was typed.
    pub fn spelling<T>(&self, value: &Spanned<T>) -> &str {
        self.text.get(value.span()).unwrap_or_default()
    }

    pub fn place<T>(&self, value: &Spanned<T>) -> Place {
        self.place_at(value.span().start)
    }

    fn place_at(&self, offset: usize) -> Place {
        self.label.as_ref().map_or(Place::COMMAND_LINE, |file| Place::line(file, self.line_at(offset)))
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) + 1
    }
}

/// The text of a settings file of any format, as any editor saved it.
pub fn read_text(path: &Path) -> io::Result<String> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SETTINGS_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_SETTINGS_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {}", text::size(MAX_SETTINGS_BYTES))));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The entry of a folder that has this name in any letter case.
pub fn find_file(folder: &Path, name: &str) -> Option<PathBuf> {
    let capitalised = name[..1].to_uppercase() + &name[1..];
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let (loud_stem, loud_extension) =
        (format!("{}.{extension}", stem.to_uppercase()), format!("{stem}.{}", extension.to_uppercase()));
    [name, &capitalised, &name.to_uppercase(), &loud_stem, &loud_extension]
        .into_iter()
        .map(|spelling| folder.join(spelling))
        .find(|path| path.symlink_metadata().is_ok())
}

/// A path as a settings file in that folder spells it. No shell has expanded its `~`.
pub fn path_from(folder: &Path, written: &str) -> PathBuf {
    let below_home = written.strip_prefix("~/").or(written.strip_prefix("{home}/"));
    below_home
        .zip(std::env::home_dir())
        .map_or_else(|| folder.join(written), |(below, home)| home.join(below))
}
