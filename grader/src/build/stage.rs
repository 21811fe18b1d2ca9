//! The files that a compiler is given: the sources themselves, or copies that it accepts.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::builder::Job;
use super::inputs::quoted_includes;
use super::jvm;
use crate::config::Staging;
use crate::suite::Source;

/// A tidied copy is kept in the build's output, as an interpreter has to run it from there.
const TIDIED: &str = "tidied";

/// Copies go into `folder`, or into `output` where they have to last.
pub fn sources(job: &Job, root: &Path, folder: &Path, output: &Path) -> io::Result<Vec<PathBuf>> {
    let Job { source, language, .. } = job;
    let mut files = if language.compiles_all { source.files() } else { Vec::new() };
    // A source that another one includes is compiled as part of that.
    let included: Vec<PathBuf> = files.iter().flat_map(|file| quoted_includes(file)).collect();
    files.retain(|file| *file != source.entry && language.claims(file) && !included.contains(file));
    files.insert(0, source.entry.clone());
    // A project's own command may count on the source's real name and place.
    let staging = if language.has_custom_build && language.staging == Staging::Main {
        Staging::InPlace
    } else {
        language.staging
    };

    let stage = |(index, file): (usize, &PathBuf)| {
        let bytes = fs::read(file)?;
        let tidy = tidy(&bytes);
        let ending = language.extensions.first().map_or("", String::as_str);
        let copy = match staging {
            Staging::Main if files.len() == 1 => folder.join("Main").with_extension(ending),
            Staging::Main => folder.join(file.file_name().unwrap_or_default()),
            Staging::PublicClass => {
                let own_folder = if index == 0 { folder.to_owned() } else { folder.join(index.to_string()) };
                let named =
                    jvm::public_class(&tidy).map(|class| own_folder.join(class).with_extension(ending));
                named.unwrap_or(own_folder.join("Main").with_extension(ending))
            }
            // Compilers take CRLF and a UTF-8 BOM, but not UTF-16.
            _ if tidy == bytes || (staging == Staging::InPlace && !is_utf16(&bytes)) => {
                return Ok(from_root(root, file));
            }
            _ => output.join(TIDIED).join(file.file_name().unwrap_or_default()),
        };
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        // These compilers stop at a comment in a legacy encoding.
        let is_strict = matches!(staging, Staging::Main | Staging::PublicClass);
        if is_strict { fs::write(&copy, &*tidy.to_str_lossy()) } else { fs::write(&copy, &tidy) }
            .map(|()| copy)
    };
    files.iter().enumerate().map(stage).collect()
}

/// The copy to run in place of the source, if the build made one.
pub fn tidied_copy(output: &Path, source: &Source) -> Option<PathBuf> {
    Some(output.join(TIDIED).join(source.entry.file_name()?)).filter(|copy| copy.is_file())
}

fn is_utf16(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8)
}

fn tidy(bytes: &[u8]) -> Vec<u8> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.as_bytes().replace("\r\n", "\n"),
        None => bytes.replace("\r\n", "\n"),
    }
}

/// Short paths make for readable messages, but must not be taken for options.
fn from_root(root: &Path, file: &Path) -> PathBuf {
    let is_plain =
        |path: &&Path| !matches!(path.as_os_str().as_encoded_bytes().first(), Some(b'-' | b'@' | b'+'));
    file.strip_prefix(root).ok().filter(is_plain).unwrap_or(file).to_owned()
}
