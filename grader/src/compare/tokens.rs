//! Comparison token by token.
//!
//! One pair at a time is decided by streaming, which copes with any length and any buffer
//! boundary. In between, a fast path skips the buffered pairs that plainly match.

use std::io;

use super::number::{Error, Number};
use super::scanner::{Pair, Place, Scanner, is_space, shared_prefix};
use crate::model::{Comparison, Mode, Tolerance};

/// The fast path looks this far ahead at first, and then further, so that an early difference is cheap.
const FIRST_BATCH: usize = 64;
const LARGEST_BATCH: usize = 8192;

/// The start of the next two tokens that differ; in `SpacedTokens`, also of differing spacing.
pub fn next_difference(comparison: &Comparison, pair: &mut Pair) -> io::Result<Option<Place>> {
    let mut batch = Batch { bytes: FIRST_BATCH, answer_edges: Vec::new(), output_edges: Vec::new() };
    loop {
        if comparison.mode == Mode::SpacedTokens {
            pair.skip_shared(false, |byte| !is_space(byte))?;
            if pair.answer.peek()?.is_some_and(is_space) || pair.output.peek()?.is_some_and(is_space) {
                return Ok(Some(pair.place()));
            }
        } else {
            pair.answer.skip_while(is_space)?;
            pair.output.skip_while(is_space)?;
        }
        if pair.at_end() {
            return Ok(None);
        }
        let start = pair.place();
        if !take_matching_pair(comparison, pair)? {
            pair.seek(start);
            return Ok(Some(start));
        }
        let (answer, output) = batch.matching(comparison, pair.answer.chunk()?, pair.output.chunk()?);
        pair.answer.advance(answer);
        pair.output.advance(output);
    }
}

/// Moves both texts past the token that they are at.
pub fn skip_pair(pair: &mut Pair) -> io::Result<()> {
    pair.answer.skip_while(|byte| !is_space(byte))?;
    pair.output.skip_while(|byte| !is_space(byte))?;
    Ok(())
}

/// Reads the token that each text is at, if both are numbers.
pub fn take_numbers(pair: &mut Pair) -> io::Result<Option<(Number, Number)>> {
    Ok(take_number(&mut pair.answer)?.zip(take_number(&mut pair.output)?))
}

fn take_number(text: &mut Scanner) -> io::Result<Option<Number>> {
    let mut outcome = Ok(());
    let number = Number::parse(std::iter::from_fn(|| {
        let byte = text.peek().map_err(|error| outcome = Err(error)).ok()?.filter(|&byte| !is_space(byte))?;
        text.advance(1);
        Some(byte)
    }));
    outcome.map(|()| number)
}

fn take_matching_pair(comparison: &Comparison, pair: &mut Pair) -> io::Result<bool> {
    let start = pair.place();
    if take_same_text(comparison.ignore_case, pair)? {
        return Ok(true);
    }
    let Some(tolerance) = &comparison.tolerance else { return Ok(false) };
    pair.seek(start);
    let Some((answer, output)) = take_numbers(pair)? else { return Ok(false) };
    if !must_be_equal(tolerance, answer, output) {
        return Ok(are_close(tolerance, answer, output));
    }
    // `+5` is 5 and `-0` is 0, but `007` is not 7: padded digits may be a code or a row of bits.
    pair.seek(start);
    pair.answer.skip_while(|byte| !byte.is_ascii_digit())?;
    pair.output.skip_while(|byte| !byte.is_ascii_digit())?;
    Ok(answer.digits == output.digits && take_same_text(false, pair)?)
}

fn take_same_text(ignore_case: bool, pair: &mut Pair) -> io::Result<bool> {
    pair.skip_shared(ignore_case, is_space)?;
    Ok(pair.answer.peek()?.is_none_or(is_space) && pair.output.peek()?.is_none_or(is_space))
}

pub fn must_be_equal(tolerance: &Tolerance, answer: Number, output: Number) -> bool {
    tolerance.exact_integers && answer.is_integer && output.is_integer
}

#[inline(always)]
fn are_close(tolerance: &Tolerance, answer: Number, output: Number) -> bool {
    Error::between(answer, output).is_some_and(|error| error.is_within(tolerance))
}

/// The fast path, and its scratch space.
struct Batch {
    bytes: usize,
    answer_edges: Vec<u16>,
    output_edges: Vec<u16>,
}

impl Batch {
    /// How many bytes of each chunk hold whole tokens that plainly match. Both start after a token.
    fn matching(&mut self, comparison: &Comparison, answer: &[u8], output: &[u8]) -> (usize, usize) {
        let shared = shared_prefix(answer, output, comparison.ignore_case, |_| false);
        let shared = answer[..shared].iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
        let (answer, output) = (&answer[shared..], &output[shared..]);
        let answer_tokens = whole_tokens(&answer[..answer.len().min(self.bytes)], &mut self.answer_edges);
        let output_tokens = whole_tokens(&output[..output.len().min(self.bytes)], &mut self.output_edges);
        self.bytes = LARGEST_BATCH.min(self.bytes * 2);

        let (mut answer_done, mut output_done) = (0, 0);
        for (answer_token, output_token) in answer_tokens.iter().zip(output_tokens) {
            let [answer_start, answer_end] = answer_token.map(usize::from);
            let [output_start, output_end] = output_token.map(usize::from);
            if comparison.mode == Mode::SpacedTokens
                && answer[answer_done..answer_start] != output[output_done..output_start]
            {
                break;
            }
            let length = answer_end - answer_start;
            let identical = length == output_end - output_start
                && start_alike(&answer[answer_start..], &output[output_start..], length);
            if !identical
                && !plainly_match(
                    comparison,
                    &answer[answer_start..answer_end],
                    &output[output_start..output_end],
                )
            {
                break;
            }
            (answer_done, output_done) = (answer_end, output_end);
        }
        (shared + answer_done, shared + output_done)
    }
}

/// The start and end of each token that ends within `bytes`.
fn whole_tokens<'a>(bytes: &[u8], edges: &'a mut Vec<u16>) -> &'a [[u16; 2]] {
    edges.resize(bytes.len().max(edges.len()), 0);
    let (mut count, mut in_space) = (0, true);
    // No branch depends on the data: a wrong guess for each token would cost more than all the rest.
    for (offset, &byte) in bytes.iter().enumerate() {
        edges[count] = offset as u16;
        count += usize::from(is_space(byte) != in_space);
        in_space = is_space(byte);
    }
    edges[..count].as_chunks().0
}

/// Whether the first `length` bytes are the same, which for a short token takes no loop.
#[inline]
fn start_alike(answer: &[u8], output: &[u8], length: usize) -> bool {
    match (answer.first_chunk(), output.first_chunk()) {
        (Some(&answer), Some(&output)) if length <= 16 => {
            (u128::from_le_bytes(answer) ^ u128::from_le_bytes(output)).trailing_zeros() as usize
                >= 8 * length
        }
        _ => answer[..length] == output[..length],
    }
}

#[inline]
fn plainly_match(comparison: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let close =
        |tolerance| match (Number::parse(answer.iter().copied()), Number::parse(output.iter().copied())) {
            (Some(answer), Some(output)) => {
                !must_be_equal(tolerance, answer, output) && are_close(tolerance, answer, output)
            }
            _ => false,
        };
    (comparison.ignore_case && answer.eq_ignore_ascii_case(output))
        || comparison.tolerance.as_ref().is_some_and(close)
}
