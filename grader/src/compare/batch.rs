//! The fast path of token comparison. It only ever skips matches, and decides no difference.
//!
//! A mispredicted branch for each token would cost more than all the rest, so the tokens' edges
//! are found first, with no branch that depends on the data.

use super::number::{Number, are_close, must_be_equal};
use super::plain;
use super::scanner::{is_space, shared_prefix};
use crate::model::{Comparison, Mode, Tolerance};

/// Batches start small and grow, so that an early difference is cheap.
const FIRST_BATCH: usize = 64;
const LARGEST_BATCH: usize = 8192;
const BLOCK: usize = 64;

/// For each set of eight bits, where its ones are and how many they are.
const ONES: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut index = 0;
    while index < 256 * 8 {
        let (bits, place) = (index / 8, index % 8);
        if bits >> place & 1 == 1 {
            places[bits][counts[bits] as usize] = place as u16;
            counts[bits] += 1;
        }
        index += 1;
    }
    (places, counts)
};

/// For each length, a mask of that many bytes.
const MASKS: [u128; 16] = {
    let mut masks = [0; 16];
    let mut length = 0;
    while length < masks.len() {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

#[derive(Default)]
pub struct Batch {
    size: usize,
    answer: Index,
    output: Index,
}

impl Batch {
    /// How many bytes of each chunk hold whole tokens that plainly match. Both start after a token.
    pub fn matching(&mut self, comparison: &Comparison, answer: &[u8], output: &[u8]) -> (usize, usize) {
        let shared = shared_prefix(answer, output, comparison.ignore_case, |_| false);
        let shared = answer[..shared].iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
        self.size = (self.size * 2).clamp(FIRST_BATCH, LARGEST_BATCH);
        let answer = self.answer.of(&answer[shared..], self.size, comparison.ignore_case);
        let output = self.output.of(&output[shared..], self.size, comparison.ignore_case);

        let pairs = answer.spans.iter().zip(output.spans);
        let same_text = |(a, b): &(&Span, &Span)| answer.has_same(a, &output, b);
        let mut count = match &comparison.tolerance {
            None => pairs.take_while(same_text).count(),
            Some(tolerance) => pairs
                .take_while(|pair| {
                    same_text(pair) || close(tolerance, answer.from(pair.0), output.from(pair.1))
                })
                .count(),
        };
        if comparison.mode == Mode::SpacedTokens {
            count =
                (0..count).take_while(|&n| answer.has_same(&answer.gap(n), &output, &output.gap(n))).count();
        }
        (shared + usize::from(answer.end_of(count)), shared + usize::from(output.end_of(count)))
    }
}

#[inline(always)]
fn close(tolerance: &Tolerance, answer: &[u8], output: &[u8]) -> bool {
    #[inline(never)]
    fn in_general(tolerance: &Tolerance, mut answer: &[u8], mut output: &[u8]) -> bool {
        let numbers = Number::parse(&mut answer).zip(Number::parse(&mut output));
        numbers.is_some_and(|(a, b)| !must_be_equal(tolerance, a, b) && are_close(tolerance, a, b))
    }
    plain::surely_close(tolerance, answer, output).is_some() || in_general(tolerance, answer, output)
}

/// A start and an end.
type Span = [u16; 2];

/// Room for one text's batch.
#[derive(Default)]
struct Index {
    bytes: Vec<u8>,
    edges: Vec<u16>,
}

impl Index {
    /// The tokens that end within the first `size` bytes of `chunk`.
    fn of(&mut self, chunk: &[u8], size: usize, ignore_case: bool) -> Tokens<'_> {
        self.bytes.clear();
        self.bytes.extend_from_slice(&chunk[..chunk.len().min(size)]);
        if ignore_case {
            self.bytes.make_ascii_lowercase();
        }
        // Not with spaces: the last token may go on in the next chunk, so it must not seem to end.
        self.bytes.resize(self.bytes.len().next_multiple_of(BLOCK), b'?');
        self.edges.resize(self.edges.len().max(self.bytes.len()), 0);

        let (mut count, mut after_space) = (0, 1);
        for (block, start) in self.bytes.as_chunks().0.iter().zip((0_u16..).step_by(BLOCK)) {
            let spaces = space_bits(block);
            let changes = spaces ^ (spaces << 1 | after_space);
            after_space = spaces >> (BLOCK - 1);
            let (room, mut found) = (&mut self.edges[count..count + BLOCK], 0);
            for (index, bits) in changes.to_le_bytes().into_iter().map(usize::from).enumerate() {
                let places = ONES.0[bits].map(|place| place + start + 8 * index as u16);
                room[found..found + 8].copy_from_slice(&places);
                found += usize::from(ONES.1[bits]);
            }
            count += found;
        }
        Tokens { bytes: &self.bytes, spans: self.edges[..count].as_chunks().0 }
    }
}

/// One bit for each byte, set where it is a space.
#[inline]
fn space_bits(block: &[u8; BLOCK]) -> u64 {
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(is_space(byte));
    }
    // The multiplication gathers the low bits of eight bytes in the top one.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().enumerate().fold(0, |bits, (index, eight)| bits | gather(eight) << (8 * index))
}

struct Tokens<'a> {
    bytes: &'a [u8],
    spans: &'a [Span],
}

impl Tokens<'_> {
    /// The text from the start of `span` on.
    #[inline(always)]
    fn from(&self, span: &Span) -> &[u8] {
        &self.bytes[usize::from(span[0])..]
    }

    /// Where the first `count` tokens end.
    fn end_of(&self, count: usize) -> u16 {
        self.spans[..count].last().map_or(0, |span| span[1])
    }

    /// The spacing before a token.
    fn gap(&self, index: usize) -> Span {
        [self.end_of(index), self.spans[index][0]]
    }

    #[inline(always)]
    fn has_same(&self, span: &Span, other: &Self, other_span: &Span) -> bool {
        let length = usize::from(span[1] - span[0]);
        let (own, others) = (self.from(span), other.from(other_span));
        length == usize::from(other_span[1] - other_span[0])
            && match (own.first_chunk(), others.first_chunk(), MASKS.get(length)) {
                (Some(&a), Some(&b), Some(mask)) => {
                    (u128::from_le_bytes(a) ^ u128::from_le_bytes(b)) & mask == 0
                }
                _ => own[..length] == others[..length],
            }
    }
}
