//! Words that are added to a language's command: `flags`, `local_flags`, `--flags` and `--local`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::document::path_from;
use super::words::Words;
use super::{ConfigError, Glob, Inputs, Language, Languages, Located, did_you_mean};
use crate::model::{RealPath, slashed};

/// The flags of C and C++ compilers whose value is a file or a folder.
const PATH_FLAGS: [&str; 6] = ["-isystem", "-iquote", "-idirafter", "-include", "-I", "-L"];

/// What a layer of settings says, by the name of a language as it was written.
pub type WrittenFlags = BTreeMap<String, Located<(Vec<String>, PathBuf)>>;

/// All that is added for the solutions of one problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Flags {
    always: BTreeMap<String, Vec<String>>,
    when_local: BTreeMap<String, Vec<String>>,
    /// Those of the command line.
    once: BTreeMap<String, Vec<String>>,
    pub is_local: bool,
    is_for_debugger: bool,
}

/// What some layers say together.
#[derive(Clone, Debug, Default)]
pub struct FlagSettings {
    pub(super) always: WrittenFlags,
    pub(super) when_local: WrittenFlags,
    pub(super) options: FlagOptions,
}

/// What only a command's options can ask for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlagOptions {
    pub words: Vec<String>,
    /// What relative paths among them start from.
    pub folder: PathBuf,
    pub local: bool,
    pub for_debugger: bool,
}

impl Flags {
    pub fn apply(
        &mut self,
        new: &FlagSettings,
        languages: &Languages,
        root: &Path,
    ) -> Result<(), ConfigError> {
        for (written, flags) in [(&new.always, &mut self.always), (&new.when_local, &mut self.when_local)] {
            for (name, Located { value: (words, folder), place, .. }) in written {
                let Some(language) = languages.named(name) else {
                    let names = languages.all().iter().map(|known| known.name.as_str());
                    return Err(
                        place.error(format!("there is no language `{name}`{}", did_you_mean(name, names)))
                    );
                };
                // The user's own settings need not fit every project.
                if !words.is_empty() && !language.takes_flags() && folder.starts_with(root) {
                    return Err(place.error(format!(
                        "the command of {} has no word `{{source}}` to put flags before; write them into the command",
                        language.name
                    )));
                }
                flags.insert(language.name.clone(), from_root(language, words, folder, root));
            }
        }
        let FlagOptions { words, folder, local, for_debugger } = &new.options;
        let is_told =
            |language: &Language| words.iter().any(|word| any_matches(&language.flags.telling, word));
        let is_for_some = languages.all().iter().any(|language| is_told(language));
        for language in
            languages.all().iter().filter(|own| !words.is_empty() && (!is_for_some || is_told(own)))
        {
            self.once.insert(language.name.clone(), from_root(language, words, folder, root));
        }
        self.is_local |= local;
        self.is_for_debugger |= for_debugger;
        Ok(())
    }

    /// The language with these flags, in place of any that it was given before.
    pub fn added_to(&self, language: &Arc<Language>) -> Arc<Language> {
        let plain = language.plain();
        let of = |table: &BTreeMap<String, Vec<String>>| {
            // PyPy takes Python's flags unless it has its own.
            let shared = || table.iter().find(|(name, _)| plain.has_code(name)).map(|(_, words)| words);
            table.get(&plain.name).or_else(shared).cloned().unwrap_or_default()
        };
        let mut words = Vec::new();
        if self.is_for_debugger {
            words.extend(plain.flags.debug.0.clone());
        }
        if self.is_local {
            words.extend(plain.flags.local.0.clone());
        }
        words.extend(of(&self.always));
        if self.is_local {
            words.extend(of(&self.when_local));
        }
        words.extend(self.once.get(&plain.name).cloned().unwrap_or_default());
        if words.is_empty() || !plain.takes_flags() {
            return plain.clone();
        }
        let mut language = Language { without_flags: Some(plain.clone()), ..Language::clone(plain) };
        if self.is_local {
            language.build.0.retain(|word| !plain.flags.judge_only.0.contains(word));
        }
        language.add(words);
        Arc::new(language)
    }

    /// The files and folders that the flags name, from the root.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        [&self.always, &self.when_local]
            .into_iter()
            .flat_map(BTreeMap::values)
            .flat_map(|words| paths_in(words))
    }
}

impl Language {
    fn is_interpreted(&self) -> bool {
        self.run.0.iter().any(|word| word.contains("{source}"))
    }

    /// Into a script for a shell, no word can be put safely.
    fn takes_flags(&self) -> bool {
        let command = if self.is_interpreted() { &self.run } else { &self.build };
        command.0.iter().skip(1).any(|word| word == "{source}")
    }

    fn add(&mut self, words: Vec<String>) {
        self.added_flags.clone_from(&words);
        let is_interpreted = self.is_interpreted();
        if !self.headers.is_empty() {
            self.reads.extend(paths_in(&words).map(str::to_owned));
        }
        let command = if is_interpreted { &mut self.run.0 } else { &mut self.build.0 };
        for option in &self.flags.single.0 {
            let is_given = words.iter().any(|word| word.split('=').next() == Some(option));
            if let Some(at) = command.iter().position(|word| word == option).filter(|_| is_given) {
                command.drain(at..command.len().min(at + 2));
            }
        }
        let (last, first): (Vec<_>, Vec<_>) =
            words.into_iter().partition(|word| any_matches(&self.flags.last, word));
        // What is precompiled gets the words up to there, and has to be built like the source.
        let end = self.precompile.as_ref().filter(|recipe| recipe.first_line.is_some());
        let is_end =
            |word: &String| word == "{source}" || end.is_some_and(|recipe| *word == recipe.flags_end_at);
        let at = command.iter().position(is_end).unwrap_or(command.len());
        command.splice(at..at, first);
        command.extend(last);
        if !is_interpreted && !self.has_plain_build() {
            self.inputs = Inputs::Anything;
        }
    }
}

fn any_matches(globs: &Words, word: &str) -> bool {
    // A `*` in a glob would stop at the slash of a path.
    globs.0.iter().any(|glob| Glob::new(glob).matches(word))
}

fn paths_in(words: &[String]) -> impl Iterator<Item = &str> {
    words.iter().filter_map(|word| PATH_FLAGS.iter().find_map(|flag| word.strip_prefix(flag)))
}

/// Joins each such flag with its path, which then starts at the root, where compilers run. So it is the
/// same in every checkout.
fn from_root(language: &Language, words: &[String], folder: &Path, root: &Path) -> Vec<String> {
    if language.headers.is_empty() {
        return words.to_vec();
    }
    let (mut rest, mut joined) = (words.iter(), Vec::new());
    while let Some(word) = rest.next() {
        let flag = PATH_FLAGS.iter().find_map(|flag| Some((flag, word.strip_prefix(flag)?)));
        let named = match flag {
            Some((flag, "")) => rest.next().map(|path| (flag, path.as_str())),
            other => other,
        };
        joined.push(named.map_or(word.clone(), |(flag, path)| {
            let path = path_from(folder, &path.replace("{root}", &root.to_string_lossy()));
            let path = path.real_path().unwrap_or(path);
            match slashed(path.strip_prefix(root).unwrap_or(&path)) {
                below if below.is_empty() => format!("{flag}."),
                below => format!("{flag}{below}"),
            }
        }));
    }
    joined
}
