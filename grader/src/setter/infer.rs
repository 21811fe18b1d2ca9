//! Guessing a problem's input format from its cases, keeping it, and writing inputs from it.

use std::collections::HashSet;
use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::additions::Additions;
use super::{Result, SetterError, Setup, refuse};
use crate::config::{PROBLEM_FILE, PROJECT_FILE, find_file, read_text};
use crate::input_format::{self, Format, Stretch};
use crate::judge::TestFile;
use crate::model::{MIB, RealPath, text};
use crate::suite::{Case, Data, Problem, Suite, label};

/// Split into values, inputs take many times their size.
const MAX_BYTES: u64 = 64 * MIB;
/// Larger cases are left to `check`.
const SAMPLE_BYTES: u64 = 100_000;
/// How many seeds are tried for an input that differs from those before it.
const SEEDS_PER_INPUT: u64 = 5;

pub struct Guess {
    pub format: Format,
    /// How many cases it was made from.
    pub cases: usize,
}

/// As a solution would read it.
pub(super) fn read_input(input: &Data) -> Result<Vec<u8>> {
    let (file, mut bytes) = (TestFile::input(input, false, &std::env::temp_dir())?, Vec::new());
    file.reader()?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    match bytes.len() as u64 > MAX_BYTES {
        true => {
            refuse(format!("an input of over {} is too large for an input format", text::size(MAX_BYTES)))
        }
        false => Ok(bytes),
    }
}

/// From the problem's cases that are `wanted`.
pub fn guess(setup: Setup, problem: &Problem, is_wanted: impl Fn(&Case) -> bool) -> Result<Guess> {
    setup.status("reading the inputs");
    let size =
        |case: &Case| case.input.path().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
    let mut cases: Vec<&Case> =
        problem.cases.iter().filter(|case| case.fault.is_none() && is_wanted(case)).collect();
    cases.sort_by_cached_key(|case| size(case));
    let (mut names, mut inputs, mut room, mut unread) = (Vec::new(), Vec::new(), MAX_BYTES, Vec::new());
    for case in cases {
        setup.go_on()?;
        if size(case) > room {
            unread.push(&case.name);
            continue;
        }
        let input = String::from_utf8(read_input(&case.input)?);
        let input =
            input.or(refuse(format!("no input format fits: the case {} is not text in UTF-8", case.name)))?;
        if !inputs.contains(&input) {
            room = room.saturating_sub(input.len() as u64);
            names.push(&case.name);
            inputs.push(input);
        }
    }
    if !unread.is_empty() {
        let (most, unread) = (text::size(MAX_BYTES), text::some_of(unread, 3));
        setup.warn(&format!("the format is guessed from the smallest {most} of inputs, without {unread}"));
    }
    if inputs.iter().all(|input| input.trim().is_empty()) {
        return refuse(format!("{} has no inputs to guess a format from; add a sample", problem.id));
    }
    setup.status("guessing the input format");
    match input_format::infer(&inputs.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(format) => Ok(Guess { format, cases: inputs.len() }),
        Err(obstacle) => refuse(format!(
            "no input format fits line {} of the case {}: {}. Correct the case, or describe the input yourself \
             and give it with --input-format FILE",
            obstacle.line, names[obstacle.input], obstacle.cause
        )),
    }
}

/// The samples are the only check on a format that was typed in a hurry.
pub fn warn_of_misfit<'a>(setup: Setup, format: &Format, cases: impl Iterator<Item = &'a Case>) {
    let misfit = |case: &Case| {
        let input = input_within(case, SAMPLE_BYTES)?;
        let misfit = format.validate(&String::from_utf8_lossy(&input)).err()?;
        Some(format!("the case {} does not fit the input format, at {misfit}", case.name))
    };
    cases.filter(|case| !case.hidden).filter_map(misfit).take(1).for_each(|warning| setup.warn(&warning));
}

/// None for one that is larger, or cannot be read.
pub(super) fn input_within(case: &Case, bytes: u64) -> Option<Vec<u8>> {
    let is_small = case.input.path().is_none_or(|path| path.metadata().is_ok_and(|file| file.len() <= bytes));
    is_small.then(|| read_input(&case.input).ok()).flatten().filter(|input| input.len() as u64 <= bytes)
}

