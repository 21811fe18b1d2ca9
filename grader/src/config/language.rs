//! One language: a table of `languages.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::flag_rules::FlagRules;
use super::glob::Glob;
use super::quantity::Size;
use super::recognition::Recognition;
use super::runtime::Runtime;
use super::settings::Words;

/// How to build and run programs of one language. `languages.toml` explains each field.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip_deserializing)]
    pub name: String,
    /// True when the project has its own `build`, whose inputs the table cannot know.
    #[serde(skip_deserializing)]
    pub has_custom_build: bool,
    /// True when the project changed anything about it.
    #[serde(skip_deserializing)]
    pub is_changed: bool,
    /// True for a problem's own commands, which start in a copy of the solution's folder.
    #[serde(skip_deserializing)]
    pub works_in_copy: bool,
    /// The words that `flags` and `--local` put into its command.
    #[serde(skip_deserializing)]
    pub added_flags: Vec<String>,
    /// The language as it was before that.
    #[serde(skip)]
    pub without_flags: Option<Arc<Self>>,
    /// The user's own starter.
    #[serde(skip)]
    pub template: Option<PathBuf>,
    pub extensions: Vec<String>,
    pub shebang: Option<String>,
    pub build: Words,
    pub run: Words,
    pub time_factor: Option<f64>,
    pub memory_extra: Option<Size>,
    pub env: BTreeMap<String, String>,
    pub build_env: BTreeMap<String, String>,
    pub reads: Vec<String>,
    pub needs: Vec<String>,
    pub install: String,
    pub compiles_all: bool,
    pub staging: Staging,
    pub sanitize: Words,
    pub on: BTreeMap<String, OnSystem>,
    pub older_flags: BTreeMap<String, String>,
    pub finds_crashes: bool,
    pub flags: FlagRules,
    pub left_out: Vec<String>,
    pub headers: Vec<String>,
    pub beside_flag: Option<String>,
    pub folder_flag: Option<String>,
    pub recognition: Recognition,
    pub inputs: Inputs,
    pub list_flag: Option<String>,
    pub compilers: Vec<String>,
    pub plain_flags: Words,
    pub settings_files: Vec<String>,
    pub cargo: bool,
    pub has_class_path: bool,
    pub module: Option<Module>,
    pub retry: Option<(String, String)>,
    pub standards: BTreeMap<String, Vec<String>>,
    pub no_main: Option<String>,
    pub no_bits: Option<String>,
    pub precompile: Option<Precompile>,
    pub runtime: Option<String>,
    pub sample: Option<Sample>,
    pub build_seconds: Option<f64>,
    pub starter: Option<String>,
    pub codes: Vec<String>,
    pub on_judges: Option<OnJudges>,
}

/// A program that any working toolchain builds. Its name does not follow a project's own `extensions`.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    pub name: String,
    pub text: String,
}

/// What changes on a system that differs from a judge's.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct OnSystem {
    flags: Words,
    omits: Vec<String>,
    install: Option<String>,
}

/// The implementation on which contest judges run a language.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct OnJudges {
    pub language: String,
    /// Words in a source that needs the usual one.
    pub unless: Vec<String>,
}

/// What a build can read, besides its sources and its toolchain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Inputs {
    /// Whatever its scope allows.
    #[default]
    Anything,
    /// Nothing.
    Sources,
    /// Headers, which the compiler looks for along a search path, and lists.
    Headers,
    /// Modules, each `name.ext` or `name/mod.ext`, which the compiler lists.
    Modules,
}

/// A build in place, from the folder of a manifest and with more variables.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Module {
    pub manifest: String,
    pub env: BTreeMap<String, String>,
}

/// What is made once, from no solution's code, so that many builds are faster.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Precompile {
    pub name: String,
    /// It then serves only a lone source whose first line of code is this, but for spaces.
    pub first_line: Option<String>,
    /// Writes it into the folder `$0`. `$@` is the compiler with its flags.
    pub script: String,
    /// The word of `build` from which on it is about one source.
    pub flags_end_at: String,
    /// What makes a build use the one in `{dir}`.
    pub flags: Words,
}

/// Whether a source is compiled where it is, or from a copy that its compiler accepts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Staging {
    #[default]
    InPlace,
    /// In place, unless it has CRLF or a BOM, which the interpreter would take for code.
    Normalised,
    /// A copy called `Main`.
    Main,
    /// A copy named after its public class.
    PublicClass,
}

impl Language {
    /// As it was before any flags were added.
    pub fn plain(self: &Arc<Self>) -> &Arc<Self> {
        self.without_flags.as_ref().unwrap_or(self)
    }

    pub fn time_factor(&self) -> f64 {
        self.time_factor.unwrap_or(1.0)
    }

    pub fn memory_extra(&self) -> u64 {
        self.memory_extra.map_or(0, |size| size.0)
    }

    /// Whether a contest package means this language by that name.
    pub fn has_code(&self, code: &str) -> bool {
        self.name == code || self.codes.iter().any(|own| own == code)
    }

