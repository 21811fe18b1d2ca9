//! A project's languages: `languages.toml`, changed by `[languages.<name>]` of `judge.toml`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::document::{Document, path_from};
use super::language::{Inputs, Language};
use super::quantity::Size;
use super::settings::{OneOrMany, Words};
use super::{ConfigError, did_you_mean};

const PLACEHOLDERS: [&str; 9] =
    ["source", "binary", "dir", "root", "main", "memory", "stack_kib", "cache", "home"];

/// A language: a change to a built-in one, or a new one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    /// The extensions of its source files, without the dot.
    extensions: Option<OneOrMany>,
    /// The command that turns {source} into {binary}, or checks its syntax.
    build: Option<Words>,
    /// The command that runs it. Default, where there is a `build`: "{binary}".
    run: Option<Words>,
    /// What every time limit is multiplied by. Default: 1.
    time_factor: Option<f64>,
    /// Memory allowed above the limit, for a runtime.
    memory_extra: Option<Size>,
    /// Environment variables for `build` and `run`.
    env: Option<BTreeMap<String, String>>,
    /// Further files and folders that the toolchain reads.
    reads: Option<OneOrMany>,
    /// A file that `add` copies in place of the built-in starter.
    template: Option<String>,
}

/// The languages of a project.
#[derive(Clone, Debug)]
pub struct Languages {
    /// The first that claims an extension has it.
    all: Vec<Arc<Language>>,
}

impl Language {
    fn change(&mut self, changes: LanguageSettings) -> Result<(), String> {
        let LanguageSettings { extensions, build, run, time_factor, memory_extra, env, reads, template: _ } =
            &changes;
        self.is_changed |= extensions.is_some()
            || build.is_some()
            || run.is_some()
            || time_factor.is_some()
            || memory_extra.is_some()
            || env.is_some()
            || reads.is_some();
        if let Some(extensions) = changes.extensions {
            self.extensions = extensions
                .items()
                .iter()
                .map(|text| text.trim().trim_start_matches(['*', '.']).into())
                .collect();
        }
        if let Some(build) = changes.build {
            self.build = build;
            self.has_custom_build = true;
            self.module = None;
            self.retry = None;
            self.older_flags.clear();
            self.precompile = None;
            if !self.has_plain_build() {
                self.inputs = Inputs::Anything;
            }
        }
        // A variable can name further files for the compiler.
        if changes.env.is_some() {
            self.inputs = Inputs::Anything;
        }
        self.run = changes.run.unwrap_or(std::mem::take(&mut self.run));
        if self.run.0.is_empty() && !self.build.0.is_empty() {
            self.run = Words(vec!["{binary}".into()]);
        }
        self.time_factor = changes.time_factor.or(self.time_factor);
        self.memory_extra = changes.memory_extra.or(self.memory_extra);
        self.env.extend(changes.env.unwrap_or_default());
        self.reads.extend(changes.reads.iter().flat_map(OneOrMany::items).cloned());
        if !(0.01..=1000.0).contains(&self.time_factor()) {
            return Err("`time_factor` must be between 0.01 and 1000".into());
        }
        self.build.0.iter().chain(&self.run.0).try_for_each(|word| check_word(word))
    }
}

pub(super) fn check_word(word: &str) -> Result<(), String> {
    if matches!(word, "&&" | "||" | "|" | ">" | "<") {
        return Err(format!(
            "commands run without a shell, so `{word}` means nothing; write [\"sh\", \"-c\", \"…\"]"
        ));
    }
    let braced = word.match_indices('{').filter(|(start, _)| !word[..*start].ends_with('$'));
    let mut names = braced.filter_map(|(start, _)| word[start + 1..].split_once('}')).map(|(name, _)| name);
    let is_name = |name: &str| name.len() > 2 && name.chars().all(|letter| letter.is_ascii_alphabetic());
    match names.find(|name| is_name(name) && !PLACEHOLDERS.contains(name) && !word.contains(' ')) {
        Some(name) => Err(format!(
            "unknown placeholder `{{{name}}}`; there are {{{}}}{}",
            PLACEHOLDERS.join("}, {"),
            did_you_mean(name, PLACEHOLDERS)
        )),
        None => Ok(()),
    }
}

