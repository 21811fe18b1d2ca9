//! Finding a language's programs, without starting them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::failure::BuildFailure;
use super::shims;
use crate::cache::{Cache, Digest, Named, Stamp};
use crate::config::Language;
use crate::model::RealPath;
use crate::process::{Launcher, Os, Platform};

const NO_SHELL: &str = "a Unix shell, which Windows lacks";
const IN_WSL: &str = "grade it in WSL";

pub fn cargo_home() -> PathBuf {
    let usual = || std::env::home_dir().unwrap_or_default().join(".cargo");
    std::env::var_os("CARGO_HOME").map_or_else(usual, PathBuf::from)
}

/// A compiler or an interpreter.
#[derive(Debug)]
pub struct Tool {
    /// Past any version manager's shim, but still under the name by which it was found.
    pub path: PathBuf,
    real: PathBuf,
    /// Changes whenever the program does, and so with its version.
    pub identity: String,
    /// A script can start anything, and read anything on the way.
    pub is_script: bool,
}

pub struct Toolchains<'a> {
    root: &'a Path,
    cache: &'a Cache,
    launcher: &'a Launcher,
    found: Mutex<HashMap<String, Result<Arc<Tool>, String>>>,
}

/// The names of the programs that a language needs.
pub fn programs_of(language: &Language) -> Vec<&str> {
    let firsts = [&language.build, &language.run].into_iter().filter_map(|command| command.0.first());
    let is_installed = |name: &&str| !(name.contains('{') || language.works_in_copy && is_in_folder(name));
    let needs = language.needs.iter().filter(|name| !language.omits(Os::DIFFERENCES, name));
    let mut names: Vec<&str> = firsts.chain(needs).map(String::as_str).filter(is_installed).collect();
    names.dedup();
    names
}

/// Whether the first word of a problem's own command names a file of the solution: `./main` or `{binary}`.
pub fn is_in_folder(name: &str) -> bool {
    name.contains(['{', '/']) && Path::new(name).is_relative()
}

impl<'a> Toolchains<'a> {
    pub fn new(root: &'a Path, cache: &'a Cache, launcher: &'a Launcher) -> Self {
        Self { root, cache, launcher, found: Mutex::default() }
    }

    pub fn of(&self, language: &Language) -> Result<Vec<Arc<Tool>>, String> {
        let missing = |cause: String| {
            let fix = match language.install_on(Os::DIFFERENCES) {
                _ if cause.ends_with(NO_SHELL) => IN_WSL.into(),
                _ if language.works_in_copy => "install it, or change the problem's `build` or `run`".into(),
                "" => format!("install it, or change [languages.{}] in judge.toml", language.name),
                install => format!("install it with {install}"),
            };
            format!("{} needs {cause}; {fix}", language.name)
        };
        programs_of(language).into_iter().map(|name| self.find(name).map_err(missing)).collect()
    }

    /// The error continues "X needs …".
    pub fn find(&self, name: &str) -> Result<Arc<Tool>, String> {
        let mut found = self.found.lock().map_err(|error| error.to_string())?;
        found.entry(name.to_owned()).or_insert_with(|| self.locate(name).map(Arc::new)).clone()
    }

    fn locate(&self, name: &str) -> Result<Tool, String> {
        let not_found = || format!("`{name}`, which was not found");
        // What Windows has by these names is a door to WSL, or a shell that spells paths in its own way.
        if !Os::HAS_UNIX_SHELL && ["sh", "bash"].iter().any(|shell| Path::new(name).ends_with(shell)) {
            return Err(NO_SHELL.into());
        }
        let on_path = |name| which::which_in_all(name, std::env::var_os("PATH"), self.root);
        let candidates = Os::names_of(name).into_iter().flat_map(on_path).flatten();
        // A compiler cache cannot write its own folder from here, and would hide the compiler's version.
        let is_wrapper =
            |path: &Path| path.real_path().is_ok_and(|real| real.ends_with("ccache") && name != "ccache");
        let usable = candidates.filter(|path| !is_wrapper(path));
        let mut refusal = None;
        let path = usable
            .map(|path| shims::resolve(&path, self.root, self.cache, self.launcher))
            .find_map(|real| real.map_err(|cause| _ = refusal.get_or_insert(cause)).ok());
        let path =
            path.ok_or_else(|| refusal.map_or_else(not_found, |cause| format!("`{name}`, {cause}")))?;
        // The Store's programs can be started, but not opened.
        let real = path.real_path().unwrap_or(path.clone());
        // A compiler's binary holds its version, so its content says more than `--version` would, and is
        // the same on a fresh CI machine.
        let identity = Digest::new("tool").with_value(&Named(&real), self.root).with(self.content_of(&real));
        let is_script = interpreter_of(&real).is_some();
        tracing::debug!(name, path = %path.display(), is_script, "found a tool");
        Ok(Tool { identity: identity.hex(), is_script, path, real })
    }

