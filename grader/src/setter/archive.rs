//! Unpacking a zip file that came from anywhere.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use zip::ZipArchive;

use super::{Result, SetterError, Setup, refuse};
use crate::config::normal_form;
use crate::model::{MIB, text};
use crate::process::{Os, Platform};

pub const MAX_BYTES: u64 = 1024 * MIB;
pub const MAX_ENTRIES: usize = 100_000;
const MAX_LINK_BYTES: u64 = 4096;
/// How many links may lead to one another.
const MAX_LINK_STEPS: usize = 8;

pub fn too_large<T>() -> Result<T> {
    let (bytes, entries) = (text::size(MAX_BYTES), text::count(MAX_ENTRIES, "file"));
    refuse(format!("it holds more than {bytes} or {entries}; put the cases in the testcase folder yourself"))
}

/// Fills an empty folder. It gets no links: one within the archive becomes the file that it leads to.
pub fn unpack(setup: Setup, archive: &Path, folder: &Path) -> Result<()> {
    let unreadable = |error| {
        SetterError::Cause(format!(
            "it is neither a folder nor a zip file that can be read ({error}); unpack it first"
        ))
    };
    let mut zip = ZipArchive::new(BufReader::new(File::open(archive)?)).map_err(unreadable)?;
    if zip.len() > MAX_ENTRIES || zip.decompressed_size().is_some_and(|size| size > MAX_BYTES.into()) {
        return too_large();
    }
    if zip.has_duplicate_names() {
        return refuse("it holds two files of the same name");
    }
    if zip.file_names_raw().any(|name| std::str::from_utf8(name).is_err()) {
        setup.warn(
            "some names in the archive are not UTF-8, so they may look garbled; the data is not affected",
        );
    }
    let names =
        zip.file_names().map(|name| inside("", &name.map_err(unreadable)?)).collect::<Result<Vec<_>>>()?;

    let (mut room, mut links) = (MAX_BYTES, Vec::new());
    for (index, name) in names.into_iter().enumerate() {
        setup.go_on()?;
        let mut entry = zip.by_index(index).map_err(unreadable)?;
        if entry.is_symlink() {
            let mut target = Vec::new();
            entry.take(MAX_LINK_BYTES).read_to_end(&mut target)?;
            let above = name.rsplit_once('/').map_or("", |(above, _)| above);
            let target = inside(above, &String::from_utf8_lossy(&target));
            links.push((target.or(refuse(format!("{name} is a link that leads out of it")))?, name));
        } else if !entry.is_dir() && !entry.name_raw().ends_with(b"\\") {
            write(folder, &name, &mut entry, &mut room)?;
        }
    }
    for _ in 0..MAX_LINK_STEPS {
        let (ready, waiting): (Vec<_>, _) =
            links.into_iter().partition(|(target, _)| folder.join(target).is_file());
        for (target, name) in ready {
            setup.go_on()?;
            write(folder, &name, File::open(folder.join(target))?, &mut room)?;
        }
        links = waiting;
    }
    if !links.is_empty() {
        let names = text::some_of(links.iter().map(|(_, name)| name), 5);
        return refuse(format!("it has links that lead to none of its files ({names}); unpack it first"));
    }
    Ok(())
}

/// Where a path leads from a folder of the archive, unless that is outside.
fn inside(from: &str, path: &str) -> Result<String> {
    let outside = || refuse(format!("the path {path} leads out of its folder"));
    if path.starts_with(['/', '\\']) || matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]) {
        return outside();
    }
    let mut parts = Vec::new();
    for part in from.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.pop().is_none() => return outside(),
            ".." => {}
            part if let Some(fault) = Os::fault_of_name(part) => {
                return refuse(format!("cannot unpack {path}: {fault}"));
            }
            part => parts.push(part),
        }
    }
    Ok(normal_form(&parts.join("/")).into_owned())
}

/// Counts the bytes that really come out, whatever the archive declares.
fn write(folder: &Path, name: &str, content: impl Read, room: &mut u64) -> Result<()> {
    let path = folder.join(name);
    let created = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| File::create_new(&path));
    let written = match created.and_then(|mut file| io::copy(&mut content.take(*room + 1), &mut file)) {
        Ok(written) => written,
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return refuse(format!(
                "it holds {name} twice, or in two spellings that this disk takes for one"
            ));
        }
        Err(error) => return refuse(format!("cannot unpack {name}: {error}")),
    };
    *room = room.checked_sub(written).map_or_else(too_large, Ok)?;
    Ok(())
}
