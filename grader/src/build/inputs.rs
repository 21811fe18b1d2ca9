//! What a build depended on besides its key, and whether that is still the same.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::command::Values;
use super::context::Context;
use super::failure::BuildFailure;
use super::job::Job;
use super::read_scope::{HEADER_VARIABLES, folders_in};
use super::source_text::text_of;
use super::survey::{Surveys, View};
use crate::cache::{Digest, Draft, Entry, Stamp};
use crate::config::Inputs;
use crate::process::{Os, Platform};
use crate::suite::Outline;

/// Words by which a source has a compiler look at files that it does not list.
const UNLISTED: [(&str, View); 4] = [
    ("__has_include", View::Names),
    ("__has_embed", View::Names),
    (".incbin", View::Contents),
    (".include", View::Contents),
];

/// What a build that has just ended turned out to depend on. A relative path counts from the root.
#[derive(Default)]
pub struct Finding {
    pub read: Vec<PathBuf>,
    /// Files that would have been read if they were there.
    pub rivals: Vec<PathBuf>,
    /// What counts of everything that it could read.
    pub scope: Option<View>,
    /// Whether the program may hold the path of the project or of the cache.
    pub is_bound_to_place: bool,
    /// What the compiler warned of, which is kept with the build.
    pub warnings: Vec<String>,
}

/// A finished build.
#[derive(Clone)]
pub struct Product {
    pub entry: Entry,
    record: Record,
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    files: Vec<(Spelling, State)>,
    scope: Option<(View, String)>,
    place: Option<String>,
    warnings: Vec<String>,
}

/// A path that JSON holds briefly where it can.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Bytes(OsString),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum State {
    Absent,
    Folder,
    Content(Option<String>),
    /// Size and time, for a packaged file. They are the same on a fresh CI machine.
    Packaged(u64, (i64, i64)),
}

impl Finding {
    pub fn anything() -> Self {
        Self { scope: Some(View::Contents), is_bound_to_place: true, ..Self::default() }
    }

    /// From what the compiler listed, if it did.
    pub fn of(context: &Context, job: &Job, listed: Option<Vec<PathBuf>>) -> Self {
        let names_the_root = job.language.build.0.iter().any(|word| word.contains("{root}"));
        let mut finding = Self { is_bound_to_place: job.sanitize || names_the_root, ..Self::default() };
        let (inputs, read) = match (job.inputs(context), listed) {
            (Inputs::Sources, _) => return finding,
            (Inputs::Anything, _) | (_, None) => return Self::anything(),
            (inputs, Some(read)) => (inputs, read),
        };
        let root = context.root();
        let own =
            job.source.files().into_iter().map(|file| file.strip_prefix(root).unwrap_or(&file).to_owned());
        let local: BTreeSet<PathBuf> =
            read.iter().filter(|file| !is_packaged(context, file)).cloned().chain(own).collect();
        let texts: Vec<Option<String>> = local.iter().map(|file| text_of(&root.join(file))).collect();
        finding.scope =
            texts.iter().filter_map(|text| text.as_deref().map_or(Some(View::Contents), looks_further)).max();
        finding.rivals = match inputs {
            Inputs::Headers => {
                let named = texts.iter().flatten().flat_map(|text| headers_named_in(text));
                rival_headers(context, job, &local, &named.chain(read.iter().cloned()).collect::<Vec<_>>())
            }
            _ => local.iter().filter_map(|file| rival_module(file)).collect(),
        };
        let is_precompiled =
            |file: &PathBuf| file.extension().is_some_and(|own| own == "gch") && root.join(file).exists();
        if finding.rivals.iter().any(is_precompiled) {
            finding.scope = Some(View::Contents);
        }
        Self { read, ..finding }
    }

    /// No solution has a part in what is precompiled. None when its inputs are not known.
    pub fn of_precompiled(context: &Context, job: &Job, listed: Option<Vec<PathBuf>>) -> Option<Self> {
        if job.language.inputs == Inputs::Sources {
            return Some(Self::default());
        }
        let read = listed?;
        Some(Self { rivals: rival_headers(context, job, &BTreeSet::new(), &read), read, ..Self::default() })
    }
}

impl Product {
    /// The error says why it has to be built.
    pub fn find(context: &Context, job: &Job) -> Result<Self, String> {
        let check = |record: &Record| {
            if record.place.as_ref().is_some_and(|then| *then != place(context)) {
                return Err("it was built in another place".to_owned());
            }
            let mut files = record.files.iter().map(|(file, then)| (file.path(), then));
            if let Some((file, _)) = files.find(|(file, then)| state_of(context, file) != **then) {
                return Err(format!("{} has changed", file.display()));
            }
            match &record.scope {
                Some((view, then)) if surveys(context, job, *view).digest().as_ref() != Some(then) => {
                    Err("a file that it could read has changed".to_owned())
                }
                _ => Ok(()),
            }
        };
        context.cache.find(&job.key, check).map(|(entry, record)| Self { entry, record })
    }

