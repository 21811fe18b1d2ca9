//! The files that a compiler is given: the sources themselves, or copies that it accepts.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::java;
use super::job::Job;
use super::source_text::{MAX_SOURCE_BYTES, normalise, text_of};
use crate::config::{Inputs, Staging};
use crate::model::{RealPath, slashed_bytes};
use crate::process::{Access, Os, Platform};
use crate::suite::{Outline, Source};

/// A normalised copy is kept in the build's output, as an interpreter has to run it from there.
const NORMALISED: &str = "normalised";

pub struct Staged {
    /// What `{source}` stands for.
    pub files: Vec<PathBuf>,
    /// What the compiler has to be told besides.
    pub flags: Vec<OsString>,
}

/// Copies go into `folder`, or into `output` where they have to last.
pub fn sources(job: &Job, root: &Path, folder: &Path, output: &Path) -> io::Result<Staged> {
    let language = job.language;
    let files = to_compile(job);
    // A project's own command may count on the source's real name and place.
    let staging = if language.has_custom_build && language.staging == Staging::Main {
        Staging::InPlace
    } else {
        language.staging
    };
    let mut staged = Staged { files: Vec::new(), flags: Vec::new() };
    for (index, file) in files.iter().enumerate() {
        let bytes = fs::read(file)?;
        let text = normalise(&bytes)?;
        let extension = language.extensions.first().map_or("", String::as_str);
        // Compilers take CRLF and a UTF-8 BOM, but not UTF-16.
        let is_accepted =
            text == bytes || (staging == Staging::InPlace && bytes.replace("\r\n", "\n").ends_with(&text));
        let copy = match staging {
            Staging::Main if files.len() == 1 => folder.join("Main").with_extension(extension),
            Staging::Main => folder.join(file.file_name().unwrap_or_default()),
            Staging::PublicClass => {
                let own_folder = if index == 0 { folder.to_owned() } else { folder.join(index.to_string()) };
                own_folder.join(java::public_class(&text).unwrap_or("Main".into())).with_extension(extension)
            }
            _ if is_accepted => {
                staged.files.push(from_root(root, file));
                continue;
            }
            _ => {
                if let (Inputs::Headers, Some(flag)) = (language.inputs, &language.beside_flag) {
                    let beside = Path::new(".").join(from_root(root, file)).with_file_name("");
                    staged.flags.extend([flag.into(), beside.into()]);
                }
                output.join(NORMALISED).join(file.file_name().unwrap_or_default())
            }
        };
        fs::create_dir_all(copy.with_file_name(""))?;
        // These compilers stop at a comment in a legacy encoding.
        let is_strict = matches!(staging, Staging::Main | Staging::PublicClass);
        if is_strict { fs::write(&copy, &*text.to_str_lossy()) } else { fs::write(&copy, &text) }?;
        staged.files.push(copy);
    }
    if staging == Staging::PublicClass {
        copy_resources(job, output)?;
    }
    if let (Inputs::Headers, Some(flag)) = (language.inputs, &language.folder_flag) {
        let folders = job.source.header_folders.iter().map(|folder| job.source.path.join(folder));
        staged.flags.extend(
            folders.flat_map(|folder| [flag.into(), Path::new(".").join(from_root(root, &folder)).into()]),
        );
    }
    Ok(staged)
}

/// An IDE puts the data files that lie among the sources beside the classes.
fn copy_resources(job: &Job, output: &Path) -> io::Result<()> {
    let entry = &job.source.entry;
    let package = output.join(java::package_folder(text_of(entry).unwrap_or_default().as_bytes()));
    for file in job.source.files() {
        let is_data = !job.language.claims(&file) && file.extension().is_none_or(|own| own != "class");
        if let Ok(below) = file.strip_prefix(entry.with_file_name(""))
            && is_data
            && file.metadata()?.len() <= MAX_SOURCE_BYTES
        {
            fs::create_dir_all(package.join(below).with_file_name(""))?;
            fs::copy(&file, package.join(below))?;
        }
    }
    Ok(())
}

