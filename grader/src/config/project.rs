//! `judge.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::class::{ClassRules, ClassSettings};
use super::document::Document;
use super::keys::{self, keys_of};
use super::languages::LanguageSettings;
use super::personal::Personal;
use super::settings::OneOrMany;
use super::{
    ConfigError, Glob, Languages, Layer, Located, Pattern, Settings, did_you_mean, find_file, normal_form,
};

pub const PROJECT_FILE: &str = "judge.toml";
pub const PROBLEM_FILE: &str = "problem.toml";

const DEFAULT_SOLUTIONS: [&str; 3] =
    ["solutions/{problem}.*", "solutions/{problem}/**", "solutions/src/bin/{problem}.rs"];

/// The settings of a project: `judge.toml`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(!default)]
pub struct ProjectFile {
    /// The folder of the problems, or a pattern with {problem} in it. Default: "testcases".
    #[schemars(with = "Option<String>")]
    testcases: Option<Spanned<String>>,
    /// Patterns of the solutions' paths, with {problem} and, for a class, {author}.
    #[schemars(with = "Option<OneOrMany>")]
    solutions: Option<Spanned<OneOrMany>>,
    /// Globs of folders under `testcases` that only organise problems.
    collections: Option<OneOrMany>,
    /// Globs of paths that are neither solutions nor test data.
    ignore: Option<OneOrMany>,
    /// Files and folders that every solution may read, a student's too.
    #[schemars(with = "Option<OneOrMany>")]
    shared: Option<Spanned<OneOrMany>>,
    /// What `add --listen` calls a problem, with {contest}, {letter} and {name}. Default: "{name}".
    #[schemars(with = "Option<String>")]
    listen_folder: Option<Spanned<String>>,
    /// The deadline of a class, and changes to single marks.
    #[schemars(with = "Option<ClassSettings>")]
    class: ClassSettings,
    /// The settings of every problem.
    #[schemars(with = "Option<Settings>")]
    defaults: Settings,
    /// The settings of single problems, by id.
    #[schemars(with = "Option<BTreeMap<String, Settings>>")]
    problems: BTreeMap<Spanned<String>, Settings>,
    /// Changes to the built-in languages, and further languages.
    #[schemars(with = "Option<BTreeMap<String, LanguageSettings>>")]
    languages: BTreeMap<Spanned<String>, LanguageSettings>,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
    /// Whether its settings say where problems or solutions are.
    pub states_layout: bool,
    pub testcases: Pattern,
    pub solutions: Vec<Pattern>,
    pub collections: Vec<Glob>,
    pub ignore: Vec<Glob>,
    /// Paths from the root, or absolute ones; they may hold wildcards.
    pub shared: Vec<Located<String>>,
    pub listen_folder: String,
    /// The user's own `[defaults]`.
    pub personal: Layer,
    pub class: ClassRules,
    pub defaults: Layer,
    pub problems: BTreeMap<String, Located<Layer>>,
    pub languages: Languages,
}

impl Project {
    /// The nearest folder upward that has a `judge.toml`, else the folder itself.
    pub fn find_root(folder: &Path) -> &Path {
        folder.ancestors().find(|folder| find_file(folder, PROJECT_FILE).is_some()).unwrap_or(folder)
    }

