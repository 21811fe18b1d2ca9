//! Lines as ranges of a text, and the line and column of an offset.

use std::io;
use std::ops::Range;

use super::rule;
use super::scanner::{Pair, Place, Scanner};
use crate::model::Comparison;

#[derive(Clone, Debug)]
pub struct Line {
    /// From 1.
    pub number: u64,
    /// With its line end.
    pub bytes: Range<u64>,
}

/// Reads the next line of the selection, with its line end.
pub fn take(text: &mut Scanner) -> io::Result<Option<Range<u64>>> {
    let start = text.position();
    if text.skip_to(|chunk| memchr::memchr(b'\n', chunk))?.is_some() {
        text.advance(1);
    }
    Ok((text.position() > start).then(|| start..text.position()))
}

/// Reads up to `most` lines, of which the first has this `number`.
pub fn take_some(text: &mut Scanner, number: u64, most: u64) -> io::Result<Vec<Line>> {
    let mut lines = Vec::new();
    for number in number..number + most {
        let Some(bytes) = take(text)? else { break };
        lines.push(Line { number, bytes });
    }
    Ok(lines)
}

/// How many lines the selection has.
pub fn count(text: &mut Scanner) -> io::Result<u64> {
    let (mut ends, mut unfinished) = (0, false);
    text.visit(text.remaining(), |chunk| {
        ends += memchr::memchr_iter(b'\n', chunk).count() as u64;
        unfinished = chunk.last() != Some(&b'\n');
    })?;
    Ok(ends + u64::from(unfinished))
}

/// The line that holds `offset`, up to there, after at most `context` whole lines before it.
pub fn leading_to(text: &mut Scanner, offset: u64, context: usize) -> io::Result<(Vec<Line>, Line)> {
    let (mut number, mut chunk_start, mut starts) = (1, 0, vec![0]);
    text.visit(0..offset, |chunk| {
        number += memchr::memchr_iter(b'\n', chunk).count() as u64;
        let last_ends = memchr::memrchr_iter(b'\n', chunk).take(context + 1);
        starts.extend(last_ends.map(|end| chunk_start + end as u64 + 1));
        starts.sort_unstable();
        starts.drain(..starts.len().saturating_sub(context + 1));
        chunk_start += chunk.len() as u64;
    })?;
    let numbers = number + 1 - starts.len() as u64..;
    let before =
        starts.windows(2).zip(numbers).map(|(ends, number)| Line { number, bytes: ends[0]..ends[1] });
    Ok((before.collect(), Line { number, bytes: starts[starts.len() - 1]..offset }))
}

/// How many characters `part` has. A byte that is not UTF-8 counts as one.
pub fn characters(text: &mut Scanner, part: Range<u64>) -> io::Result<u64> {
    let (mut count, mut pending) = (0, Vec::new());
    text.visit(part, |chunk| {
        pending.extend_from_slice(chunk);
        let whole = pending.len() - unfinished_character(&pending);
        let pieces = pending[..whole].utf8_chunks();
        count +=
            pieces.map(|piece| (piece.valid().chars().count() + piece.invalid().len()) as u64).sum::<u64>();
        pending.drain(..whole);
    })?;
    Ok(count + pending.len() as u64)
}

/// How many bytes at the end are only the start of a character.
pub fn unfinished_character(bytes: &[u8]) -> usize {
    let (_, length) = bstr::decode_last_utf8(bytes);
    match std::str::from_utf8(&bytes[bytes.len() - length..]) {
        Err(error) if error.error_len().is_none() => length,
        _ => 0,
    }
}

/// Where a line of the answer and one of the output differ. Keeps the selections.
pub fn difference(
    comparison: &Comparison,
    pair: &mut Pair,
    mut answer: Range<u64>,
    mut output: Range<u64>,
) -> io::Result<Option<Place>> {
    let selections = (pair.answer.remaining(), pair.output.remaining());
    if !rule::spacing_is_exact(comparison) {
        (answer, output) = (pair.answer.trimmed(answer)?, pair.output.trimmed(output)?);
    }
    pair.select(answer, output);
    let place = rule::first_difference(comparison, pair)?;
    pair.select(selections.0, selections.1);
    Ok(place)
}
