//! Lines in any order, compared as multisets without keeping them.

use std::collections::HashMap;
use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};
use std::io;

use super::lines::{self, Line};
use super::scanner::{Pair, Scanner};
use crate::model::Comparison;

const BLOCK_BYTES: u64 = 4096;
const MOST_BUCKETS: u64 = 1 << 16;
/// The most distinct lines that are counted one by one.
const MOST_COUNTED: usize = 100_000;

/// Whether the selections hold the same lines, each as often.
///
/// It compares the sums of the lines' SipHash values. The key is fresh and secret, and the sums
/// never wrap, so no output, however it was made, passes wrongly with a chance above 2^-64.
pub fn same_lines(comparison: &Comparison, pair: &mut Pair) -> io::Result<bool> {
    if lines::count(&mut pair.answer)? != lines::count(&mut pair.output)? {
        return Ok(false);
    }
    let hashing = Hashing { start: RandomState::new().build_hasher(), ignore_case: comparison.ignore_case };
    let (mut answer, mut output) = (0, 0);
    hashing.each_line(&mut pair.answer, |_, hash| answer += u128::from(hash))?;
    hashing.each_line(&mut pair.output, |_, hash| output += u128::from(hash))?;
    Ok(answer == output)
}

/// The lines that have no partner in the other text.
pub struct Unmatched {
    pub missing: Vec<Line>,
    pub extra: Vec<Line>,
    /// A missing line and an extra one count as one changed line. Beyond `MOST_COUNTED`, it is
    /// scaled up from the share of the lines that was counted.
    pub count: u64,
}

/// Names at most `most` unmatched lines of each selection, in three passes.
pub fn unmatched(comparison: &Comparison, pair: &mut Pair, most: usize) -> io::Result<Unmatched> {
    // The verdict is known, so a fixed key is safe here, and makes the explanation repeatable.
    let hashing = Hashing { start: DefaultHasher::new(), ignore_case: comparison.ignore_case };

    // Only a bucket whose sums differ holds an unmatched line.
    let buckets = (pair.answer.length() + pair.output.length()).div_ceil(64).clamp(1, MOST_BUCKETS);
    let bucket = |hash: u64| (hash % buckets) as usize;
    let mut sums = vec![0_i128; buckets as usize];
    hashing.each_line(&mut pair.answer, |_, hash| sums[bucket(hash)] += i128::from(hash))?;
    hashing.each_line(&mut pair.output, |_, hash| sums[bucket(hash)] -= i128::from(hash))?;
    let suspects: Vec<usize> = (0..sums.len()).filter(|&index| sums[index] != 0).collect();

    // Count the lines of as many of those buckets as there is room for.
    let mut followed = suspects.len();
    let mut counts = HashMap::<u64, [u64; 2]>::new();
    for (side, text) in [&mut pair.answer, &mut pair.output].into_iter().enumerate() {
        hashing.each_line(text, |_, hash| {
            if sums[bucket(hash)] != 0 && bucket(hash) <= suspects[followed - 1] {
                counts.entry(hash).or_default()[side] += 1;
            }
            if counts.len() > MOST_COUNTED && followed > 1 {
                followed /= 2;
                counts.retain(|&hash, _| bucket(hash) <= suspects[followed - 1]);
            }
        })?;
    }
    let surplus =
        |side: usize| counts.values().map(|count| count[side].saturating_sub(count[1 - side])).sum();
    let counted = u64::max(surplus(0), surplus(1));

    // A line is unmatched once the other text's copies of it are used up.
    let mut first_unmatched = |text, other_side: usize| {
        let mut found = Vec::new();
        hashing.each_line(text, |line, hash| {
            match counts.get_mut(&hash).map(|count| &mut count[other_side]) {
                Some(0) if found.len() < most => found.push(line),
                Some(copies) => *copies = copies.saturating_sub(1),
                None => {}
            }
        })?;
        io::Result::Ok(found)
    };
    Ok(Unmatched {
        missing: first_unmatched(&mut pair.answer, 1)?,
        extra: first_unmatched(&mut pair.output, 0)?,
        count: counted.saturating_mul(suspects.len() as u64) / followed.max(1) as u64,
    })
}

struct Hashing {
    start: DefaultHasher,
    ignore_case: bool,
}

impl Hashing {
    /// Visits each line of the selection with the hash of its content. Keeps the selection.
    fn each_line(&self, text: &mut Scanner, mut visit: impl FnMut(Line, u64)) -> io::Result<()> {
        let selection = text.remaining();
        let (mut number, mut block) = (0, Vec::new());
        while let Some(bytes) = lines::take(text)? {
            let content = text.trimmed(bytes.clone())?;
            let mut hasher = self.start.clone();
            // Equal lines must be cut into equal writes, wherever the buffer happens to end.
            for start in content.clone().step_by(BLOCK_BYTES as usize) {
                block.clear();
                text.visit(start..content.end.min(start + BLOCK_BYTES), |chunk| {
                    block.extend_from_slice(chunk)
                })?;
                if self.ignore_case {
                    block.make_ascii_lowercase();
                }
                hasher.write(&block);
            }
            number += 1;
            visit(Line { number, bytes }, hasher.finish());
        }
        text.select(selection);
        Ok(())
    }
}