    /// `root` is a canonical path. Without a `judge.toml` there, every setting has its default.
    pub fn load(root: &Path) -> Result<Self, ConfigError> {
        let document = Arc::new(match find_file(root, PROJECT_FILE) {
            Some(path) => Document::read(&path, root)?,
            None => Document::new(root, PROJECT_FILE.into(), String::new()),
        });
        let top_keys: LazyLock<_> = LazyLock::new(keys_of::<ProjectFile>);
        keys::check_project(&document, &top_keys)?;
        let personal = Personal::load(PROJECT_FILE, &top_keys)?;
        let file: ProjectFile = document.parse()?;
        let layer = |settings, is_default| Layer {
            settings,
            document: document.clone(),
            is_default,
            ..Layer::default()
        };
        let globs = |written: Option<OneOrMany>| -> Vec<Glob> {
            written.iter().flat_map(OneOrMany::items).map(|glob| Glob::new(glob.trim())).collect()
        };
        let testcases = match &file.testcases {
            Some(text) => {
                testcase_pattern(text.get_ref()).map_err(|cause| document.place(text).error(cause))?
            }
            None => Pattern::parse("testcases").map_err(ConfigError::new)?,
        };
        let solutions = match &file.solutions {
            Some(texts) => {
                solution_patterns(texts.get_ref().items()).map_err(|cause| document.place(texts).error(cause))
            }
            None => solution_patterns(&DEFAULT_SOLUTIONS).map_err(ConfigError::new),
        };
        let shared = file.shared.iter().flat_map(|written| {
            let place = document.place(written);
            let paths = written.get_ref().items().iter().map(|path| path.trim().replace('\\', "/"));
            paths.map(move |value| Located { value, place: place.clone(), is_default: false })
        });
        let problems = file.problems.into_iter().map(|(id, settings)| {
            let located =
                Located { value: layer(settings, false), place: document.place(&id), is_default: false };
            (normal_form(id.get_ref()).into_owned(), located)
        });
        let own = &*personal.defaults.document;
        let listen_folder = match (&file.listen_folder, &personal.listen_folder) {
            (Some(text), _) => listen_pattern(text, &document)?,
            (None, Some(text)) => listen_pattern(text, own)?,
            (None, None) => "{name}".into(),
        };
        Ok(Self {
            root: root.to_owned(),
            states_layout: file.testcases.is_some() || file.solutions.is_some(),
            testcases,
            solutions: solutions?,
            collections: globs(file.collections),
            ignore: globs(file.ignore),
            shared: shared.collect(),
            class: file.class.checked(&document)?,
            defaults: layer(file.defaults, true),
            problems: problems.collect(),
            languages: Languages::with_changes([(personal.languages, own), (file.languages, &document)])?,
            listen_folder,
            personal: personal.defaults,
        })
    }

    /// Where the cases of this problem are, or would be.
    pub fn testcase_folder(&self, id: &str) -> PathBuf {
        match self.testcases.has_problem() {
            true => self.root.join(self.testcases.text().replace("{problem}", id)),
            false => self.root.join(self.testcases.text()).join(id),
        }
    }
}

fn testcase_pattern(text: &str) -> Result<Pattern, String> {
    match Pattern::parse(text)? {
        pattern if pattern.has_author() => {
            Err("everyone is graded on the same cases, so `{author}` belongs in `solutions` only".into())
        }
        pattern => Ok(pattern),
    }
}

fn listen_pattern(written: &Spanned<String>, document: &Document) -> Result<String, ConfigError> {
    const PARTS: [&str; 3] = ["contest", "letter", "name"];
    let text =
        written.get_ref().trim().replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_owned();
    let mut names = text.split('{').skip(1).map(|rest| rest.split_once('}').map_or("", |(name, _)| name));
    let cause = if let Some(name) = names.find(|name| !PARTS.contains(name)) {
        format!(
            "unknown placeholder `{{{name}}}`; there are {{{}}}{}",
            PARTS.join("}, {"),
            did_you_mean(name, PARTS)
        )
    } else if !text.contains("{letter}") && !text.contains("{name}") {
        "`listen_folder` needs {letter} or {name}, to tell a contest's problems apart".into()
    } else if text.split('/').any(|part| part.is_empty() || part.starts_with(['.', '~'])) {
        "`listen_folder` is a path below the testcase folder, such as \"{contest}/{letter}\"".into()
    } else {
        return Ok(text);
    };
    Err(document.place(written).error(cause))
}

fn solution_patterns(texts: &[impl AsRef<str>]) -> Result<Vec<Pattern>, String> {
    let checked = |text: &str| match Pattern::parse(text)? {
        pattern if pattern.has_problem() => Ok(pattern),
        _ => Err(format!("`{text}` does not say which problem a solution is for; put `{{problem}}` in it")),
    };
    texts.iter().map(|text| checked(text.as_ref())).collect()
}