/// Writes it to the problem's settings, and returns the name of their file.
pub fn save(suite: &Suite, problem: &Problem, format: &Format) -> Result<String> {
    let root = &suite.project.root;
    let (folder, name) =
        if problem.conventions.is_read_only { (root, PROJECT_FILE) } else { (&problem.folder, PROBLEM_FILE) };
    let existing = find_file(folder, name);
    if problem.conventions.is_read_only && (existing.is_none() || *root == problem.folder) {
        return refuse(format!(
            "{} is a contest package, and nothing is written inside one; put a judge.toml in the folder above it",
            problem.id
        ));
    }
    let sharers = |all: Suite| all.problems.iter().filter(|other| other.folder == problem.folder).count();
    if !problem.conventions.is_read_only && Suite::load(folder).map_or(0, sharers) > 1 {
        return refuse(
            "several problems share this folder, and its settings would hold for all of them; save the format to a \
             file, and give it with --input-format FILE",
        );
    }
    let path = existing.as_ref().map_or(Ok(folder.join(name)), |path| path.real_path())?;
    let file = label(root, &path);
    match problem.recipe.input_format.as_deref() {
        Some(own) if own == format => return Ok(file),
        Some(_) => {
            return refuse(format!(
                "{} has another `input_format`, which is never overwritten; remove it first",
                problem.id
            ));
        }
        None => {}
    }
    let old =
        existing.as_ref().map(|path| read_text(path).map_err(SetterError::at("read", path))).transpose()?;
    let mut document: toml_edit::DocumentMut =
        old.unwrap_or_default().parse().map_err(|error| format!("{file}: {error}"))?;
    let mut table = document.as_item_mut();
    for key in ["problems", &problem.id].into_iter().filter(|_| problem.conventions.is_read_only) {
        let mut new = toml_edit::Table::new();
        new.set_implicit(true);
        table = table[key].or_insert(new.into());
    }
    table["input_format"] = toml_edit::value(format.to_string());
    let write = || {
        let mut new = NamedTempFile::new_in(path.parent().unwrap_or(folder))?;
        new.write_all(document.to_string().as_bytes())?;
        new.as_file().set_permissions(
            fs::OpenOptions::new().append(true).create(true).open(&path)?.metadata()?.permissions(),
        )?;
        new.persist(&path).map(drop).map_err(std::io::Error::from)
    };
    write().map_err(SetterError::at("write", &path)).map(|()| file)
}

/// Writes `1.in` and so on, from the smallest size to the largest. Either all are written or none.
pub fn write_inputs(
    setup: Setup,
    suite: &Suite,
    format: &Format,
    (count, seed): (u64, u64),
    folder: &Path,
) -> Result<()> {
    let (mut additions, mut seen, largest) = (Additions::to(suite), HashSet::new(), format.largest_size());
    for number in 1..=count {
        setup.go_on()?;
        setup.status(&format!("writing input {number}"));
        let geometric = (largest as f64).powf((number - 1) as f64 / (count - 1).max(1) as f64).round() as u64;
        let mut input = String::new();
        for attempt in 0..SEEDS_PER_INPUT {
            let seed = (seed << 32).wrapping_add(number * SEEDS_PER_INPUT + attempt);
            let stretch = if number == count && count > 1 { Stretch::Lengths } else { Stretch::Nothing };
            input = generated(format, seed, geometric.max(number).min(largest), stretch)?;
            if seen.insert(blake3::hash(input.as_bytes())) {
                break;
            }
        }
        additions.file(&folder.join(format!("{number}.in")), input.as_bytes())?;
    }
    additions.keep();
    Ok(())
}

pub(super) fn generated(format: &Format, seed: u64, size: u64, stretch: Stretch) -> Result<String> {
    Ok(format
        .generate(seed, size, stretch)
        .map_err(|cause| format!("the input format gives no input: {cause}"))?)
}

/// For a case of `generate`, whose arguments are a seed and, unless it is the largest, a size.
pub(super) fn declared(format: &Format, args: &[String]) -> Result<String> {
    match args.iter().map(|word| word.parse().ok()).collect::<Option<Vec<u64>>>().as_deref() {
        Some(&[seed]) => generated(format, seed, format.largest_size(), Stretch::Lengths),
        Some(&[seed, size]) => generated(format, seed, size, Stretch::Nothing),
        _ => refuse(
            "with no `generator`, `input_format` writes it, and takes a seed and a size, such as \"7 1000\"",
        ),
    }
}
