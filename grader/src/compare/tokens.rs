//! Comparison token by token.
//!
//! One pair at a time is decided by streaming, which copes with any length and any buffer
//! boundary. In between, `batch` skips the buffered pairs that plainly match.

use std::io;

use super::batch::Batch;
use super::digits::Lookahead;
use super::number::{Number, are_close, must_be_equal};
use super::scanner::{Pair, Place, Scanner, is_space};
use crate::model::{Comparison, Mode};

/// The start of the next two tokens that differ; in `SpacedTokens`, also of differing spacing.
pub fn next_difference(comparison: &Comparison, pair: &mut Pair) -> io::Result<Option<Place>> {
    let mut batch = Batch::default();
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
    let mut stream = Stream { text, outcome: Ok(()) };
    let number = Number::parse(&mut stream);
    stream.outcome.map(|()| number)
}

/// Ends the text at a read error, and keeps the error.
struct Stream<'a, 'b> {
    text: &'a mut Scanner<'b>,
    outcome: io::Result<()>,
}

impl Lookahead for Stream<'_, '_> {
    fn next_byte(&mut self) -> u8 {
        self.next_eight()[0]
    }

    fn next_eight(&mut self) -> [u8; 8] {
        let rest = self.text.remaining();
        let bytes = match self.text.chunk().map(|chunk| chunk.first_chunk().copied()) {
            Ok(Some(bytes)) => return bytes,
            Ok(None) => self.text.copy(rest.start..rest.end.min(rest.start + 8)),
            Err(error) => Err(error),
        };
        bytes.map_err(|error| self.outcome = Err(error)).unwrap_or_default().as_slice().next_eight()
    }

    fn skip(&mut self, bytes: usize) {
        self.text.advance(bytes);
    }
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
