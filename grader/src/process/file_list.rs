//! The list that tells the grader's copies of failing cases from the user's own files.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::model::slashed;

const OPENING: &str = "# Written by grader, which may replace these files.\n";

/// Each file's digest, by its path from the list's folder.
#[derive(Debug, Default)]
pub struct FileList(pub BTreeMap<String, String>);

impl FileList {
    pub const NAME: &str = "files.txt";

    /// None where there is no list, or the file of that name is someone else's. A link is not followed.
    pub fn of(folder: &Path) -> Option<Self> {
        let path = folder.join(Self::NAME);
        path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        let (mut file, mut opening, mut rest) = (File::open(path).ok()?, [0; OPENING.len()], String::new());
        file.read_exact(&mut opening).ok().filter(|()| opening == OPENING.as_bytes())?;
        file.read_to_string(&mut rest).ok()?;
        let lines = rest.lines().filter_map(|line| line.split_once("  "));
        Some(Self(lines.map(|(digest, path)| (path.to_owned(), digest.to_owned())).collect()))
    }

    /// Whether `file` is the list in `folder`, or on it.
    pub fn covers(&self, folder: &Path, file: &Path) -> bool {
        let below = file.strip_prefix(folder).map(slashed);
        below.is_ok_and(|below| below == Self::NAME || self.0.contains_key(&below))
    }
}

impl fmt::Display for FileList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(OPENING)?;
        self.0.iter().try_for_each(|(path, digest)| writeln!(out, "{digest}  {path}"))
    }
}
