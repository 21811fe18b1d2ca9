//! Decimal numbers, and whether two are within a tolerance.
//!
//! The subtraction is done in decimal. In binary, 0.300001 - 0.3 exceeds 1e-6, and any allowance
//! for that which grows with the numbers lets wrong ones in.

use super::digits::{Digits, Lookahead, POWERS_OF_TEN, take_sign};
use super::scanner::is_space;
use crate::model::Tolerance;

/// The most digits to which two numbers are aligned. Their difference still fits an `i128`.
const ALIGNED_DIGITS: i64 = 37;
/// An exponent beyond this makes its token text.
const LARGEST_EXPONENT: u128 = 999_999_999;
/// Covers the rounding of the bound itself, and of the error once it is known.
const ROUNDING: f64 = 1.0 + 8.0 * f64::EPSILON;

/// `digits` × 10^`exponent`, to 36 significant digits.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub digits: i128,
    pub exponent: i64,
    /// Written with neither a point nor an exponent.
    pub is_integer: bool,
}

impl Number {
    /// Reads a whole token: a sign, digits with at most one point, and an exponent.
    #[inline(always)]
    pub fn parse(text: &mut impl Lookahead) -> Option<Self> {
        let sign = take_sign(text);
        let mut digits = Digits::default();
        let whole = digits.gather(text);
        let is_integer = is_space(text.next_byte());
        let (mut decimals, mut exponent) = (0, 0);
        if text.next_byte() == b'.' {
            text.skip(1);
            decimals = digits.gather(text);
        }
        if matches!(text.next_byte(), b'e' | b'E') {
            text.skip(1);
            let exponent_sign = take_sign(text);
            let mut written = Digits::default();
            if written.gather(text) == 0 || written.value > LARGEST_EXPONENT {
                return None;
            }
            exponent = exponent_sign * written.value as i64;
        }
        (is_space(text.next_byte()) && whole + decimals > 0).then(|| Self {
            digits: i128::from(sign) * digits.value as i128,
            exponent: exponent - decimals + digits.dropped,
            is_integer,
        })
    }

    /// Whether it is too large for a double, which makes it text, like `inf`.
    #[inline]
    fn overflows(self) -> bool {
        self.exponent > 0 && self.digits != 0 && scaled(magnitude(self.digits), self.exponent).is_infinite()
    }
}

pub fn must_be_equal(tolerance: &Tolerance, answer: Number, output: Number) -> bool {
    tolerance.exact_integers && answer.is_integer && output.is_integer
}

#[inline(always)]
pub fn are_close(tolerance: &Tolerance, answer: Number, output: Number) -> bool {
    Error::between(answer, output).is_some_and(|error| error.is_within(tolerance))
}

/// How far an output is from its answer.
pub struct Error {
    /// In units of 10^`exponent`, as is `answer`.
    distance: f64,
    answer: f64,
    exponent: i64,
}

impl Error {
    #[inline(always)]
    pub fn between(answer: Number, output: Number) -> Option<Self> {
        if answer.overflows() || output.overflows() {
            return None;
        }
        let (answer, output, exponent) = if answer.exponent == output.exponent {
            (answer.digits, output.digits, answer.exponent)
        } else if answer.exponent > output.exponent {
            aligned(answer, output)
        } else {
            let (output, answer, exponent) = aligned(output, answer);
            (answer, output, exponent)
        };
        Some(Self { distance: magnitude(answer - output), answer: magnitude(answer), exponent })
    }

    #[inline(always)]
    pub fn is_within(&self, tolerance: &Tolerance) -> bool {
        let within = |bound: f64| self.distance <= bound * ROUNDING;
        self.distance == 0.0
            || tolerance.relative.is_some_and(|share| within(share * self.answer))
            || tolerance.absolute.is_some_and(|bound| within(scaled(bound, -self.exponent)))
    }

    pub fn absolute(&self) -> f64 {
        self.in_units_of(0)
    }

    /// Not finite when the answer is zero.
    pub fn relative(&self) -> f64 {
        self.distance / self.answer
    }

    /// As a multiple of 10^`exponent`.
    pub fn in_units_of(&self, exponent: i64) -> f64 {
        if self.distance == 0.0 { 0.0 } else { scaled(self.distance, self.exponent - exponent) }
    }
}

/// The digits of both at one exponent, and that exponent. `coarse` has the larger one.
#[inline(always)]
fn aligned(coarse: Number, fine: Number) -> (i128, i128, i64) {
    let gap = coarse.exponent - fine.exponent;
    if coarse.digits == 0 {
        return (0, fine.digits, fine.exponent);
    }
    let is_short = gap <= 18 && i64::try_from(coarse.digits).is_ok();
    let room = if is_short { gap } else { ALIGNED_DIGITS - 1 - i64::from(coarse.digits.abs().ilog10()) };
    let raised = gap.min(room);
    let fine_digits = match gap - raised {
        0 => fine.digits,
        lost => fine.digits / POWERS_OF_TEN[lost.min(ALIGNED_DIGITS) as usize],
    };
    (coarse.digits * POWERS_OF_TEN[raised as usize], fine_digits, coarse.exponent - raised)
}

#[inline]
fn magnitude(digits: i128) -> f64 {
    // Converting 128 bits is a library call, which the compiler would otherwise make every time.
    #[cold]
    #[inline(never)]
    fn wide(digits: i128) -> f64 {
        digits as f64
    }
    i64::try_from(digits).map_or_else(|_| wide(digits), |digits| digits as f64).abs()
}

/// `value` × 10^`exponent`.
#[inline]
fn scaled(value: f64, exponent: i64) -> f64 {
    // In two steps, since the power alone may be out of range when the product is not.
    #[cold]
    #[inline(never)]
    fn far(value: f64, exponent: i64) -> f64 {
        value * 10_f64.powf((exponent / 2) as f64) * 10_f64.powf((exponent - exponent / 2) as f64)
    }
    match exponent {
        0..=18 => value * POWERS_OF_TEN[exponent as usize] as i64 as f64,
        _ => far(value, exponent),
    }
}
