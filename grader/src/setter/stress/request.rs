use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::config::did_you_mean;
use crate::input_format::Format;
use crate::model::RealPath;
use crate::setter::{Result, refuse};
use crate::suite::{Case, Problem};

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Problem {
        id: &'a str,
        solution: &'a Path,
    },
    /// The suite is that of `test`, in the working folder `current`.
    Source {
        current: &'a Path,
        source: &'a Path,
    },
}

pub struct Request<'a> {
    pub subject: Subject<'a>,
    /// These four replace the problem's own.
    pub reference: Option<&'a Path>,
    pub generator: Option<&'a Path>,
    pub validator: Option<&'a Path>,
    pub input_format: Option<Arc<Format>>,
    /// The case whose arguments and comparison the generated ones get.
    pub like: Option<&'a str>,
    /// The failing case to shrink, in place of a search.
    pub from: Option<&'a str>,
    pub seed: u64,
    pub max_size: Option<u64>,
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
    pub save: bool,
    /// The saved case's name.
    pub name: Option<&'a str>,
}

impl Request<'_> {
    /// The case whose rules a new input gets, if one is named.
    pub fn model(&self) -> Option<&str> {
        self.like.or(self.from)
    }
}

/// By its name, or by the path of its input.
pub fn case_named<'a>(problem: &'a Problem, name: &str) -> Result<&'a Case> {
    let real = Path::new(name).real_path().ok();
    let lies_there =
        |case: &&Case| real.is_some() && case.input.path().and_then(|path| path.real_path().ok()) == real;
    let called = |name: &str| problem.cases.iter().find(|case| case.name == name);
    let case = called(name)
        .or_else(|| problem.cases.iter().find(lies_there))
        .or_else(|| called(name.strip_suffix(".in")?));
    let names = problem.cases.iter().map(|case| case.name.as_str());
    case.map_or_else(
        || refuse(format!("{} has no case `{name}`{}", problem.id, did_you_mean(name, names))),
        Ok,
    )
}
