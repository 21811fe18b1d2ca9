//! From the places that can hold a problem's settings to the values in force.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::document::Document;
use super::settings::GroupSettings;
use super::{Compare, ConfigError, Glob, Located, Protocol, Settings, misplaced, normal_form};
use crate::model::{Comparison, Expectation, Limits, Mode, Tolerance};

/// One place that holds settings.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub(super) settings: Settings,
    pub(super) document: Arc<Document>,
    pub(super) is_default: bool,
}

/// The settings of one problem. A loader starts from its format's values and applies layers.
#[derive(Clone, Debug, Default)]
pub struct Resolved {
    pub limits: Limits,
    /// Whether a layer gave `time_limit`.
    pub time_is_stated: bool,
    /// A warning, when that looks like a number of milliseconds.
    pub time_doubt: Option<String>,
    pub comparison: Comparison,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub checker: Option<Located<PathBuf>>,
    pub interactor: Option<Located<PathBuf>>,
    pub protocol: Protocol,
    /// The last entry that matches a solution wins.
    pub expect: Vec<Located<(Glob, Expectation)>>,
    /// In the order written.
    pub groups: Vec<Located<(String, GroupSettings)>>,
    pub hidden: Vec<Located<Glob>>,
    pub reference: Option<Located<PathBuf>>,
    pub generator: Option<Located<PathBuf>>,
    pub validator: Option<Located<PathBuf>>,
    pub generate: Vec<Located<(String, Vec<String>)>>,
}

impl Layer {
    /// Reads a `problem.toml`.
    pub fn read(path: &Path, root: &Path) -> Result<Self, ConfigError> {
        let document = Document::read(path, root)?;
        misplaced::in_problem(&document)?;
        let settings = document.parse(|key| {
            matches!(key, "defaults" | "problems" | "languages" | "solutions")
                .then(|| "; it belongs in judge.toml, and here the settings stand at the top".to_owned())
        })?;
        Ok(Self { settings, document: Arc::new(document), is_default: false })
    }

    fn locate<T, S>(&self, written: &Spanned<S>, value: T) -> Located<T> {
        Located { value, place: self.document.place(written), is_default: self.is_default }
    }

    /// Judges state their limits in milliseconds, and none allows 100 seconds.
    fn doubt_about<T>(&self, time: &Spanned<T>) -> Option<String> {
        let number = self.document.spelling(time).trim_matches(['"', '\'']).parse::<u32>().ok()?;
        (number >= 100).then(|| {
            let place = self.document.place(time);
            format!("{place}: a bare `time_limit` is in seconds; write \"{number}ms\" or \"{number}s\"")
        })
    }

    /// An empty path takes back what an earlier layer set.
    fn override_path(&self, written: &Option<Spanned<String>>, current: &mut Option<Located<PathBuf>>) {
        if let Some(written) = written {
            let path = written.get_ref().trim().replace('\\', "/");
            *current = (!path.is_empty()).then(|| self.locate(written, self.document.folder.join(path)));
        }
    }
}

impl Resolved {
    /// Lets everything that this layer sets win over what is here.
    pub fn apply(&mut self, layer: &Layer) -> Result<(), ConfigError> {
        let new = &layer.settings;
        if let Some(time) = &new.time_limit {
            (self.limits.time, self.time_is_stated) = (time.get_ref().0, true);
            self.time_doubt = layer.doubt_about(time);
        }
        self.limits.memory = new.memory_limit.map_or(self.limits.memory, |size| size.0);
        self.limits.output = new.output_limit.map_or(self.limits.output, |size| size.0);
        self.input_file = new.input_file.clone().map(|name| name.0).or(self.input_file.take());
        self.output_file = new.output_file.clone().map(|name| name.0).or(self.output_file.take());
        self.protocol = new.protocol.unwrap_or(self.protocol);
        layer.override_path(&new.checker, &mut self.checker);
        layer.override_path(&new.interactor, &mut self.interactor);
        layer.override_path(&new.reference, &mut self.reference);
        layer.override_path(&new.generator, &mut self.generator);
        layer.override_path(&new.validator, &mut self.validator);
        if let Some(hidden) = &new.hidden {
            let globs = hidden.get_ref().items().iter().map(|glob| Glob::new(glob.trim()));
            self.hidden = globs.map(|glob| layer.locate(hidden, glob)).collect();
        }
        self.apply_tables(layer);
        layer.adjust(&mut self.comparison)
    }

    fn apply_tables(&mut self, layer: &Layer) {
        let new = &layer.settings;
        // Within a table the most specific glob wins, wherever it was written.
        let mut expect: Vec<_> = new.expect.iter().collect();
        expect.sort_by_key(|(glob, _)| (!glob.contains('*'), glob.len()));
        for (glob, expected) in expect {
            self.expect.push(layer.locate(expected, (Glob::new(glob.trim()), expected.get_ref().0.clone())));
        }
        let mut groups: Vec<_> = new.groups.iter().collect();
        groups.sort_by_key(|(name, _)| name.span().start);
        for (name, group) in groups {
            self.groups.retain(|earlier| earlier.value.0 != *name.get_ref());
            self.groups.push(layer.locate(name, (name.get_ref().clone(), group.clone())));
        }
        let renewed = |name: &str| new.generate.keys().any(|key| normal_form(key.get_ref()) == name);
        self.generate.retain(|earlier| !renewed(&earlier.value.0));
        for (name, words) in &new.generate {
            self.generate
                .push(layer.locate(name, (normal_form(name.get_ref()).into_owned(), words.0.clone())));
        }
    }
}

impl Layer {
    /// Applies `compare`, `ignore_case` and `tolerance`.
    pub fn adjust(&self, comparison: &mut Comparison) -> Result<(), ConfigError> {
        let new = &self.settings;
        comparison.ignore_case = new.ignore_case.unwrap_or(comparison.ignore_case);
        if let Some(compare) = new.compare {
            comparison.mode = compare.into();
            comparison.tolerance = comparison.tolerance.filter(|_| compare == Compare::Tokens);
        }
        if let Some(tolerance) = &new.tolerance {
            if matches!(new.compare, Some(Compare::Exact | Compare::Unordered)) {
                let cause = "`tolerance` compares by tokens, in order; remove it or `compare`";
                return Err(self.document.place(tolerance).error(cause));
            }
            comparison.mode = Mode::Tokens;
            comparison.tolerance = Some(Tolerance::within(tolerance.get_ref().0));
        }
        Ok(())
    }
}
