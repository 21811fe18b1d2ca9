//! The teacher's own harness: `include`, `build` and `run`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::admission::{Driver, OTHER_LANGUAGES};
use super::walk::{self, Kind};
use super::{Overlay, Problem, Workdir, label};
use crate::config::{ConfigError, Language, Project, Resolved};
use crate::model::RealPath;

/// How the files of a problem's solutions are gathered into programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gathering {
    /// By what each source defines and uses.
    ByContent,
    /// The same, but a student's sources with no entry point are one program with the included one.
    AroundDriver,
    /// A folder is one program, whatever it holds.
    ByFolder,
}

impl Gathering {
    pub fn of(settings: &Resolved) -> Self {
        match settings.commands() {
            Ok(None) if folder(settings).is_some() => Self::AroundDriver,
            Ok(None) => Self::ByContent,
            _ => Self::ByFolder,
        }
    }
}

/// The real path of `include`.
pub fn folder(settings: &Resolved) -> Option<PathBuf> {
    settings.include.as_ref()?.value.as_ref()?.real_path().ok()
}

/// These settings bear on how a solution is admitted, so they come before all others.
pub fn apply(project: &Project, settings: &Resolved, problem: &mut Problem) -> Result<(), ConfigError> {
    if let Some(commands) = settings.commands()? {
        problem.admission.commands = Some(commands);
        problem.conventions.workdir = Workdir::Build;
    }
    let Some(setting) = &settings.include else { return Ok(()) };
    problem.admission.included.clear();
    let Some(written) = &setting.value else { return Ok(()) };
    let refuse = |cause: &str| {
        Err(setting.place.error(format!("{} in `include` {cause}", label(&project.root, written))))
    };
    let Some(folder) = folder(settings).filter(|folder| folder.is_dir()) else {
        return refuse("is not a folder");
    };
    if problem.folder.starts_with(&folder) {
        return refuse("holds the cases, which solutions must not see; give it a folder of its own");
    }
    let entries = walk::list(&folder, usize::MAX, |_| true);
    if let Some(Kind::Unusable(cause)) =
        entries.iter().map(|entry| &entry.kind).find(|kind| matches!(kind, Kind::Unusable(_)))
    {
        return refuse(&format!("holds a file that {cause}"));
    }
    let files: Vec<_> = entries.iter().filter(|entry| entry.kind == Kind::File).collect();
    if files.is_empty() {
        return refuse("is empty");
    }
    let languages = project.languages.all();
    let is_for = |name: &str, language: &Language| language.has_code(&name.to_lowercase());
    let is_set_apart =
        |name: &str| name == OTHER_LANGUAGES || languages.iter().any(|language| is_for(name, language));
    let overlay = |language: Option<&Language>| {
        let mut tops = files.iter().filter_map(|file| Some(file.name.split_once('/')?.0));
        let own = tops
            .find(|top| language.is_some_and(|language| is_for(top, language)))
            .unwrap_or(OTHER_LANGUAGES);
        let mut laid = BTreeMap::new();
        for file in &files {
            match file.name.split_once('/').filter(|(top, _)| is_set_apart(top)) {
                Some((top, name)) if top == own => {
                    _ = laid.insert(Path::new(name).to_owned(), file.path.clone())
                }
                Some(_) => {}
                None => _ = laid.entry(file.name.clone().into()).or_insert(file.path.clone()),
            }
        }
        Overlay { files: laid.into_iter().collect(), ..Overlay::default() }
    };
    let by_language = languages.iter().map(|language| (language.name.clone(), overlay(Some(language))));
    problem.admission.included = by_language.chain([(OTHER_LANGUAGES.into(), overlay(None))]).collect();
    problem.admission.driver = Driver::ByContent;
    Ok(())
}
