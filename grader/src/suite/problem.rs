//! A problem as every layout's loader gives it.

use std::path::PathBuf;
use std::sync::Arc;

use crate::config::{Language, Protocol};
use crate::model::{Comparison, Expectation, Limits, Scoring};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    /// The testcase folder, or the package.
    pub folder: PathBuf,
    pub is_package: bool,
    pub limits: Limits,
    /// In the order in which they run and print.
    pub cases: Vec<Case>,
    /// In natural order of their paths.
    pub solutions: Vec<Solution>,
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
    pub protocol: Protocol,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub scoring: Scoring,
    pub authoring: Authoring,
    /// Answers that no input goes with.
    pub stray_answers: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Why the problem cannot be graded. Each of its solutions is then JE.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Used when there is no checker. `Exact` also keeps both files from being tidied.
    pub comparison: Comparison,
    pub hidden: bool,
    /// Further arguments for the checker or interactor.
    pub checker_args: Vec<String>,
    /// Why the case cannot be judged. It is then JE.
    pub fault: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub source: Source,
    pub author: Option<String>,
    pub expectation: Expectation,
}

/// A program as its author wrote it.
#[derive(Clone, Debug)]
pub struct Source {
    /// The path from the project's root, as reports show it.
    pub label: String,
    /// The file, or the folder of a multi-file program.
    pub path: PathBuf,
    /// Where the program starts: `path` itself, or the main file of the folder.
    pub entry: PathBuf,
    /// None for an executable file, which runs as it is.
    pub language: Option<Arc<Language>>,
    pub reach: Reach,
}

/// What a program may read, besides the system and its toolchain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// A student's solution: this file or folder, and what `shared` lists.
    Own(PathBuf),
    /// Any other solution: the project, but for test data and private files.
    Project,
    /// The judge's own program: the project with its test data.
    Judge,
}

/// A checker, interactor or validator.
#[derive(Clone, Debug)]
pub struct Helper {
    pub source: Source,
    pub args: Vec<String>,
}

/// The programs that make and audit test data.
#[derive(Clone, Debug, Default)]
pub struct Authoring {
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    pub validators: Vec<Helper>,
    /// A case's name, and the generator's arguments for it.
    pub generated: Vec<(String, Vec<String>)>,
}
