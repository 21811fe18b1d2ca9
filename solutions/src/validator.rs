//! Strict reading of an input: plain integers, single spaces, and LF after every line.

use std::io;
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::str::SplitInclusive;

/// What was read, or why the input is invalid.
pub type Checked<T> = Result<T, String>;

/// Holds standard input to `rules`, which must read all of it.
pub fn run(rules: impl FnOnce(&mut Lines) -> Checked<()>) -> ExitCode {
    let outcome = io::read_to_string(io::stdin()).map_err(|error| error.to_string()).and_then(|text| {
        let mut lines = Lines { rest: text.split_inclusive('\n'), number: 0 };
        rules(&mut lines).and_then(|()| lines.end()).map_err(|why| format!("line {}: {why}", lines.number))
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("{why}");
            ExitCode::FAILURE
        }
    }
}

pub struct Lines<'a> {
    rest: SplitInclusive<'a, char>,
    number: usize,
}

impl<'a> Lines<'a> {
    /// A line of exactly `count` tokens.
    pub fn tokens(&mut self, count: usize) -> Checked<Vec<&'a str>> {
        self.number += 1;
        let line = self.rest.next().ok_or("the input ends too early")?;
        let tokens: Vec<_> = line.strip_suffix('\n').ok_or("the line has no line end")?.split(' ').collect();
        if tokens.len() != count {
            return Err(format!("expected {count} values between single spaces, found {}", tokens.len()));
        }
        Ok(tokens)
    }

    /// A line of exactly `count` integers.
    pub fn integers(&mut self, name: &str, count: usize, range: RangeInclusive<i64>) -> Checked<Vec<i64>> {
        self.tokens(count)?.into_iter().map(|token| integer(name, token, range.clone())).collect()
    }

    /// A line of one count.
    pub fn count(&mut self, name: &str, range: RangeInclusive<i64>) -> Checked<usize> {
        Ok(self.integers(name, 1, range)?[0] as usize)
    }

    fn end(&mut self) -> Checked<()> {
        self.number += 1;
        self.rest.next().map_or(Ok(()), |_| Err("the input should have ended".to_owned()))
    }
}

/// An integer in `range`, with no plus sign or leading zero.
pub fn integer(name: &str, token: &str, range: RangeInclusive<i64>) -> Checked<i64> {
    let value = token.parse().ok().filter(|value: &i64| range.contains(value) && value.to_string() == token);
    value.ok_or_else(|| {
        format!("{name} must be an integer from {} to {}, not {token:?}", range.start(), range.end())
    })
}
