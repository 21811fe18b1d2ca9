//! From the places that can hold a problem's settings to the values in force.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use toml::Spanned;

use super::document::Document;
use super::flags::{FlagOptions, FlagSettings};
use super::languages::canonical_name;
use super::quantity::{Margin, Size, Time};
use super::settings::GroupSettings;
use super::{
    CaseSettings, Commands, Compare, ConfigError, Generate, Glob, Located, Place, Protocol, Settings, keys,
    normal_form,
};
use crate::model::{Comparison, Expectation, Lenient, Mode, Tolerance};

const NUMBERS: Mode = Mode::Lenient(Lenient::Numbers);

/// One place that holds settings.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub(super) settings: Settings,
    pub(super) document: Arc<Document>,
    pub(super) is_default: bool,
    pub(super) is_command_line: bool,
    /// Only that has any.
    pub(super) flag_options: FlagOptions,
}

/// The settings that a command's options stand for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommandLine {
    pub limits: StatedLimits,
    pub compare: Option<Compare>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub flags: FlagOptions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StatedLimits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
}

/// A program that a layer names. The inner `None` is `""`, which takes back an earlier one.
pub type ProgramSetting = Option<Located<Option<PathBuf>>>;

/// What some layers say together. Whatever none of them sets stays as the format has it.
#[derive(Clone, Debug, Default)]
pub struct Resolved {
    pub limits: StatedLimits,
    mode: Option<Mode>,
    tolerance: Option<Tolerance>,
    /// Whether `mode` only follows from a tolerance.
    is_mode_implied: bool,
    ignore_case: Option<bool>,
    /// The layer that last asked for a comparison, unless it or a later one names a program that judges.
    pub comparison_asked_at: Option<Place>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// The layer that last asked for such a file, unless it or a later one names an interactor.
    pub files_asked_at: Option<Place>,
    pub checker: ProgramSetting,
    pub interactor: ProgramSetting,
    pub protocol: Option<Protocol>,
    pub include: ProgramSetting,
    build: Option<Located<Vec<String>>>,
    run: Option<Located<Vec<String>>>,
    pub flags: FlagSettings,
    /// The last entry that matches a solution wins.
    pub expect: Vec<Located<(Glob, Expectation)>>,
    /// In the order written.
    pub groups: Vec<Located<(String, GroupSettings)>>,
    /// A later entry for the same case changes only its own keys.
    pub cases: Vec<Located<(String, CaseSettings)>>,
    pub hidden: Option<Vec<Located<Glob>>>,
    pub reference: ProgramSetting,
    pub generator: ProgramSetting,
    pub validator: ProgramSetting,
    pub input_format: Option<Located<String>>,
    pub generate: Vec<Located<(String, Generate)>>,
}

impl Layer {
    /// Reads a `problem.toml`.
    pub fn read(path: &Path, root: &Path) -> Result<Self, ConfigError> {
        let document = Document::read(path, root)?;
        keys::check_problem(&document)?;
        Ok(Self { settings: document.parse()?, document: Arc::new(document), ..Self::default() })
    }

    /// The top layer. Its paths are absolute.
    pub fn of_command_line(options: &CommandLine) -> Self {
        fn given<T>(value: T) -> Spanned<T> {
            Spanned::new(0..0, value)
        }
        let CommandLine { limits, compare, tolerance, ignore_case, generator, validator, .. } = options;
        let program = |path: &PathBuf| given(path.to_string_lossy().into_owned());
        let settings = Settings {
            time_limit: limits.time.map(Time),
            memory_limit: limits.memory.map(Size),
            output_limit: limits.output.map(Size),
            compare: compare.map(given),
            tolerance: tolerance.map(Margin).map(given),
            ignore_case: ignore_case.then(|| given(true)),
            generator: generator.as_ref().map(program),
            validator: validator.as_ref().map(program),
            checker: options.checker.as_ref().map(program),
            interactor: options.interactor.as_ref().map(program),
            protocol: options.protocol,
            ..Settings::default()
        };
        Self { settings, is_command_line: true, flag_options: options.flags.clone(), ..Self::default() }
    }

    /// Only what never changes how an output is judged: limits, flags, `hidden` and `expect`.
    pub fn without_judging(&self) -> Self {
        let Settings { time_limit, memory_limit, output_limit, hidden, expect, flags, local_flags, .. } =
            self.settings.clone();
        let settings = Settings {
            time_limit,
            memory_limit,
            output_limit,
            hidden,
            expect,
            flags,
            local_flags,
            ..Settings::default()
        };
        Self { settings, document: self.document.clone(), is_default: self.is_default, ..Self::default() }
    }

    pub fn has_cases(&self) -> bool {
        !self.settings.cases.is_empty()
    }

    fn locate<T, S>(&self, written: &Spanned<S>, value: T) -> Located<T> {
        Located { value, place: self.document.place(written), is_default: self.is_default }
    }

    fn place<T>(&self, written: &Option<Spanned<T>>) -> Option<Place> {
        written.as_ref().map(|written| self.document.place(written))
    }

    /// Says whether this layer names a program there.
    fn set_program(&self, written: &Option<Spanned<String>>, current: &mut ProgramSetting) -> bool {
        let Some(written) = written else { return false };
        let path = written.get_ref().trim().replace('\\', "/");
        *current = Some(self.locate(written, (!path.is_empty()).then(|| self.document.folder.join(&path))));
        !path.is_empty()
    }
}

