//! Gathering what explains a failure.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

use super::context::CaseContext;
use super::{TestFile, sanitizer};
use crate::cache::Digest;
use crate::compare;
use crate::config::Runtime;
use crate::model::{Evidence, Excerpt, GivenFile, MIB, RealPath};
use crate::process::Transcript;
use crate::suite::{Case, Data, Files};

const MOST_FILES: usize = 4;
const MOST_ARGUMENTS: usize = 100;
const ARGUMENT_CHARS: usize = 200;
/// Holds the longest trace that a runtime prints, with the exception above it.
const TRACE_BYTES: u64 = MIB;
const CAUSE_CHARS: usize = 200;

/// What every failure shows: what the program was given, and the telling lines of standard error.
pub fn basic(context: &CaseContext, stderr: &Transcript) -> io::Result<Evidence> {
    let rules = &context.case.rules;
    let clipped = |word: &String| match word.char_indices().nth(ARGUMENT_CHARS) {
        Some((end, _)) => format!("{}…", &word[..end]),
        None => word.clone(),
    };
    let mut args: Vec<String> = rules.args.iter().take(MOST_ARGUMENTS).map(clipped).collect();
    args.extend((rules.args.len() > MOST_ARGUMENTS).then(|| "…".to_owned()));
    let given = given_files(context);
    let files = given.iter().take(MOST_FILES).filter_map(|(name, data)| {
        let file = TestFile::input(data, true, &context.temporary).ok()?;
        Some(GivenFile { name: name.clone(), content: start_of(&file).ok()? })
    });
    let has_input = context.input.length > 0 || (args.is_empty() && rules.files.is_none());
    Ok(Evidence {
        args,
        files: files.collect(),
        input: has_input.then(|| start_of(&context.input)).transpose()?,
        stderr: (stderr.total_bytes > 0).then(|| telling_lines(stderr)),
        kept: context
            .keeper
            .map(|keeper| keeper.of_run(&context.input, &rules.args, &given, stderr, &context.temporary)),
        ..Evidence::default()
    })
}

/// Cases often share one folder of files, of which each names a few. Those come first, and those of hidden cases not at all.
fn given_files(context: &CaseContext) -> Vec<(String, Data)> {
    let Some(files) = &context.case.rules.files else { return Vec::new() };
    let shares_them = |other: &&Case| match (files, &other.rules.files) {
        (Files::Folder(own), Some(Files::Folder(other))) => {
            own == other || own.real_path().ok() == other.real_path().ok()
        }
        (own, other) => Some(own) == other.as_ref(),
    };
    let hidden = context.problem.cases.iter().filter(|other| other.hidden && !context.case.hidden);
    let secret: HashSet<_> = hidden.filter(shares_them).flat_map(named_paths).collect();
    let own: HashSet<_> = named_paths(context.case).collect();
    let is_among =
        |name: &str, named: &HashSet<&Path>| Path::new(name).ancestors().any(|path| named.contains(path));
    let mut files = files.list();
    files.retain(|(name, _)| is_among(name, &own) || !is_among(name, &secret));
    files.sort_by_key(|(name, _)| !is_among(name, &own));
    files
}

/// What each argument names, if it is a path or `--option=path`.
fn named_paths(case: &Case) -> impl Iterator<Item = &Path> {
    let words =
        case.rules.args.iter().flat_map(|word| [word.as_str(), word.split_once('=').unwrap_or_default().1]);
    words.map(|word| word.trim_start_matches("./")).filter(|word| !word.is_empty()).map(Path::new)
}

fn telling_lines(stderr: &Transcript) -> Excerpt {
    let end = stderr.end(TRACE_BYTES);
    let said = sanitizer::without_dump(&end);
    let found =
        Runtime::trace(said).into_iter().flat_map(|trace| [trace.cause].into_iter().chain(trace.place));
    let offsets: Vec<_> = found.map(|found| found.offset).collect();
    compare::parts_of(stderr.head(), said, stderr.total_bytes - (end.len() - said.len()) as u64, &offsets)
}

/// `java.lang.ArithmeticException: / by zero at Main.java:3`.
pub fn exception(stderr: &Transcript) -> Option<String> {
    if stderr.total_bytes == 0 {
        return None;
    }
    let trace = Runtime::trace(&stderr.end(TRACE_BYTES))?;
    let cause: String = trace.cause.text.trim_end().chars().take(CAUSE_CHARS).collect();
    Some(cause + &trace.place.map(|place| format!(" at {}", place.text)).unwrap_or_default())
}

pub fn start_of(file: &TestFile) -> io::Result<Excerpt> {
    compare::start_of(file.reader()?, file.length)
}

pub fn digest_of(mut output: impl Read) -> io::Result<String> {
    let mut digest = Digest::new("output");
    io::copy(&mut output, &mut digest).map(|_| digest.hex())
}
