//! A quick test of closeness, for numbers as `printf` writes them with `%f` or `%e`.

use super::digits::{POWERS_OF_TEN, Run};
use super::scanner::is_space;
use crate::model::Tolerance;

/// How many units of `Plain::fraction` make one.
const SCALE: f64 = 1e16;
/// Every read lies within this many bytes of the token's start.
const REACH: usize = 56;

/// Whether the tokens that the texts start with are plain decimals within the tolerance.
/// False also when that takes a closer look.
#[inline(always)]
pub fn surely_close(tolerance: &Tolerance, answer: &[u8], output: &[u8]) -> bool {
    let Some(answer) = Plain::parse(answer) else { return false };
    let Some(output) = Plain::parse(output) else { return false };
    if answer.is_negative != output.is_negative || answer.exponent != output.exponent {
        return false;
    }
    let error = i128::from(answer.whole - output.whole) * SCALE as i128
        + i128::from(answer.fraction - output.fraction);
    let error = match i64::try_from(error) {
        Ok(error) => (error as f64).abs() + f64::from(u8::from(answer.is_cut | output.is_cut)),
        Err(_) => ((answer.whole - output.whole).abs() + 1) as f64 * SCALE,
    };
    (answer.exponent <= 0 && error <= tolerance.absolute.unwrap_or(0.0) * SCALE)
        || error <= tolerance.relative.unwrap_or(0.0) * (answer.whole as f64 * SCALE + answer.fraction as f64)
}

/// A number with a point, up to 16 digits before it, up to 24 after, and up to 2 in an exponent.
struct Plain {
    is_negative: bool,
    whole: i64,
    /// The first 16 decimals.
    fraction: i64,
    /// Whether there were more.
    is_cut: bool,
    exponent: i64,
}

impl Plain {
    #[inline(always)]
    fn parse(text: &[u8]) -> Option<Self> {
        let text: &[u8; REACH] = text.first_chunk()?;
        let run_at = |offset: usize| Some(Run::starting(*text[offset..].first_chunk()?));
        let is_negative = text[0] == b'-';
        let start = usize::from(is_negative);

        let (mut whole, mut point) = (u64::from(text[start].wrapping_sub(b'0')), start + 1);
        if whole > 9 {
            return None;
        }
        if text[point] != b'.' {
            let run = run_at(start)?;
            (whole, point) = (run.value(), start + run.count);
            if run.count == 8 {
                let run = run_at(point)?;
                (whole, point) = (whole * POWERS_OF_TEN[run.count] as u64 + run.value(), point + run.count);
            }
        }

        let run = run_at(point + 1)?;
        let (mut fraction, mut decimals) = (run.padded_value() * 100_000_000, run.count);
        if decimals == 8 {
            let run = run_at(point + 9)?;
            (fraction, decimals) = (fraction + run.padded_value(), 8 + run.count);
            if decimals == 16 {
                decimals += run_at(point + 17)?.count;
            }
        }

        let (mut end, mut exponent) = (point + 1 + decimals, 0);
        if matches!(text[end], b'e' | b'E') {
            let sign = text[end + 1];
            end += 1 + usize::from((sign == b'+') | (sign == b'-'));
            let run = run_at(end).filter(|run| (1..=2).contains(&run.count))?;
            exponent = if sign == b'-' { -(run.value() as i64) } else { run.value() as i64 };
            end += run.count;
        }
        let (whole, fraction, is_cut) = (whole as i64, fraction as i64, decimals > 16);
        (text[point] == b'.' && is_space(text[end])).then_some(Self {
            is_negative,
            whole,
            fraction,
            is_cut,
            exponent,
        })
    }
}
