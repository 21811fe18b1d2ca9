//! Decimal numbers, and whether two are within a tolerance.
//!
//! The subtraction is done in decimal. In binary, 0.300001 - 0.3 exceeds 1e-6, and any allowance
//! for that which grows with the numbers lets wrong ones in.

use crate::model::Tolerance;

/// Digits are gathered in two halves of this many, since 64-bit arithmetic is much faster.
const HALF_DIGITS: u32 = 18;
/// The most digits to which two numbers are aligned. Their difference still fits an `i128`.
const ALIGNED_DIGITS: i64 = 37;
/// An exponent beyond this makes its token text.
const LARGEST_EXPONENT: i64 = 999_999_999;
/// Covers the rounding of the bound itself, and of the error once it is known.
const ROUNDING: f64 = 1.0 + 8.0 * f64::EPSILON;

const POWERS_OF_TEN: [i128; 38] = {
    let mut powers = [1; 38];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// `digits` × 10^`exponent`, to 36 significant digits.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub digits: i128,
    pub exponent: i64,
    /// Written with neither a point nor an exponent.
    pub is_integer: bool,
}

#[derive(Default)]
struct Digits {
    high: u64,
    low: u64,
    low_count: u32,
    dropped: i64,
}

impl Digits {
    /// Takes a run of digits that starts at `next`, and returns its length.
    #[inline(always)]
    fn gather(&mut self, next: &mut Option<u8>, bytes: &mut impl Iterator<Item = u8>) -> i64 {
        let mut count = 0;
        while let Some(byte @ b'0'..=b'9') = *next {
            let digit = u64::from(byte - b'0');
            if self.high < 10_u64.pow(HALF_DIGITS - 1) {
                self.high = self.high * 10 + digit;
            } else if self.low_count < HALF_DIGITS {
                self.low = self.low * 10 + digit;
                self.low_count += 1;
            } else {
                self.dropped += 1;
            }
            count += 1;
            *next = bytes.next();
        }
        count
    }
}

/// Takes an optional sign, and returns it as 1 or -1.
#[inline(always)]
fn sign(next: &mut Option<u8>, bytes: &mut impl Iterator<Item = u8>) -> i64 {
    let sign = if *next == Some(b'-') { -1 } else { 1 };
    if matches!(next, Some(b'+' | b'-')) {
        *next = bytes.next();
    }
    sign
}

impl Number {
    /// Reads a whole token: a sign, digits with at most one point, and an exponent.
    #[inline(always)]
    pub fn parse(mut bytes: impl Iterator<Item = u8>) -> Option<Self> {
        let mut next = bytes.next();
        let own_sign = sign(&mut next, &mut bytes);
        let mut digits = Digits::default();
        let whole = digits.gather(&mut next, &mut bytes);
        let is_integer = next.is_none();
        let (mut decimals, mut exponent) = (0, 0);
        if next == Some(b'.') {
            next = bytes.next();
            decimals = digits.gather(&mut next, &mut bytes);
        }
        if matches!(next, Some(b'e' | b'E')) {
            next = bytes.next();
            let exponent_sign = sign(&mut next, &mut bytes);
            let mut written = Digits::default();
            if written.gather(&mut next, &mut bytes) == 0 || written.high > LARGEST_EXPONENT as u64 {
                return None;
            }
            exponent = exponent_sign * written.high as i64;
        }
        if next.is_some() || whole + decimals == 0 {
            return None;
        }
        let mut value = i128::from(own_sign * digits.high as i64);
        if digits.low_count > 0 {
            value =
                value * POWERS_OF_TEN[digits.low_count as usize] + i128::from(own_sign * digits.low as i64);
        }
        Some(Self { digits: value, exponent: exponent - decimals + digits.dropped, is_integer })
    }

    /// Whether it is too large for a double, which makes it text, like `inf`.
    #[inline]
    fn overflows(self) -> bool {
        self.exponent > 0 && self.digits != 0 && scaled(magnitude(self.digits), self.exponent).is_infinite()
    }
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

    #[inline]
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
    match exponent {
        0..=18 => value * POWERS_OF_TEN[exponent as usize] as i64 as f64,
        // In two steps, since the power alone may be out of range when the product is not.
        _ => value * 10_f64.powf((exponent / 2) as f64) * 10_f64.powf((exponent - exponent / 2) as f64),
    }
}