impl Staged {
    /// Has the sources in a second language compiled as that, and not as the program's.
    pub fn set_guests_apart(&mut self, job: &Job) {
        let Some(guest) = &job.language.recognition.also_compiles else { return };
        let files = self.files.extract_if(.., |file| is_guest(job, file)).map(OsString::from);
        self.flags.extend(guest.flags.0.iter().map(OsString::from).chain(files));
    }
}

pub fn has_guests(job: &Job) -> bool {
    !job.language.has_custom_build
        && job.source.files().iter().any(|file| is_guest(job, file))
        && job.source.files().iter().any(|file| job.language.claims(file) && !is_guest(job, file))
}

fn is_guest(job: &Job, file: &Path) -> bool {
    let guest = job.language.recognition.also_compiles.as_ref();
    guest.is_some_and(|guest| file.extension().is_some_and(|own| own == guest.extension.as_str()))
}

/// The compiler finds a module's other packages itself.
pub fn in_place(job: &Job, is_module: bool) -> Staged {
    let folder = job.source.entry.with_file_name("");
    let mut files = to_compile(job);
    files.retain(|file| file.parent() == Some(&folder));
    let is_left = |file: PathBuf| {
        job.language.claims(&file) && !job.language.leaves_out(&file) && !files.contains(&file)
    };
    // Only given a folder does it pass over the sources for other systems.
    if is_module
        && files.len() > 1
        && !fs::read_dir(&folder).into_iter().flatten().flatten().map(|file| file.path()).any(is_left)
    {
        files = vec![folder];
    }
    Staged { files, flags: Vec::new() }
}

/// Copies the sources beside a program that its build may read, and returns the flags that name them.
pub fn neighbours(job: &Job, access: &Access, folder: &Path) -> io::Result<[OsString; 2]> {
    let entry = &job.source.entry;
    let may_read = |file: &Path| {
        let is_small = file.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_SOURCE_BYTES);
        is_small && file.real_path().is_ok_and(|real| access.readable().any(|top| real.starts_with(top)))
    };
    let mut files: Vec<PathBuf> =
        fs::read_dir(entry.with_file_name(""))?.flatten().map(|file| file.path()).collect();
    files.retain(|file| job.language.claims(file) && !job.language.leaves_out(file) && may_read(file));
    let read = files.iter().filter_map(|file| Some((file.as_path(), normalise(&fs::read(file).ok()?).ok()?)));
    java::source_path(entry, &read.collect::<Vec<_>>(), folder)
}

/// The copy to run in place of the source, if the build made one.
pub fn normalised_copy(output: &Path, source: &Source) -> Option<PathBuf> {
    Some(output.join(NORMALISED).join(source.entry.file_name()?)).filter(|copy| copy.is_file())
}

/// The entry file comes first.
fn to_compile(job: &Job) -> Vec<PathBuf> {
    let Job { source, language, .. } = job;
    let mut files = if language.compiles_all { source.files() } else { Vec::new() };
    // A source that another one includes is compiled as part of that.
    let may_include =
        |file: &&PathBuf| files.len() > 1 && (language.claims(file) || language.is_header(file));
    let included: Vec<PathBuf> =
        files.iter().filter(may_include).flat_map(|file| quoted_includes(file)).collect();
    files.retain(|file| {
        *file != source.entry
            && language.claims(file)
            && !language.leaves_out(file)
            && !included.contains(file)
    });
    files.insert(0, source.entry.clone());
    files
}

fn quoted_includes(file: &Path) -> Vec<PathBuf> {
    let includes = Outline::of(&text_of(file).unwrap_or_default(), false, &[]).includes;
    let quoted = includes.iter().filter(|include| include.is_quoted);
    quoted.map(|include| include.in_folder(file.parent().unwrap_or(file))).collect()
}

/// Short paths make for readable messages, but must not be taken for options.
fn from_root(root: &Path, file: &Path) -> PathBuf {
    let path = file.strip_prefix(root).unwrap_or(file);
    match path.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@' | b'+') => Path::new(".").join(path),
        _ => Os::path_from_bytes(&slashed_bytes(path)),
    }
}
