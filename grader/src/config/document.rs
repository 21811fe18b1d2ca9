//! A settings file, and errors that point into it.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;

use super::did_you_mean;
use crate::model::{MIB, text};

const MAX_SETTINGS_BYTES: u64 = 4 * MIB;

/// Settings that cannot be used. The text names the file, the line and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub(crate) String);

/// A line of a settings file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    file: String,
    line: usize,
}

impl Place {
    pub fn error(&self, cause: impl fmt::Display) -> ConfigError {
        ConfigError(format!("{self}: {cause}"))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// A value that can only be checked later, once the problem's files are known.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
    /// Whether it came from `[defaults]`, which need not apply to every problem.
    pub is_default: bool,
}

#[derive(Debug, Default)]
pub struct Document {
    /// What relative paths in it start from.
    pub folder: PathBuf,
    label: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn read(path: &Path, root: &Path) -> Result<Self, ConfigError> {
        let label = path.strip_prefix(root).unwrap_or(path).display().to_string();
        let text = read_text(path).map_err(|error| ConfigError(format!("cannot read {label}: {error}")))?;
        Ok(Self::new(path.parent().unwrap_or(root), label, text))
    }

    pub fn new(folder: &Path, label: String, text: String) -> Self {
        let line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1).collect();
        Self { folder: folder.to_owned(), label, text, line_starts }
    }

    pub fn parse<T: DeserializeOwned>(
        &self,
        advice: impl Fn(&str) -> Option<String>,
    ) -> Result<T, ConfigError> {
        toml::from_str(&self.text).map_err(|error| {
            let place = self.place_at(error.span().map_or(0, |span| span.start));
            let line = self.text.lines().nth(place.line - 1).unwrap_or_default();
            let shown: String = line.trim().chars().take(100).collect();
            place.error(format!("{}\n    {shown}", explain(error.message().trim(), advice)))
        })
    }

    /// None when it is no TOML, which `parse` explains.
    pub fn tree(&self) -> Option<toml::de::DeTable<'_>> {
        toml::de::DeTable::parse(&self.text).ok().map(Spanned::into_inner)
    }

    /// A key or a value as it was typed.
    pub fn spelling<T>(&self, value: &Spanned<T>) -> &str {
        self.text.get(value.span()).unwrap_or_default()
    }

    pub fn place<T>(&self, value: &Spanned<T>) -> Place {
        self.place_at(value.span().start)
    }

    fn place_at(&self, offset: usize) -> Place {
        Place {
            file: self.label.clone(),
            line: self.line_starts.partition_point(|&start| start <= offset) + 1,
        }
    }
}

/// Puts serde's complaint in a user's words, with the nearest valid name for an unknown key.
fn explain(message: &str, advice: impl Fn(&str) -> Option<String>) -> String {
    if !message.starts_with("unknown field `") {
        return message.replace("expected f64", "expected a number, with no quotes or unit");
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    let key = quoted.next().unwrap_or_default();
    let help = advice(key).unwrap_or_else(|| match did_you_mean(key, quoted.clone()) {
        nearest if nearest.is_empty() => format!("; the keys here are {}", text::some_of(quoted, 30)),
        nearest => nearest,
    });
    format!("unknown key `{key}`{help}")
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
