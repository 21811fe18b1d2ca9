//! Putting a student's staged files in place, around what the teacher has changed there.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use super::unpack::{Staged, Trouble, short_digest};
use crate::process::{Os, Platform, hash_of_file};
use crate::suite::{SET_ASIDE, SetAside};

#[derive(Default)]
pub struct Update {
    /// By its path below `SET_ASIDE`.
    pub set_aside: BTreeMap<String, SetAside>,
    /// What the teacher has to know, each starting with a file's name.
    pub faults: Vec<String>,
}

/// `before` is each file's digest at the last import.
pub fn apply(
    folder: &Path,
    before: &BTreeMap<String, String>,
    files: &BTreeMap<String, Staged>,
    troubles: Vec<Trouble>,
) -> io::Result<Update> {
    // Deleting the whole folder is how a teacher takes all their edits back.
    let none = BTreeMap::new();
    let before = if folder.exists() { before } else { &none };
    fs::create_dir_all(folder)?;
    let mut update = Update::default();
    for (name, old) in before.iter().filter(|(name, _)| !files.contains_key(*name)) {
        let path = folder.join(name);
        match digest_at(&path) {
            Some(now) if now == *old => {
                fs::remove_file(&path)?;
                let _ = path
                    .ancestors()
                    .skip(1)
                    .take_while(|above| *above != folder)
                    .try_for_each(fs::remove_dir);
            }
            Some(_) => update
                .faults
                .push(format!("{name} is no longer handed in, but you edited it, so it stays and is graded")),
            None => {}
        }
    }
    for (name, new) in files.iter().filter(|(name, new)| before.get(*name) != Some(&new.digest)) {
        let path = folder.join(name);
        let now = digest_at(&path);
        if now.as_ref() == Some(&new.digest) {
            continue;
        }
        let is_untouched = now.as_ref() == before.get(name);
        if !is_untouched || fs::create_dir_all(path.with_file_name("")).is_err() {
            let is_twin = |other: &String| other != name && other.to_lowercase() == name.to_lowercase();
            let cause = match files.keys().any(is_twin) && !before.contains_key(name) {
                true => "its name differs from another only in case, which this disk does not tell apart",
                false => "it came in after the teacher had edited, moved or deleted that file",
            };
            update.keep(folder, name, cause, &new.file)?;
        } else {
            Os::rename(&new.file, &path)?;
        }
    }
    for Trouble { name, cause, file } in troubles {
        match file {
            Some(file) => update.keep(folder, &name, &cause, &file)?,
            None => update.faults.push(format!("{name} is left out: {cause}")),
        }
    }
    Ok(update)
}

/// Removes what an earlier attempt left waiting, unless the teacher has worked on it.
pub fn clear_set_aside(folder: &Path, waiting: BTreeMap<String, SetAside>) {
    let aside = folder.join(SET_ASIDE);
    for (name, SetAside { digest, .. }) in waiting {
        if digest_at(&aside.join(&name)) == Some(digest) {
            let _ = fs::remove_file(aside.join(name));
        }
    }
    let _ = fs::remove_dir(aside);
}

impl Update {
    fn keep(&mut self, folder: &Path, name: &str, cause: &str, file: &Path) -> io::Result<()> {
        // One flat name, so that a file and a folder cannot clash here.
        let flat = name.replace('/', "_");
        let flat = &flat[flat.ceil_char_boundary(flat.len().saturating_sub(200))..];
        let (aside, digest, mut flat) =
            (folder.join(SET_ASIDE), digest_at(file).unwrap_or_default(), flat.to_owned());
        while digest_at(&aside.join(&flat)).is_some_and(|there| there != digest) {
            flat.insert(0, '_');
        }
        fs::create_dir_all(&aside)?;
        Os::rename(file, &aside.join(&flat))?;
        self.set_aside.insert(flat, SetAside { cause: cause.into(), digest });
        self.faults.push(format!("{name} is put in {SET_ASIDE}/ and is not graded: {cause}"));
        Ok(())
    }
}

/// None where nothing is. Anything but a plain file differs from every digest.
fn digest_at(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().map(|_| hash_of_file(path).map(short_digest).unwrap_or_default())
}
