//! Gathering what explains a failure.

use std::io::{self, Read};

use super::{TestFile, sanitizer};
use crate::cache::Digest;
use crate::compare;
use crate::model::{Evidence, Excerpt};
use crate::process::Transcript;

/// What every failure shows: the start of the input and the end of standard error.
pub fn basic(input: &TestFile, stderr: &Transcript) -> io::Result<Evidence> {
    let said = sanitizer::without_dump(stderr.tail());
    let total = stderr.total_bytes - (stderr.tail().len() - said.len()) as u64;
    Ok(Evidence {
        input: Some(start_of(input)?),
        stderr: (total > 0).then(|| compare::end_of(said, total)),
        ..Evidence::default()
    })
}

pub fn start_of(file: &TestFile) -> io::Result<Excerpt> {
    compare::start_of(file.reader()?, file.length)
}

pub fn digest_of(mut output: impl Read) -> io::Result<String> {
    let mut digest = Digest::new("output");
    io::copy(&mut output, &mut digest).map(|_| digest.hex())
}
