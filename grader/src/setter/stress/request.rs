use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::input_format::Format;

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
