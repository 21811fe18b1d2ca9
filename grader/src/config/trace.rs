//! Finding the exception, and the solution's own line, in a trace.

use std::sync::OnceLock;

use regex::bytes::{Captures, Regex, RegexBuilder};
use serde::Deserialize;

use crate::model::{slashed, text};

/// How a runtime prints a trace. `runtimes.toml` explains each field.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TraceFormat {
    cause: Option<Pattern>,
    frame: Option<Pattern>,
    library: Option<Pattern>,
}

/// Compiled at the first crash, so that a run without one pays nothing.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
struct Pattern(String, OnceLock<Regex>);

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self(source, OnceLock::new())
    }
}

impl Pattern {
    fn regex(&self) -> &Regex {
        let build = || RegexBuilder::new(&self.0).multi_line(true).unicode(false).build();
        self.1.get_or_init(|| build().expect("the built-in table is valid"))
    }
}

/// Something that a trace says, with the offset at which it does.
#[derive(Debug)]
pub struct Found {
    pub text: String,
    pub offset: usize,
}

#[derive(Debug)]
pub struct Trace {
    pub cause: Found,
    /// `file:line` of the innermost frame that is not in a library.
    pub place: Option<Found>,
}

impl TraceFormat {
    pub(super) fn read(&self, stderr: &[u8], cause_is_last: bool) -> Option<Trace> {
        let cause = self.cause.as_ref()?.regex().captures_iter(stderr).last()?.get(1)?;
        let is_own =
            |frame: &Captures| !self.library.as_ref().is_some_and(|sign| sign.regex().is_match(&frame[0]));
        let own_from = |start: usize, end: usize| {
            let frames =
                self.frame.iter().flat_map(move |frame| frame.regex().captures_iter(&stderr[start..end]));
            frames.filter(is_own).filter_map(move |frame| {
                let (file, line) = (frame.name("file")?, frame.name("line")?);
                let text = slashed(text::from_bytes(&[file.as_bytes(), b":", line.as_bytes()].concat()));
                Some(Found { text, offset: start + file.start() })
            })
        };
        let place = match cause_is_last {
            true => own_from(0, cause.start()).last(),
            // Java leaves out the frames that a cause shares with the exception before it.
            false => own_from(cause.end(), stderr.len()).next().or_else(|| own_from(0, cause.start()).next()),
        };
        Some(Trace {
            cause: Found { text: text::from_bytes(cause.as_bytes()), offset: cause.start() },
            place,
        })
    }
}
