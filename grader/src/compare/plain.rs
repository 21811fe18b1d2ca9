//! A quick test of closeness, for numbers as `printf` writes them with `%f` or `%e`.
//!
//! Two close numbers start alike, so neither is converted: eight digits from the first one that
//! differs bound the error.

use super::digits::{POWERS_OF_TEN, Run};
use super::scanner::is_space;
use crate::model::Tolerance;

/// Longer tokens take the general path.
type Head = [u8; 64];

const POWERS: [f64; 32] = {
    let mut powers = [0.0; 32];
    let mut exponent = 0;
    while exponent < powers.len() {
        powers[exponent] = POWERS_OF_TEN[exponent] as f64;
        exponent += 1;
    }
    powers
};

/// `Some` if the tokens that the texts start with are within the tolerance, and have the same
/// sign, the same number of digits before a point, and the same exponent if any.
#[inline(always)]
pub fn surely_close(tolerance: &Tolerance, answer: &[u8], output: &[u8]) -> Option<()> {
    let (answer, output): (&Head, &Head) = (answer.first_chunk()?, output.first_chunk()?);
    let [answer_start, output_start] =
        [answer.first_chunk()?, output.first_chunk()?].map(|&b| u128::from_le_bytes(b));
    let shared = (answer_start ^ output_start).trailing_zeros() as usize / 8;
    let start = usize::from(answer[0] == b'-');
    let point = digits_end(answer, start)?;
    if shared < start || point == start || *answer.get(point)? != b'.' {
        return None;
    }
    let answer_end = digits_end(answer, point + 1)?;
    let from = shared.min(answer_end);
    let (answer_run, output_run) = (run_at(answer, from)?, run_at(output, from)?);
    let mut error = answer_run.padded_value().abs_diff(output_run.padded_value());
    let mut output_end =
        if output_run.count < 8 { from + output_run.count } else { digits_end(output, from + 8)? };

    // `error` is in units of this decimal place. The digits after the runs add less than one digit.
    let place;
    if from > point {
        place = from + 7 - point;
        error += u64::from(answer_end.max(output_end) > from + 8);
    } else if output_end == point && output[point] == b'.' {
        output_end = digits_end(output, point + 1)?;
        place = (from + 8).checked_sub(point)?;
        error += POWERS_OF_TEN[place] as u64;
    } else {
        return None;
    }

    let mut absolute = tolerance.absolute.unwrap_or(0.0);
    if !(is_space(*answer.get(answer_end)?) && is_space(*output.get(output_end)?))
        && same_exponent(&answer[answer_end..], output.get(output_end..)?)? > 0
    {
        absolute = 0.0;
    }
    let size_at_least = f64::from(answer[start] - b'0') * POWERS.get(point - start - 1)?;
    let relative = tolerance.relative.unwrap_or(0.0) * size_at_least;
    let (error, scale) = (error as i64 as f64, POWERS.get(place)?);
    ((error <= absolute * scale) | (error <= relative * scale)).then_some(())
}

#[inline(always)]
fn run_at(text: &[u8], offset: usize) -> Option<Run> {
    Some(Run::starting(*text.get(offset..)?.first_chunk()?))
}

#[inline(always)]
fn digits_end(text: &Head, mut offset: usize) -> Option<usize> {
    loop {
        match run_at(text, offset)?.count {
            8 => offset += 8,
            count => return Some(offset + count),
        }
    }
}

/// The exponent of one or two digits with which both tokens end.
#[inline(always)]
fn same_exponent(answer: &[u8], output: &[u8]) -> Option<i64> {
    let [b'e' | b'E', sign, ..] = *answer else { return None };
    let start = 1 + usize::from((sign == b'+') | (sign == b'-'));
    let run = run_at(answer, start).filter(|run| (1..=2).contains(&run.count))?;
    let end = start + run.count;
    let differences = u64::from_le_bytes(*answer.first_chunk()?) ^ u64::from_le_bytes(*output.first_chunk()?);
    let is_same =
        differences.trailing_zeros() as usize >= 8 * end && is_space(answer[end]) && is_space(output[end]);
    is_same.then(|| if sign == b'-' { -(run.value() as i64) } else { run.value() as i64 })
}
