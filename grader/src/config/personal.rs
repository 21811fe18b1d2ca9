//! The user's own `judge.toml`, which holds for every project and yields to the project's.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use etcetera::base_strategy::{BaseStrategy, choose_base_strategy};
use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::languages::LanguageSettings;
use super::{ConfigError, Layer, Settings, find_file, keys};

/// Nothing that says where problems are, or how they are judged.
const KEYS: [&str; 3] = ["defaults", "languages", "listen_folder"];
const OF_DEFAULTS: [&str; 2] = ["flags", "local_flags"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct PersonalFile {
    listen_folder: Option<Spanned<String>>,
    defaults: Settings,
    languages: BTreeMap<Spanned<String>, LanguageSettings>,
}

#[derive(Default)]
pub struct Personal {
    pub listen_folder: Option<Spanned<String>>,
    pub defaults: Layer,
    pub languages: BTreeMap<Spanned<String>, LanguageSettings>,
}

impl Personal {
    pub fn load(name: &str, top_keys: &LazyLock<Vec<String>>) -> Result<Self, ConfigError> {
        let folder = choose_base_strategy().ok().map(|user| user.config_dir().join("grader"));
        let Some(path) = folder.and_then(|folder| find_file(&folder, name)) else {
            return Ok(Self::default());
        };
        let document = Document::read(&path, "".as_ref())?;
        keys::check_project(&document, top_keys)?;
        keys::check_only(&document, &KEYS, &OF_DEFAULTS)?;
        let PersonalFile { listen_folder, defaults, languages } = document.parse()?;
        let defaults =
            Layer { settings: defaults, document: Arc::new(document), is_default: true, ..Layer::default() };
        Ok(Self { listen_folder, defaults, languages })
    }
}