    /// Later runs get it too, unless a file was saved during the build, so that what it holds now may
    /// not be what was compiled.
    pub fn keep(context: &Context, job: &Job, draft: Draft, finding: Finding) -> Result<Self, BuildFailure> {
        let entry = context.cache.finish(draft)?;
        let surveys = finding.scope.map(|view| surveys(context, job, view)).unwrap_or_default();
        let digest = surveys.digest();
        let files: BTreeSet<&PathBuf> = finding.read.iter().chain(&finding.rivals).collect();
        let record = Record {
            files: files.into_iter().map(|file| (Spelling::of(file), state_of(context, file))).collect(),
            scope: finding.scope.map(|view| (view, digest.clone().unwrap_or_default())),
            place: finding.is_bound_to_place.then(|| place(context)),
            warnings: finding.warnings,
        };
        let was_saved = |file: &PathBuf| {
            Stamp::of(&context.root().join(file)).is_none_or(|stamp| stamp.is_after(job.read_at))
        };
        // Cargo writes its lock file as it builds.
        let mut new_rivals = finding.rivals.iter().filter(|file| !file.ends_with("Cargo.lock"));
        let is_disturbed = !job.files.holds()
            || finding.read.iter().any(|file| !is_packaged(context, file) && was_saved(file))
            || new_rivals.any(|file| context.root().join(file).is_file() && was_saved(file))
            || surveys.has_change_after(job.read_at);
        if is_disturbed || digest.is_none() {
            tracing::debug!(source = job.source.label, is_disturbed, "this build is not kept for later runs");
        } else if finding.scope.is_none() {
            context.cache.publish(&entry, &record);
        } else if let Ok(inputs) = serde_json::to_value(&record) {
            context.publish_at_end(entry.clone(), inputs, surveys);
        }
        Ok(Self { entry, record })
    }

    /// The files that the build read or looked for. None when that could have been any.
    pub fn inputs(&self, root: &Path) -> Option<Vec<PathBuf>> {
        let files = self
            .record
            .files
            .iter()
            .filter(|(_, state)| !matches!(state, State::Packaged(..) | State::Folder));
        self.record.scope.is_none().then(|| files.map(|(file, _)| root.join(file.path())).collect())
    }

    pub fn warnings(&self) -> &[String] {
        &self.record.warnings
    }

    /// The files that were there to be read.
    pub fn read(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.record.files.iter();
        let read = files.filter(|(_, state)| matches!(state, State::Content(_) | State::Packaged(..)));
        read.map(|(file, _)| file.path().to_owned())
    }
}

impl Spelling {
    fn of(path: &Path) -> Self {
        path.to_str().map_or_else(|| Self::Bytes(path.into()), |text| Self::Text(text.into()))
    }

    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => text.as_ref(),
            Self::Bytes(bytes) => bytes.as_ref(),
        }
    }
}

fn surveys(context: &Context, job: &Job, view: View) -> Surveys {
    let mut surveys = context.surveyor.of_scope(job.source, view);
    surveys.extend(context.surveyor.of_installed(&job.tools, Some(job.language)));
    surveys
}

fn place(context: &Context) -> String {
    Digest::new("place").add_path(context.root()).add_path(context.cache.folder()).hex()
}

fn is_packaged(context: &Context, file: &Path) -> bool {
    Os::is_packaged(file) && !file.starts_with(context.root())
}

fn state_of(context: &Context, file: &Path) -> State {
    if is_packaged(context, file) {
        return context
            .system_stamp(file)
            .map_or(State::Absent, |stamp| State::Packaged(stamp.size, stamp.modified));
    }
    let file = context.root().join(file);
    match file.metadata() {
        Err(_) => State::Absent,
        Ok(found) if found.is_dir() => State::Folder,
        Ok(_) => State::Content(Digest::of_file(&file).ok()),
    }
}

fn looks_further(text: &str) -> Option<View> {
    // As opposed to a call such as `set.includes(x)`.
    let is_there = |word: &str| text.split(word).skip(1).any(|rest| !rest.starts_with(char::is_alphabetic));
    UNLISTED.into_iter().filter(|(word, _)| is_there(word)).map(|(_, view)| view).max()
}

/// GCC lists no precompiled header and none that `#pragma once` made it skip, and it resolves some links.
fn headers_named_in(text: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let names = Outline::of(text, false, &[]).includes.into_iter().map(|include| include.name);
    names.flat_map(|name| [format!("{name}.gch"), name]).map(PathBuf::from)
}

/// A listing does not say how a header was named, or where it was looked for first. So it counts under
/// every end of its path, in every folder that may have been searched.
fn rival_headers(context: &Context, job: &Job, local: &BTreeSet<PathBuf>, read: &[PathBuf]) -> Vec<PathBuf> {
    let values = Values { root: context.root().into(), ..Values::default() };
    let mut folders: BTreeSet<PathBuf> =
        local.iter().filter_map(|file| Some(file.parent()?.to_owned())).collect();
    folders.extend(job.language.include_folders().map(|folder| values.expand(folder).into()));
    let own = job.source.header_folders.iter().map(|folder| job.source.path.join(folder));
    folders.extend(own.map(|folder| folder.strip_prefix(context.root()).unwrap_or(&folder).to_owned()));
    folders.extend(folders_in(&HEADER_VARIABLES));
    folders.extend(Os::LOCAL_PREFIX.map(|prefix| Path::new(prefix).join("include")));
    let mut names: HashSet<&Path> = HashSet::new();
    for file in read {
        let mut rest = file.components();
        while let Some(first) = rest.clone().next() {
            if matches!(first, Component::Normal(_) | Component::ParentDir) {
                names.insert(rest.as_path());
            }
            rest.next();
        }
    }
    // The first part of a path that is missing stands for all that could come below it.
    let mut rivals = BTreeSet::new();
    for (folder, name) in folders.iter().flat_map(|folder| names.iter().map(move |name| (folder, name))) {
        let mut path = folder.clone();
        for part in name.iter() {
            path.push(part);
            if rivals.contains(&path) || !context.root().join(&path).is_dir() {
                rivals.insert(path);
                break;
            }
        }
    }
    rivals.into_iter().collect()
}

/// The other file that could hold the same module. With both, a source does not compile.
pub fn rival_module(file: &Path) -> Option<PathBuf> {
    let extension = file.extension()?;
    if file.file_stem()? == "mod" {
        Some(file.parent()?.with_extension(extension))
    } else {
        Some(file.with_extension("").join("mod").with_extension(extension))
    }
}
