//! How many lines differ. Each count starts at the selections, and keeps them.

use std::io;

use super::scanner::{Pair, Scanner, is_space};
use super::{lines, tokens};
use crate::model::{Comparison, Mode};

/// Pairs the lines from the start, and again from the end, and takes the lower count: one missing
/// line is one difference, although it moves all those after it.
pub fn by_lines(comparison: &Comparison, pair: &mut Pair) -> io::Result<u64> {
    let start = pair.place();
    let (answer_lines, output_lines) = (lines::count(&mut pair.answer)?, lines::count(&mut pair.output)?);
    let surplus = answer_lines.abs_diff(output_lines);
    let mut differing = differing_pairs(comparison, pair, u64::MAX)?;
    pair.seek(start);
    if surplus > 0 && differing > 0 {
        let longer = if answer_lines > output_lines { &mut pair.answer } else { &mut pair.output };
        for _ in 0..surplus {
            lines::take(longer)?;
        }
        differing = differing_pairs(comparison, pair, differing)?;
        pair.seek(start);
    }
    Ok(surplus + differing)
}

fn differing_pairs(comparison: &Comparison, pair: &mut Pair, most: u64) -> io::Result<u64> {
    let mut count = 0;
    while count < most
        && let Some(answer) = lines::take(&mut pair.answer)?
        && let Some(output) = lines::take(&mut pair.output)?
    {
        count += u64::from(lines::difference(comparison, pair, answer, output)?.is_some());
    }
    Ok(count)
}

/// The lines of the output that hold a wrong token, and those of the answer that it never reaches.
pub fn by_tokens(comparison: &Comparison, pair: &mut Pair) -> io::Result<u64> {
    let comparison = Comparison { mode: Mode::Tokens, ..*comparison };
    let start = pair.place();
    let (mut count, mut counted_to) = (0, 0);
    while let Some(place) = tokens::next_difference(&comparison, pair)? {
        if pair.output.at_end() {
            count += filled_lines(&mut pair.answer)?;
            break;
        }
        if place.output >= counted_to {
            count += 1;
            counted_to = lines::take(&mut pair.output)?.map_or(counted_to, |line| line.end);
            pair.seek(place);
        }
        tokens::skip_pair(pair)?;
    }
    pair.seek(start);
    Ok(count)
}

fn filled_lines(text: &mut Scanner) -> io::Result<u64> {
    let mut count = 0;
    while text.skip_while(is_space)?.is_some() {
        lines::take(text)?;
        count += 1;
    }
    Ok(count)
}
