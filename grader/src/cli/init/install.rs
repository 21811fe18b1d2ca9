//! Where the pipeline that `init` writes will get the grader.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use crate::model::RealPath;
use crate::report::pipeline::{Install, Literal};
use crate::suite::label;

/// Where this build was published. scripts/release/build.py sets it.
const RELEASE_URL: Option<&str> = option_env!("GRADER_RELEASE_URL");
const WANTED: &str = "a wheel (.whl), an archive (.tar.gz) or a Git URL (https://, ssh:// or file://)";

pub struct Choice {
    pub install: Install,
    /// A package from outside the repository: where it is to be kept, and its content.
    pub copy: Option<(PathBuf, Vec<u8>)>,
    /// The package that has to be committed.
    pub file: Option<PathBuf>,
}

/// `given` is `--install-from`, `folder` the project's, and `top` the repository's.
pub fn choose(given: Option<&str>, folder: &Path, top: &Path) -> Result<Choice> {
    let source = folder.join("grader");
    let install = match (given, RELEASE_URL) {
        (Some(url), _) if url.contains("://") => from_url(url)?,
        (Some(path), _) => return from_path(path, folder, top),
        _ if is_our_crate(&source) => Install::Source(Literal::new(&label(top, &source))?),
        (None, Some(url)) => Install::Release(Literal::new(url)?),
        (None, None) => Install::Variable,
    };
    Ok(Choice { install, copy: None, file: None })
}

fn from_url(url: &str) -> Result<Install> {
    let path = url.split(['?', '#']).next().unwrap_or(url).trim_end_matches('/');
    let name = path.rsplit('/').next().unwrap_or_default();
    let host = path.split('/').nth(2).unwrap_or_default();
    let has_password =
        host.rsplit_once('@').is_some_and(|(user, _)| user.contains(':') || !url.contains("ssh://"));
    ensure!(!has_password, "--install-from takes no credentials, since the pipeline is committed");
    if is_package(name)? {
        return Ok(Install::Package(Literal::new(url)?));
    }
    let tag = concat!("v", env!("CARGO_PKG_VERSION"));
    if let Some((repository, release)) = path.split_once("/releases/") {
        let is_ours = release
            .split_once('/')
            .is_some_and(|(kind, own)| ["download", "tag"].contains(&kind) && own == tag);
        ensure!(
            is_ours,
            "a pipeline runs the version that wrote it; name {repository}/releases/download/{tag}"
        );
        return Ok(Install::Release(Literal::new(&format!("{repository}/releases/download/{tag}"))?));
    }
    ensure!(!name.contains('@'), "a pipeline builds the tag {tag}; leave out the `@` and what follows it");
    // pip's way of writing a Git address.
    let url = url.strip_prefix("git+").unwrap_or(url);
    let is_git =
        ["https://", "http://", "ssh://", "git://", "file://"].iter().any(|start| url.starts_with(start));
    ensure!(is_git && !name.ends_with(".zip"), "--install-from takes {WANTED}, not {url}");
    Ok(Install::Git(Literal::new(url)?))
}

fn from_path(given: &str, folder: &Path, top: &Path) -> Result<Choice> {
    let path = folder.join(given);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !is_package(&name)? {
        bail!("--install-from takes {WANTED}, not {given}");
    }
    let unreadable = || format!("cannot read {given}");
    let content = fs::read(&path).with_context(unreadable)?;
    let is_packed = [&b"PK"[..], b"\x1f\x8b"].iter().any(|magic| content.starts_with(magic));
    ensure!(is_packed, "{given} is damaged: it is neither a wheel nor an archive");
    let real = path.real_path().with_context(unreadable)?;
    // The install step tells a wheel from an archive by its name.
    if real.starts_with(top) && real.extension() == path.extension() {
        return Ok(Choice {
            install: Install::Package(Literal::new(&label(top, &real))?),
            copy: None,
            file: Some(real),
        });
    }
    let kept = folder.join(".ci").join(&*name);
    Ok(Choice {
        install: Install::Package(Literal::new(&label(top, &kept))?),
        copy: Some((kept.clone(), content)),
        file: Some(kept),
    })
}

/// A package for another platform than the pipelines' is an error.
fn is_package(name: &str) -> Result<bool> {
    if ![".whl", ".tar.gz", ".tgz"].iter().any(|extension| name.ends_with(extension)) {
        return Ok(false);
    }
    let is_foreign = ["macosx", "apple-darwin", "aarch64"].iter().any(|platform| name.contains(platform));
    ensure!(!is_foreign, "the pipeline runs on Linux for x86-64, and {name} is for another platform");
    Ok(true)
}

fn is_our_crate(folder: &Path) -> bool {
    let Ok(text) = fs::read_to_string(folder.join("Cargo.toml")) else { return false };
    let manifest: toml::Table = text.parse().unwrap_or_default();
    let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
    name == Some(env!("CARGO_PKG_NAME"))
}
