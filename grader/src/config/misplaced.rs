//! Settings that were added at the end of a file, and so fell into the table above them.

use std::sync::LazyLock;

use schemars::JsonSchema;
use toml::de::{DeTable, DeValue};

use super::document::Document;
use super::{ConfigError, Settings};

pub fn keys_of<T: JsonSchema>() -> Vec<String> {
    let schema = schemars::schema_for!(T);
    let properties = schema.get("properties").and_then(|properties| properties.as_object());
    properties.into_iter().flat_map(|properties| properties.keys().cloned()).collect()
}

pub fn is_setting(key: &str) -> bool {
    static KEYS: LazyLock<Vec<String>> = LazyLock::new(keys_of::<Settings>);
    KEYS.iter().any(|own| own == key)
}

pub fn in_problem(document: &Document) -> Result<(), ConfigError> {
    document.tree().map_or(Ok(()), |top| check(document, &top))
}

pub fn in_project(document: &Document) -> Result<(), ConfigError> {
    let Some(top) = document.tree() else { return Ok(()) };
    let problems = table(&top, "problems").into_iter().flat_map(tables_in);
    table(&top, "defaults").into_iter().chain(problems).try_for_each(|settings| check(document, settings))
}

/// Under `[generate]`, `checker = "check.py"` would be a case, and nothing would be checked.
fn check(document: &Document, settings: &DeTable) -> Result<(), ConfigError> {
    let groups = table(settings, "groups").into_iter().flat_map(tables_in).map(|group| ("groups.…", group));
    let free = ["expect", "generate"].into_iter().filter_map(|name| Some((name, table(settings, name)?)));
    for (name, inner) in free.chain(groups) {
        // In quotes, such a word is the name of a case or a solution.
        if let Some(key) = inner.keys().find(|key| is_setting(document.spelling(key))) {
            return Err(document.place(key).error(format!(
                "the setting `{}` stands under [{name}]; move it up, above that table",
                key.get_ref()
            )));
        }
    }
    Ok(())
}

fn table<'a>(outer: &'a DeTable<'a>, name: &str) -> Option<&'a DeTable<'a>> {
    outer.get(name)?.get_ref().as_table()
}

fn tables_in<'a>(outer: &'a DeTable<'a>) -> impl Iterator<Item = &'a DeTable<'a>> {
    outer.values().map(|value| value.get_ref()).filter_map(DeValue::as_table)
}
