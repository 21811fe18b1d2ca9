//! From TOML to checked settings, and the table of languages.

mod case;
mod class;
mod clock;
mod commands;
mod document;
mod error;
mod flag_rules;
mod flags;
mod generate;
mod glob;
mod keys;
mod language;
mod languages;
mod layers;
mod pattern;
mod personal;
mod project;
mod quantity;
mod recognition;
mod runtime;
mod settings;
mod suggest;
mod trace;
mod words;

pub use case::CaseSettings;
pub use class::{Adjustment, ClassRules, Late};
pub use clock::ClockTime;
pub use commands::Commands;
pub use document::{Located, find_file, read_text};
pub use error::{ConfigError, Place};
pub use flags::{FlagOptions, Flags};
pub use generate::Generate;
pub use glob::{Glob, normal_form};
pub use language::{Inputs, Language, Precompile, Sample, Staging};
pub use languages::Languages;
pub use layers::{CommandLine, Layer, ProgramSetting, Resolved, StatedLimits};
pub use pattern::{Capture, Pattern};
pub use project::{PROBLEM_FILE, PROJECT_FILE, Project, ProjectFile};
pub use quantity::{
    DOUBTFUL_SECONDS, parse_duration, parse_margin, parse_size, parse_size_limit, parse_time_limit,
    parse_tolerance,
};
pub use recognition::foreign_language;
pub use runtime::Runtime;
pub use settings::{Compare, GroupSettings, Protocol, Settings, Shares};
pub use suggest::{did_you_mean, is_misspelling_of};
pub use words::split_words;