    /// A digest of an installed file or folder, which is read only once after each change.
    pub fn content_of(&self, file: &Path) -> String {
        let Some(stamp) = Stamp::of(file) else { return String::new() };
        let key = Digest::new("installed").with_value(&(Named(file), stamp), Path::new("/"));
        self.cache.recall(&key).unwrap_or_else(|| {
            let unreadable = |_| Digest::new("time").with_value(&stamp.modified, self.root).hex();
            let content = if file.is_dir() { names_in(file) } else { Digest::of_file(file) };
            let content = content.unwrap_or_else(unreadable);
            let _ = self.cache.remember(&key, &content);
            content
        })
    }
}

/// With what each link leads to.
fn names_in(folder: &Path) -> io::Result<String> {
    let mut entries: Vec<PathBuf> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    entries.sort();
    let mut digest = Digest::new("folder");
    entries.iter().for_each(|path| _ = digest.add_path(path).add_path(&path.read_link().unwrap_or_default()));
    Ok(digest.hex())
}

impl Tool {
    /// Where its linker looks, if no package manager keeps track of that.
    pub fn own_libraries(&self) -> Option<PathBuf> {
        if Os::is_packaged(&self.real) { None } else { Some(self.real.parent()?.with_file_name("lib")) }
    }

    /// Where it is installed: the folder above its `bin`, unless that is a folder of all sorts of
    /// things, as one that holds any of `keep_out` is.
    pub fn installation(&self, keep_out: &[&Path]) -> Vec<PathBuf> {
        let is_general = |folder: &Path| {
            keep_out.iter().any(|path| path.starts_with(folder))
                || folder.ends_with(".local")
                || folder.ends_with(".cargo")
        };
        let mut paths = vec![self.real.clone()];
        for folder in [&self.path, &self.real].into_iter().filter_map(|path| path.parent()?.real_path().ok())
        {
            let prefix = folder.parent().filter(|_| folder.ends_with("bin"));
            match prefix {
                Some(prefix) if !is_general(prefix) => paths.push(prefix.to_owned()),
                Some(prefix) => {
                    paths.extend(["bin", "lib", "lib64", "libexec", "include"].map(|name| prefix.join(name)))
                }
                None if !is_general(&folder) => paths.push(folder),
                None => {}
            }
        }
        paths
    }
}

/// A `PATH` on which these tools find each other and the system's programs.
pub fn search_path(tools: &[Arc<Tool>]) -> OsString {
    let own = tools.iter().filter_map(|tool| tool.path.parent());
    let usual = Os::command_folders();
    let (system, other): (Vec<&Path>, Vec<&Path>) =
        own.partition(|folder| usual.iter().any(|usual| folder == usual));
    let mut folders = Vec::new();
    for folder in other.into_iter().chain(system).chain(usual.iter().map(PathBuf::as_path)) {
        folders.extend((!folders.contains(&folder)).then_some(folder));
    }
    std::env::join_paths(folders).or_else(|_| std::env::join_paths(&usual)).unwrap_or_default()
}

/// Fails for a `#!` script on a system that cannot start one.
pub fn require_shell_for(file: &Path, name: &str) -> Result<(), BuildFailure> {
    if !Os::HAS_UNIX_SHELL && interpreter_of(file).is_some() {
        return Err(BuildFailure::Judge(format!("the script {name} needs {NO_SHELL}; {IN_WSL}")));
    }
    Ok(())
}

/// The program that a script's `#!` line names, looking through `env`.
pub fn interpreter_of(script: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let line = String::from_utf8_lossy(start.strip_prefix(b"#!")?).into_owned();
    let mut words = line.lines().next()?.split_whitespace();
    let first = words.next()?;
    Some(if first.ends_with("/env") { words.find(|word| !word.starts_with('-'))? } else { first }.to_owned())
}
