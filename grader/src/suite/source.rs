//! A program's name and files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::walk::{self, Kind};
use super::{ReadScope, Source};
use crate::config::{Flags, Language, Project};
use crate::model::{RealPath, slashed};
use crate::process::{Os, Platform};

/// A path as reports show it: from the project's root.
pub fn label(root: &Path, path: &Path) -> String {
    match path.strip_prefix(root) {
        Ok(below) if below.as_os_str().is_empty() => ".".into(),
        Ok(below) => walk::name_below(Path::new(""), below),
        Err(_) => slashed(path),
    }
}

/// The language of a folder of output files, which is how an output-only task is handed in.
pub(super) const OUTPUTS: &str = "outputs";
/// That of a folder which brings its own `build` or `run` script.
pub(super) const SCRIPTED: &str = "script";

impl Source {
    pub fn is_scripted(&self) -> bool {
        self.language_name() == SCRIPTED
    }

    pub fn is_outputs(&self) -> bool {
        self.language_name() == OUTPUTS
    }

    /// A program in one file.
    pub(super) fn new(
        label: String,
        path: &Path,
        language: Option<Arc<Language>>,
        read_scope: ReadScope,
    ) -> Self {
        Self {
            label,
            path: path.to_owned(),
            entry: path.to_owned(),
            members: Vec::new(),
            header_folders: Vec::new(),
            main_class: None,
            language,
            has_stated_language: false,
            is_local: false,
            is_sanitized: false,
            read_scope,
            overlay: None,
            fault: None,
        }
    }

    /// The grader's own program in a language, whatever the project says of its extension.
    pub fn of_sample(path: &Path, language: &Arc<Language>) -> Self {
        Self::new(
            format!("the sample in {}", language.name),
            path,
            Some(language.clone()),
            ReadScope::Project,
        )
    }

    /// A source in a known language, or an executable.
    pub(super) fn of_file(project: &Project, path: &Path, read_scope: ReadScope) -> Option<Self> {
        let language = project.languages.of_file(path).cloned();
        (language.is_some() || is_executable(path))
            .then(|| Self::new(label(&project.root, path), path, language, read_scope))
    }

    /// Whether it is a build tool's library, test or script, and so no program.
    pub(super) fn is_support(&self) -> bool {
        self.language.as_ref().is_some_and(|language| language.recognition.is_support(&self.entry))
    }

    /// In place of any flags that it had.
    pub(super) fn set_flags(&mut self, flags: &Flags) {
        self.is_local = flags.is_local;
        self.language = self.language.as_ref().map(|language| flags.added_to(language));
    }

    pub fn is_students(&self) -> bool {
        matches!(self.read_scope, ReadScope::Own(_))
    }

    pub fn language_name(&self) -> &str {
        self.language.as_ref().map_or("executable", |language| &language.name)
    }

    /// Every file of the program, with those that a package adds, in a fixed order.
    pub fn files(&self) -> Vec<PathBuf> {
        let added = self.overlay.iter().flat_map(|overlay| &overlay.files).map(|(_, file)| file.clone());
        self.own_files().into_iter().chain(added).collect()
    }

    pub fn own_files(&self) -> Vec<PathBuf> {
        if self.path == self.entry {
            return vec![self.path.clone()];
        } else if !self.members.is_empty() {
            return self.members.clone();
        }
        let entries = walk::list(&self.path, usize::MAX, |_| true);
        // The grader reads these unconfined, so a student's link must not lead it elsewhere.
        let is_own = |path: &Path| match &self.read_scope {
            ReadScope::Own(own) => stays_within(path, own),
            _ => true,
        };
        let files = entries.into_iter().filter(|entry| entry.kind == Kind::File && is_own(&entry.path));
        let mut files: Vec<PathBuf> = files.map(|entry| entry.path).collect();
        files.sort();
        files
    }
}

/// The path without `..`, but still with its own name if it is a link.
pub fn without_dots(path: &Path) -> std::io::Result<PathBuf> {
    let real = path.real_path()?;
    match path.parent().filter(|parent| !parent.as_os_str().is_empty()).zip(path.file_name()) {
        Some((parent, name)) => Ok(parent.real_path()?.join(name)),
        None => Ok(real),
    }
}

/// Whether a path, with every link followed, is still inside `own`, which may not be a link to a file.
pub(super) fn stays_within(path: &Path, own: &Path) -> bool {
    let own = if own.is_dir() { own.real_path() } else { without_dots(own) };
    path.real_path().is_ok_and(|real| own.is_ok_and(|own| real.starts_with(own)))
}

/// Whether a file holds machine code, whatever its mode: Git on Windows keeps none.
pub fn is_compiled_program(path: &Path) -> bool {
    const MAGIC: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\x00"];
    let mut start = [0; 4];
    Os::open_without_waiting(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && MAGIC.contains(&&start[..])
}

/// The mode alone is no evidence: on a disk shared with Windows, every file has it.
pub(super) fn is_executable(path: &Path) -> bool {
    const MAGIC: [&[u8]; 4] = [b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let is_library = path
        .extension()
        .is_some_and(|extension| ["so", "o", "dylib", "class"].iter().any(|known| extension == *known));
    let mut start = [0; 4];
    !is_library
        && path.metadata().is_ok_and(|metadata| Os::is_executable(&metadata))
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && (MAGIC.iter().any(|magic| start.starts_with(magic)) || has_programs_extension(path))
}

fn has_programs_extension(path: &Path) -> bool {
    path.extension().is_some_and(|own| !own.is_empty() && own.eq_ignore_ascii_case(Os::PROGRAM_EXTENSION))
}

/// Editors on Windows leave `x.exe` beside `x.cpp`, and GCC leaves `a.exe`.
pub(super) fn is_built_beside(project: &Project, path: &Path) -> bool {
    let is_its_source = |other: PathBuf| {
        project.languages.of_extension(&other).is_some()
            && (other.file_stem() == path.file_stem() || path.file_stem().is_some_and(|stem| stem == "a"))
    };
    has_programs_extension(path)
        && path
            .with_file_name("")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .any(is_its_source)
}