impl Languages {
    /// A later file's changes win.
    pub(super) fn with_changes(
        files: [(BTreeMap<Spanned<String>, LanguageSettings>, &Document); 2],
    ) -> Result<Self, ConfigError> {
        let table: BTreeMap<String, Language> = toml::from_str(include_str!("languages.toml"))
            .map_err(|error| ConfigError::new(error.to_string()))?;
        let mut all: Vec<Language> =
            table.into_iter().map(|(name, language)| Language { name, ..language }).collect();
        let changes = files
            .into_iter()
            .flat_map(|(changes, document)| changes.into_iter().map(move |change| (change, document)));
        for ((written, settings), document) in changes {
            let name = canonical_name(written.get_ref());
            let known = all.iter().position(|language| language.name == name);
            let mut language =
                known.map_or(Language { name, ..Language::default() }, |index| all.remove(index));
            let takes_extensions = settings.extensions.is_some();
            if let Some(template) = settings.template.as_deref().map(str::trim) {
                let path = path_from(&document.folder, &template.replace('\\', "/"));
                language.template = (!template.is_empty()).then_some(path);
            }
            language.change(settings).map_err(|cause| document.place(&written).error(cause))?;
            if language.extensions.is_empty() || language.run.0.is_empty() {
                let nearest = did_you_mean(&language.name, all.iter().map(|known| known.name.as_str()));
                let cause = format!("the language `{}` needs `extensions` and `run`{nearest}", language.name);
                return Err(document.place(&written).error(cause));
            }
            all.insert(if takes_extensions { 0 } else { known.unwrap_or(0) }, language);
        }
        Ok(Self { all: all.into_iter().map(Arc::new).collect() })
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.all
    }

    /// By its name or by one of its extensions.
    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        let name = canonical_name(name);
        let by_name = self.all.iter().find(|language| language.name == name);
        by_name.or_else(|| self.all.iter().find(|language| language.extensions.contains(&name)))
    }

    /// By what a contest package calls it.
    pub fn of_code(&self, code: &str) -> Option<&Arc<Language>> {
        let having = self.all.iter().filter(|language| language.has_code(code));
        // An implementation that a `#!` line asks for is not the usual one.
        self.named(code).or_else(|| having.min_by_key(|language| language.shebang.is_some()))
    }

    /// By the extension alone. Its exact spelling counts first, as `.C` is C++.
    pub fn of_extension(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?;
        let exact =
            self.all.iter().find(|language| language.extensions.iter().any(|own| extension == own.as_str()));
        exact.or_else(|| self.all.iter().find(|language| language.claims(path)))
    }

    /// By the extension, or by a `#!` line that asks for another implementation, such as PyPy.
    pub fn of_file(&self, path: &Path) -> Option<&Arc<Language>> {
        let by_extension = self.of_extension(path)?;
        let mut start = [0; 80];
        let length = File::open(path).and_then(|mut file| file.read(&mut start)).unwrap_or(0);
        let shebang =
            start[..length].lines().next().filter(|line| line.starts_with(b"#!")).unwrap_or_default();
        let asked_for = |language: &&Arc<Language>| {
            language.shebang.as_ref().is_some_and(|word| shebang.contains_str(word))
        };
        self.all.iter().find(asked_for).or(Some(by_extension))
    }
}

pub(super) fn canonical_name(name: &str) -> String {
    match name.trim().to_lowercase().as_str() {
        "c++" => "cpp".into(),
        "python3" => "python".into(),
        "pypy3" => "pypy".into(),
        "node" => "javascript".into(),
        "bash" => "shell".into(),
        other => other.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::language::tests::built_in;

    #[test]
    fn only_a_compiler_with_ordinary_flags_lists_all_that_it_reads() {
        for (name, command, is_listed) in [
            (
                "cpp",
                "g++-13 -std=c++23 -O2 -Wall -Wextra -I lib -I{root}/a -DLOCAL {source} -o {binary} -lm",
                true,
            ),
            ("c", "/opt/bin/clang -g -fsanitize=address {source} -o {binary}", true),
            ("rust", "rustc --edition 2024 -O -C panic=abort {source} -o {binary}", true),
            ("c", "cc {source} more.c -o {binary}", false),
            ("c", "cc @flags {source} -o {binary}", false),
            ("c", "cc -Llib -lop {source} -o {binary}", false),
            ("c", "cc -Wl,-T,script {source} -o {binary}", false),
            ("c", "cc -fprofile-use {source} -o {binary}", false),
            ("c", "tools/mycc {source} -o {binary}", false),
            ("rust", "rustc --extern op=libop.rlib {source} -o {binary}", false),
            ("java", "javac -d {dir} {source}", false),
        ] {
            let mut language = built_in(name);
            language.change(toml::from_str(&format!("build = {command:?}")).unwrap()).unwrap();
            assert_eq!(language.inputs != Inputs::Anything, is_listed, "{command}");
        }
    }
}
