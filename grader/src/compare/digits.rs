//! Reads runs of decimal digits, eight at a time.

const SIGNIFICANT_DIGITS: u32 = 36;

pub const POWERS_OF_TEN: [i128; 38] = {
    let mut powers = [1; 38];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// A text that seems to go on with spaces after its end.
pub trait Lookahead {
    fn next_byte(&mut self) -> u8;
    fn next_eight(&mut self) -> [u8; 8];
    fn skip(&mut self, bytes: usize);
}

impl Lookahead for &[u8] {
    #[inline(always)]
    fn next_byte(&mut self) -> u8 {
        self.first().copied().unwrap_or(b' ')
    }

    #[inline(always)]
    fn next_eight(&mut self) -> [u8; 8] {
        #[cold]
        fn padded(bytes: &[u8]) -> [u8; 8] {
            std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(b' '))
        }
        self.first_chunk().copied().unwrap_or_else(|| padded(self))
    }

    #[inline(always)]
    fn skip(&mut self, bytes: usize) {
        *self = &self[bytes..];
    }
}

/// Takes an optional sign, and returns it as 1 or -1.
#[inline(always)]
pub fn take_sign(text: &mut impl Lookahead) -> i64 {
    let byte = text.next_byte();
    text.skip(usize::from((byte == b'+') | (byte == b'-')));
    1 - 2 * i64::from(byte == b'-')
}

#[derive(Clone, Copy, Default)]
pub struct Digits {
    /// The first `SIGNIFICANT_DIGITS`.
    pub value: u128,
    /// How many came after those.
    pub dropped: i64,
}

impl Digits {
    /// Appends the run of digits that `text` is at, and returns its length.
    #[inline(always)]
    pub fn gather(&mut self, text: &mut impl Lookahead) -> i64 {
        let mut length = 0;
        loop {
            let run = Run::starting(text.next_eight());
            let (value, count) = (run.value(), run.count);
            if self.value < 10_u128.pow(SIGNIFICANT_DIGITS - 8) {
                self.value = self.value * u128::from(POWERS_OF_TEN[count] as u64) + u128::from(value);
            } else {
                *self = self.with_those_that_fit(value, count);
            }
            text.skip(count);
            length += count as i64;
            if count < 8 {
                return length;
            }
        }
    }

    #[cold]
    fn with_those_that_fit(mut self, value: u64, mut count: usize) -> Self {
        while count > 0 && self.value < 10_u128.pow(SIGNIFICANT_DIGITS - 1) {
            count -= 1;
            self.value = self.value * 10 + u128::from(value / POWERS_OF_TEN[count] as u64 % 10);
        }
        self.dropped += count as i64;
        self
    }
}

/// Up to eight digits, read with no branch for each.
#[derive(Clone, Copy)]
pub struct Run {
    /// A digit's value in each byte, followed by whatever came after the run.
    values: u64,
    pub count: usize,
}

impl Run {
    /// The digits that `bytes` start with.
    #[inline(always)]
    pub fn starting(bytes: [u8; 8]) -> Self {
        const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
        let values = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
        // Sets the top bit of a byte above 9. A carry spoils only the bytes after such a one.
        let not_digits = (values | values.wrapping_add(EACH_BYTE * (0x80 - 10))) & (EACH_BYTE * 0x80);
        Self { values, count: not_digits.trailing_zeros() as usize / 8 }
    }

    #[inline(always)]
    pub fn value(self) -> u64 {
        joined(self.values.unbounded_shl(64 - 8 * self.count as u32))
    }

    /// The value with zeros added to make eight digits.
    #[inline(always)]
    pub fn padded_value(self) -> u64 {
        joined(self.values & !u64::MAX.unbounded_shl(8 * self.count as u32))
    }
}

/// Joins neighbouring digits: into pairs, into fours, into eight.
#[inline(always)]
fn joined(ones: u64) -> u64 {
    let pairs = (ones.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(1 + (10_000 << 32)) >> 32
}