impl StatedLimits {
    pub fn over(self, earlier: Self) -> Self {
        Self {
            time: self.time.or(earlier.time),
            memory: self.memory.or(earlier.memory),
            output: self.output.or(earlier.output),
        }
    }
}

impl Resolved {
    /// Lets everything that this layer sets win over what is here.
    pub fn apply(&mut self, layer: &Layer) -> Result<(), ConfigError> {
        let new = &layer.settings;
        let limits = StatedLimits {
            time: new.time_limit.map(|time| time.0),
            memory: new.memory_limit.map(|size| size.0),
            output: new.output_limit.map(|size| size.0),
        };
        self.limits = limits.over(self.limits);
        self.apply_comparison(layer)?;
        for (written, current) in
            [(&new.input_file, &mut self.input_file), (&new.output_file, &mut self.output_file)]
        {
            if let Some(name) = written {
                *current = Some(name.get_ref().0.clone());
                self.files_asked_at = layer.place(written);
            }
        }
        self.protocol = new.protocol.or(self.protocol);
        let names_checker = layer.set_program(&new.checker, &mut self.checker);
        let names_interactor = layer.set_program(&new.interactor, &mut self.interactor);
        // `[defaults]` need not fit every problem.
        if (names_checker || names_interactor) && !layer.is_command_line || layer.is_default {
            self.comparison_asked_at = None;
        }
        if names_interactor || layer.is_default {
            self.files_asked_at = None;
        }
        layer.set_program(&new.include, &mut self.include);
        for (written, current) in [(&new.build, &mut self.build), (&new.run, &mut self.run)] {
            if let Some(words) = written {
                *current = Some(layer.locate(words, words.get_ref().0.clone()));
            }
        }
        layer.set_program(&new.reference, &mut self.reference);
        layer.set_program(&new.generator, &mut self.generator);
        layer.set_program(&new.validator, &mut self.validator);
        if let Some(text) = &new.input_format {
            self.input_format = Some(layer.locate(text, text.get_ref().clone()));
        }
        if let Some(hidden) = &new.hidden {
            let globs = hidden.get_ref().items().iter().map(|glob| Glob::new(glob.trim()));
            self.hidden = Some(globs.map(|glob| layer.locate(hidden, glob)).collect());
        }
        self.apply_tables(layer);
        Ok(())
    }

    pub fn commands(&self) -> Result<Option<Commands>, ConfigError> {
        Commands::of(self.build.as_ref(), self.run.as_ref())
    }

    /// A mode comes with its own tolerance or with none.
    pub fn adjust(&self, comparison: &mut Comparison) {
        let of_format = comparison.ignore_case && self.mode != Some(Mode::Exact);
        comparison.ignore_case = self.ignore_case.unwrap_or(of_format);
        if let Some(mode) = self.mode {
            if !(self.is_mode_implied && comparison.mode == NUMBERS) {
                comparison.mode = mode;
            }
            comparison.tolerance = self.tolerance;
        }
    }

    fn apply_comparison(&mut self, layer: &Layer) -> Result<(), ConfigError> {
        let Settings { compare, tolerance, ignore_case, .. } = &layer.settings;
        let asked_at = layer.place(compare).or(layer.place(tolerance)).or(layer.place(ignore_case));
        self.comparison_asked_at = asked_at.or(self.comparison_asked_at.take());
        self.ignore_case = ignore_case.as_ref().map(|written| *written.get_ref()).or(self.ignore_case);
        let compare = compare.as_ref().map(|written| *written.get_ref());
        if let Some(tolerance) = tolerance {
            if matches!(
                compare,
                Some(Compare::Exact | Compare::Unordered | Compare::Contains | Compare::Regex)
            ) {
                let cause = "`tolerance` compares by tokens or numbers, in order; remove it or `compare`";
                return Err(layer.document.place(tolerance).error(cause));
            }
            let stated = compare.map(Mode::from).or(self.mode.filter(|_| !self.is_mode_implied));
            self.is_mode_implied = stated.is_none();
            self.mode = Some(if stated == Some(NUMBERS) { NUMBERS } else { Mode::Tokens });
            self.tolerance = Some(Tolerance::within(tolerance.get_ref().0));
        } else if let Some(compare) = compare {
            self.mode = Some(compare.into());
            self.tolerance = None;
            self.is_mode_implied = false;
        }
        Ok(())
    }

    fn apply_tables(&mut self, layer: &Layer) {
        let new = &layer.settings;
        for (written, flags) in
            [(&new.flags, &mut self.flags.always), (&new.local_flags, &mut self.flags.when_local)]
        {
            for (name, words) in written {
                let located = layer.locate(name, (words.0.clone(), layer.document.folder.clone()));
                flags.insert(canonical_name(name.get_ref()), located);
            }
        }
        self.flags.options.clone_from(&layer.flag_options);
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
        let cases = new.cases.iter();
        self.cases.extend(cases.map(|(name, case)| {
            layer.locate(name, (normal_form(name.get_ref()).into_owned(), case.clone()))
        }));
        let renewed = |name: &str| new.generate.keys().any(|key| normal_form(key.get_ref()) == name);
        self.generate.retain(|earlier| !renewed(&earlier.value.0));
        for (name, entry) in &new.generate {
            let generator = entry.generator.as_ref().map(|path| layer.document.folder.join(path));
            let entry = Generate { generator, ..entry.clone() };
            self.generate.push(layer.locate(name, (normal_form(name.get_ref()).into_owned(), entry)));
        }
    }
}
