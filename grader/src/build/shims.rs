//! Seeing through version managers. A shim can cost 100 ms a run, and does not work confined.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::user_tool::{BUILD_BOUNDS, run_as_user};
use crate::cache::{Cache, Digest, Stamp};
use crate::model::text;
use crate::process::{Launcher, Os, Platform};

/// Files that choose a version, in a project or a folder above it.
const LOCAL_CHOICES: &str = "rust-toolchain rust-toolchain.toml .python-version .node-version .java-version .go-version \
                             .ruby-version .tool-versions mise.toml .mise.toml";
const GLOBAL_CHOICES: [&str; 3] = [".rustup/settings.toml", ".config/mise/config.toml", ".tool-versions"];

/// The real program behind a path. The error continues the program's name.
pub fn resolve(path: &Path, root: &Path, cache: &Cache, launcher: &Launcher) -> Result<PathBuf, String> {
    match (manager_of(path), Os::question_for(path)) {
        (_, Some(question)) => ask_itself(path, question, root, launcher)
            .ok_or_else(|| format!("which was not found ({} only stands in for it)", path.display())),
        (Some(manager), None) => ask_manager(manager, path, root, cache, launcher)
            .map_err(|cause| format!("whose chosen version was not found ({cause})")),
        (None, None) => Ok(path.to_owned()),
    }
}

fn ask_itself(path: &Path, question: &[&str], root: &Path, launcher: &Launcher) -> Option<PathBuf> {
    let argv = [path.into()].into_iter().chain(question.iter().map(OsString::from)).collect();
    let (finished, printed) = run_as_user(launcher, argv, root, BUILD_BOUNDS).ok()?;
    Some(Os::path_from_bytes(&printed)).filter(|real| finished.usage.succeeded() && real.is_absolute())
}

fn ask_manager(
    manager: PathBuf,
    path: &Path,
    root: &Path,
    cache: &Cache,
    launcher: &Launcher,
) -> Result<PathBuf, String> {
    let key = choice(path, root);
    if let Some(known) = cache.recall::<OsString>(&key).map(PathBuf::from).filter(|known| known.exists()) {
        return Ok(known);
    }
    let name = manager.file_name().unwrap_or_default().display().to_string();
    let tool = if Os::PROGRAM_EXTENSION.is_empty() { path.file_name() } else { path.file_stem() };
    let argv = vec![manager.into(), "which".into(), tool.unwrap_or_default().into()];
    let (finished, printed) =
        run_as_user(launcher, argv, root, BUILD_BOUNDS).map_err(|_| format!("{name} could not be asked"))?;
    let real = Os::path_from_bytes(printed.trim_ascii());
    if !finished.usage.succeeded() || !real.is_file() {
        let said = text::from_bytes(finished.stderr.head());
        let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
        let cause = lines.clone().find_map(|line| line.strip_prefix("error: ")).or(lines.next());
        return Err(format!("{name}: {}", cause.unwrap_or("the chosen version does not have it")));
    }
    let _ = cache.remember(&key, &real.as_os_str());
    Ok(real)
}

/// rustup, pyenv, asdf, mise, Volta and their like all answer `MANAGER which PROGRAM`.
fn manager_of(path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?;
    let rustup = folder.join("rustup").with_extension(Os::PROGRAM_EXTENSION);
    if Stamp::of(&rustup).is_some() && Stamp::of(&rustup) == Stamp::of(path) {
        return Some(rustup);
    }
    let home = folder.parent()?;
    let name = home.file_name()?.to_str()?.trim_start_matches('.');
    if !folder.ends_with("shims") && name != "volta" {
        return None;
    }
    Some(home.join("bin").join(name)).filter(|manager| manager.is_file()).or_else(|| which::which(name).ok())
}

/// Everything that decides which version a shim leads to.
fn choice(shim: &Path, root: &Path) -> Digest {
    let mut digest = Digest::new("shim");
    digest.add_path(shim).add_path(root);
    let chooses = |name: &OsString| {
        name.as_encoded_bytes().ends_with(b"_VERSION")
            || name.as_encoded_bytes().starts_with(b"RUSTUP_")
            || name == "PATH"
    };
    for (name, value) in std::env::vars_os().filter(|(name, _)| chooses(name)) {
        digest.add(name.as_encoded_bytes()).add(value.as_encoded_bytes());
    }
    let local = root.ancestors().flat_map(|folder| LOCAL_CHOICES.split(' ').map(|name| folder.join(name)));
    let global = std::env::home_dir().into_iter().flat_map(|home| GLOBAL_CHOICES.map(|name| home.join(name)));
    let rustup = std::env::var_os("RUSTUP_HOME").map(|home| Path::new(&home).join("settings.toml"));
    let manager =
        shim.ancestors().nth(2).into_iter().flat_map(|home| [home.join("version"), home.join("versions")]);
    for file in local.chain(global).chain(rustup).chain(manager) {
        digest.add_value(&Stamp::of(&file), root);
    }
    digest
}
