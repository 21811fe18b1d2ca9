//! Keys that are unknown, or that stand under the wrong table. The schemas say which are known.

use std::sync::LazyLock;

use schemars::JsonSchema;
use toml::de::DeTable;

use super::class::ClassSettings;
use super::document::Document;
use super::generate::GenerateTable;
use super::languages::LanguageSettings;
use super::settings::GroupSettings;
use super::{CaseSettings, ConfigError, Settings, did_you_mean};
use crate::model::text;

static SETTINGS: LazyLock<Vec<String>> = LazyLock::new(keys_of::<Settings>);
static OF_GROUP: LazyLock<Vec<String>> = LazyLock::new(keys_of::<GroupSettings>);
static OF_GENERATE: LazyLock<Vec<String>> = LazyLock::new(keys_of::<GenerateTable>);
static OF_CASE: LazyLock<Vec<String>> = LazyLock::new(keys_of::<CaseSettings>);
static OF_CLASS: LazyLock<Vec<String>> = LazyLock::new(keys_of::<ClassSettings>);
static OF_LANGUAGE: LazyLock<Vec<String>> = LazyLock::new(keys_of::<LanguageSettings>);

pub fn keys_of<T: JsonSchema>() -> Vec<String> {
    let schema = schemars::schema_for!(T);
    let properties = schema.get("properties").and_then(|properties| properties.as_object());
    properties.into_iter().flat_map(|properties| properties.keys().cloned()).collect()
}

pub fn check_problem(document: &Document) -> Result<(), ConfigError> {
    let advice = |key: &str| {
        matches!(key, "defaults" | "problems" | "languages" | "solutions" | "class")
            .then_some("; it belongs in judge.toml, and here the settings stand at the top")
    };
    Keys { document, advice: &advice }.of_settings(&document.tree()?)
}

/// `top_keys` are those of the file itself.
pub fn check_project(document: &Document, top_keys: &LazyLock<Vec<String>>) -> Result<(), ConfigError> {
    let advice = |key: &str| {
        if has(&SETTINGS, key) {
            Some("; it belongs under [defaults] or [problems.<id>]")
        } else if has(&OF_CLASS, key) {
            Some("; it belongs under [class]")
        } else {
            has(top_keys, key).then_some("; it belongs at the top of the file, above every [table]")
        }
    };
    let keys = Keys { document, advice: &advice };
    let top = document.tree()?;
    keys.among(&top, top_keys)?;
    table(&top, "class").map_or(Ok(()), |class| keys.among(class, &OF_CLASS))?;
    tables_under(&top, "languages").try_for_each(|language| keys.among(language, &OF_LANGUAGE))?;
    let mut settings = table(&top, "defaults").into_iter().chain(tables_under(&top, "problems"));
    settings.try_for_each(|settings| keys.of_settings(settings))
}

/// For the user's own file, whose keys are known to be real ones.
pub fn check_only(document: &Document, at_top: &[&str], of_defaults: &[&str]) -> Result<(), ConfigError> {
    let top = document.tree()?;
    let defaults = table(&top, "defaults").into_iter().flat_map(|defaults| defaults.keys());
    let mut keys = top.keys().map(|key| (key, at_top)).chain(defaults.map(|key| (key, of_defaults)));
    match keys.find(|(key, allowed)| !allowed.contains(&key.get_ref().as_ref())) {
        Some((key, _)) => Err(document.place(key).error(format!(
            "`{}` is no personal setting; it belongs in a project's judge.toml",
            key.get_ref()
        ))),
        None => Ok(()),
    }
}

struct Keys<'a> {
    document: &'a Document,
    /// Where a real key belongs.
    advice: &'a dyn Fn(&str) -> Option<&'static str>,
}

impl Keys<'_> {
    fn of_settings(&self, settings: &DeTable) -> Result<(), ConfigError> {
        self.among(settings, &SETTINGS)?;
        for name in ["flags", "local_flags"] {
            if let Some(value) = settings.get(name).filter(|value| !value.get_ref().is_table()) {
                let cause = format!("`{name}` needs a language, as in {name}.cpp = \"-Wall\"");
                return Err(self.document.error_at(value.span().start, &cause));
            }
        }
        for name in ["flags", "local_flags", "expect", "generate"] {
            table(settings, name).map_or(Ok(()), |inner| self.without_settings(inner, name, &[]))?;
        }
        let advice = |_: &str| {
            Some("; the keys here are generator, args and count, and a name with a dot in it needs quotes")
        };
        let of_generate = Keys { document: self.document, advice: &advice };
        tables_under(settings, "generate").try_for_each(|entry| of_generate.among(entry, &OF_GENERATE))?;
        tables_under(settings, "cases").try_for_each(|case| {
            self.without_settings(case, "cases.…", &OF_CASE)?;
            self.among(case, &OF_CASE)
        })?;
        tables_under(settings, "groups").try_for_each(|group| {
            self.without_settings(group, "groups.…", &OF_GROUP)?;
            self.among(group, &OF_GROUP)
        })
    }

    /// Under `[generate]`, `checker = "check.py"` would be a case, and nothing would be checked.
    fn without_settings(&self, inner: &DeTable, name: &str, own: &[String]) -> Result<(), ConfigError> {
        // In quotes, such a word is the name of a case or a solution.
        let Some(key) =
            inner.keys().find(|key| has(&SETTINGS, self.document.spelling(key)) && !has(own, key.get_ref()))
        else {
            return Ok(());
        };
        let cause =
            format!("the setting `{}` stands under [{name}]; move it up, above that table", key.get_ref());
        Err(self.document.place(key).error(cause))
    }

    fn among(&self, table: &DeTable, known: &LazyLock<Vec<String>>) -> Result<(), ConfigError> {
        let unknown = table.keys().filter(|key| !has(known, key.get_ref()));
        let Some(written) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        let key = written.get_ref();
        let help = match ((self.advice)(key), did_you_mean(key, known.iter().map(String::as_str))) {
            (Some(advice), _) => advice.to_owned(),
            (None, nearest) if nearest.is_empty() => {
                format!("; the keys here are {}", text::some_of(known.iter(), 30))
            }
            (None, nearest) => nearest,
        };
        Err(self.document.error_at(written.span().start, &format!("unknown key `{key}`{help}")))
    }
}

fn has(keys: &[String], key: &str) -> bool {
    keys.iter().any(|known| known == key)
}

fn table<'a>(outer: &'a DeTable<'a>, name: &str) -> Option<&'a DeTable<'a>> {
    outer.get(name)?.get_ref().as_table()
}

fn tables_under<'a>(outer: &'a DeTable<'a>, name: &str) -> impl Iterator<Item = &'a DeTable<'a>> {
    table(outer, name)
        .into_iter()
        .flat_map(|inner| inner.values())
        .filter_map(|value| value.get_ref().as_table())
}
