//! What all the builds of one run share.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::read_scope::{HEADER_VARIABLES, LIBRARY_VARIABLES, ReadScopes, folders_in};
use super::survey::{Recheck, Surveys};
use super::surveyor::Surveyor;
use super::toolchain::{Tool, Toolchains};
use crate::cache::{Cache, Digest, Entry, Named, Stamp};
use crate::config::Language;
use crate::process::{Launcher, Os, Platform};
use crate::suite::{ReadScope, Source, Suite};

pub struct Context<'a> {
    pub suite: &'a Suite,
    pub cache: &'a Cache,
    pub launcher: &'a Launcher,
    pub toolchains: Toolchains<'a>,
    pub surveyor: Surveyor<'a>,
    /// The sources that will be asked for, so that work can be shared among them.
    pub expected: Vec<&'a Source>,
    /// How many of them are built at once.
    pub jobs: usize,
    pub on_compile: &'a (dyn Fn(&str) + Sync),
    pub sanitize: bool,
    machine: OnceLock<String>,
    libraries: Mutex<HashMap<PathBuf, String>>,
    /// The stamps of the system's headers, which hundreds of builds share.
    stamps: Mutex<HashMap<PathBuf, Option<Stamp>>>,
    /// Builds with their inputs, to be published if these surveys hold to the end of the run.
    unpublished: Mutex<Vec<(Entry, serde_json::Value, Surveys)>>,
}

impl<'a> Context<'a> {
    pub fn new(suite: &'a Suite, cache: &'a Cache, launcher: &'a Launcher) -> Self {
        let own_folders = [cache.folder(), cache.state.folder(), launcher.folder()];
        Self {
            suite,
            cache,
            launcher,
            toolchains: Toolchains::new(&suite.project.root, cache, launcher),
            surveyor: Surveyor::new(suite, &own_folders, launcher.confines_files()),
            expected: Vec::new(),
            jobs: 1,
            on_compile: &|_| {},
            sanitize: false,
            machine: OnceLock::new(),
            libraries: Mutex::default(),
            stamps: Mutex::default(),
            unpublished: Mutex::default(),
        }
    }

    pub fn root(&self) -> &'a Path {
        &self.suite.project.root
    }

    pub fn scopes(&self) -> &ReadScopes<'a> {
        &self.surveyor.scopes
    }

    /// A digest of the installed packages, the variables that reach a compiler, and the libraries that a
    /// linker could find outside the packages.
    pub fn machine(&self) -> &str {
        self.machine.get_or_init(|| {
            let mut digest = Digest::new("machine");
            for record in Os::PACKAGE_RECORDS {
                digest.add(self.toolchains.content_of(record.as_ref()));
            }
            let variables = (HEADER_VARIABLES.map(std::env::var_os), LIBRARY_VARIABLES.map(std::env::var_os));
            digest.add_value(&variables, self.root());
            let prefix = Os::LOCAL_PREFIX.map(Path::new).into_iter();
            let local = prefix.flat_map(|prefix| ["lib", "lib64"].map(|name| prefix.join(name)));
            for folder in folders_in(&LIBRARY_VARIABLES).into_iter().chain(local) {
                digest.add(self.libraries_in(&folder));
            }
            digest.hex()
        })
    }

    /// A digest of the stamps of the libraries directly in a folder.
    pub fn libraries_in(&self, folder: &Path) -> String {
        let mut known = self.libraries.lock().unwrap_or_else(PoisonError::into_inner);
        let look = || {
            let entries = fs::read_dir(self.root().join(folder)).into_iter().flatten().flatten();
            let named = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"lib"));
            let mut libraries: Vec<PathBuf> =
                named.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
            libraries.sort();
            let mut digest = Digest::new("libraries");
            for (library, stamp) in libraries.iter().filter_map(|path| Some((path, Stamp::of(path)?))) {
                // A fresh CI machine has the same system, but unpacked at another time.
                let changed = (!Os::is_system_path(library)).then_some(stamp.changed);
                digest.add_value(&(Named(library), stamp.size, stamp.modified, changed), self.root());
            }
            digest.hex()
        };
        known.entry(folder.to_owned()).or_insert_with(look).clone()
    }

    /// The language whose programs this tool runs.
    pub fn language_run_by(&self, tool: &Tool) -> Option<&'a Language> {
        let mut languages = self.suite.project.languages.all().iter().map(Arc::as_ref);
        languages.find(|language| language.run.0.first().is_some_and(|name| tool.path.ends_with(name)))
    }

    pub fn system_stamp(&self, file: &Path) -> Option<Stamp> {
        let mut stamps = self.stamps.lock().unwrap_or_else(PoisonError::into_inner);
        *stamps.entry(file.to_owned()).or_insert_with(|| Stamp::of(file))
    }

    /// The folders above a source in which its toolchain's settings count, nearest first.
    pub fn folders_above<'s>(&'s self, source: &'s Source) -> impl Iterator<Item = &'s Path> {
        let top = match &source.read_scope {
            ReadScope::Own(own) => own,
            _ if source.path.starts_with(self.root()) => self.root(),
            _ => &source.path,
        };
        source.entry.ancestors().skip(1).take_while(move |folder| folder.starts_with(top))
    }

    pub fn file_above(&self, source: &Source, name: &str) -> Option<PathBuf> {
        self.folders_above(source).map(|folder| folder.join(name)).find(|file| file.is_file())
    }

    pub fn cargo_manifest(&self, source: &Source) -> Option<PathBuf> {
        if source.language.as_ref()?.cargo { self.file_above(source, "Cargo.toml") } else { None }
    }

    /// Looking at every file again after each build would take quadratic time.
    pub fn publish_at_end(&self, entry: Entry, inputs: serde_json::Value, surveys: Surveys) {
        self.unpublished.lock().unwrap_or_else(PoisonError::into_inner).push((entry, inputs, surveys));
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        let mut recheck = Recheck::default();
        for (entry, inputs, surveys) in self.unpublished.get_mut().iter().flat_map(|all| all.iter()) {
            if recheck.holds(surveys) {
                self.cache.publish(entry, inputs);
            }
        }
    }
}