    /// Whether its compiler can take further classes from beside a source.
    pub fn finds_classes(&self) -> bool {
        self.staging == Staging::PublicClass && !self.has_custom_build
    }

    fn on<'a>(&'a self, differences: &'a [&str]) -> impl Iterator<Item = &'a OnSystem> {
        differences.iter().filter_map(|name| self.on.get(*name))
    }

    /// The `build` command, made to behave as on a judge where the system differs in these ways.
    pub fn build_on(&self, differences: &[&str]) -> Vec<String> {
        if self.has_custom_build {
            return self.build.0.clone();
        }
        let kept = self.build.0.iter().filter(|word| !self.omits(differences, word));
        kept.chain(self.on(differences).flat_map(|system| &system.flags.0)).cloned().collect()
    }

    pub fn omits(&self, differences: &[&str], word: &str) -> bool {
        self.on(differences).any(|system| system.omits.iter().any(|omitted| omitted == word))
    }

    pub fn install_on<'a>(&'a self, differences: &'a [&str]) -> &'a str {
        self.on(differences).find_map(|system| system.install.as_deref()).unwrap_or(&self.install)
    }

    pub fn is_native(&self) -> bool {
        self.run.0 == ["{binary}"]
    }

    pub fn claims(&self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| self.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own)))
    }

    pub fn is_header(&self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| self.headers.iter().any(|own| extension.eq_ignore_ascii_case(own)))
    }

    /// Whether a program is what its build wrote, and does not need its source to run.
    pub fn is_compiled(&self) -> bool {
        let names_a_file = |word: &String| word.contains("{source}") || word.contains("{root}");
        // A project's own command may write a script that runs the source.
        !self.run.0.iter().any(names_a_file) && self.inputs != Inputs::Anything
    }

    pub fn runtime(&self) -> Option<&'static Runtime> {
        Runtime::named(self.runtime.as_deref()?)
    }

    /// The language for a source of this Polygon type, such as `cpp.g++11`. None when that changes nothing.
    pub fn in_standard(&self, source_type: &str) -> Option<Self> {
        if self.has_custom_build {
            return None;
        }
        let (flag, _) = self.standards.iter().find(|(_, types)| any_matches(types, source_type))?;
        let mut language = self.clone();
        *language.build.0.iter_mut().find(|word| word.starts_with("-std="))? = flag.clone();
        Some(language)
    }

    pub fn leaves_out(&self, source: &Path) -> bool {
        any_matches(&self.left_out, &source.file_name().unwrap_or_default().to_string_lossy())
    }

    /// The folders that the `-I` flags of `build` name.
    pub fn include_folders(&self) -> impl Iterator<Item = &str> {
        let words = &self.build.0;
        words.iter().enumerate().filter_map(|(index, word)| match word.strip_prefix("-I")? {
            "" => words.get(index + 1).map(String::as_str),
            folder => Some(folder),
        })
    }

    /// Whether `build` only calls a known compiler, with flags that make it read nothing unlisted.
    pub(super) fn has_plain_build(&self) -> bool {
        let Some(compiler) = self.build.0.first().and_then(|first| Path::new(first).file_name()) else {
            return true;
        };
        let flags: Vec<Glob> = self.plain_flags.0.iter().map(|flag| Glob::new(flag)).collect();
        let is_plain = |pair: &[String]| {
            let word = pair[1].as_str();
            ["{source}", "{binary}"].contains(&word)
                || (self.inputs == Inputs::Headers && (pair[0] == "-I" || word.starts_with("-I")))
                || flags.iter().any(|flag| flag.matches_exactly(word))
        };
        any_matches(&self.compilers, compiler.to_string_lossy().trim_end_matches(".exe"))
            && self.build.0.windows(2).all(is_plain)
    }
}

fn any_matches(globs: &[String], name: &str) -> bool {
    globs.iter().any(|glob| Glob::new(glob).matches_exactly(name))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn built_in(name: &str) -> Language {
        let mut table: BTreeMap<String, Language> = toml::from_str(include_str!("languages.toml")).unwrap();
        table.remove(name).unwrap()
    }

    #[test]
    fn a_polygon_type_names_a_standard() {
        for (name, source_type, standard) in [
            ("c", "c.gcc", "gnu11"),
            ("cpp", "cpp.g++", "gnu++11"),
            ("cpp", "cpp.g++11", "gnu++11"),
            ("cpp", "cpp.g++14", "gnu++14"),
            ("cpp", "cpp.g++17", "gnu++17"),
            ("cpp", "cpp.ms2017", "gnu++17"),
            ("cpp", "cpp.msys2-mingw64-9-g++17", "gnu++17"),
            ("cpp", "cpp.gcc11-64-winlibs-g++20", "gnu++2a"),
            ("cpp", "cpp.gcc14-64-msys2-g++23", "gnu++2b"),
            ("c", "cpp.g++11", "gnu17"),
        ] {
            let language = built_in(name).in_standard(source_type).unwrap_or(built_in(name));
            assert_eq!(language.build.0[1], format!("-std={standard}"), "{source_type}");
        }
    }
}
