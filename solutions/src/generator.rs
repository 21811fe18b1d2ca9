//! The command line and the random numbers of a generator: `generator SEED SIZE [SHAPE]`.

use std::env;
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// Prints the input that `generate` makes from a size and one of `shapes`.
///
/// Without a shape the seed picks one, so that a search over seeds meets them all.
pub fn run<S: Copy>(
    shapes: &[(&str, S)],
    generate: impl FnOnce(&mut Random, usize, S) -> String,
) -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let Some((mut random, size, shape)) = parse(&arguments, shapes) else {
        let names: Vec<_> = shapes.iter().map(|(name, _)| *name).collect();
        eprintln!("usage: generator SEED SIZE [{}], with SEED from 0 and SIZE from 1", names.join("|"));
        return ExitCode::from(2);
    };
    print!("{}", generate(&mut random, size, shape));
    ExitCode::SUCCESS
}

fn parse<S: Copy>(arguments: &[String], shapes: &[(&str, S)]) -> Option<(Random, usize, S)> {
    let [seed, size, shape @ ..] = arguments else { return None };
    let mut random = Random { state: seed.parse().ok()? };
    let size = size.parse().ok().filter(|&size| size > 0)?;
    let (_, shape) = match shape {
        [] => &shapes[random.below(shapes.len())],
        [wanted] => shapes.iter().find(|(name, _)| name == wanted)?,
        _ => return None,
    };
    Some((random, size, *shape))
}

/// The numbers as one line.
pub fn line(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

/// Their count on one line, and the numbers on the next.
pub fn list(numbers: &[i64]) -> String {
    format!("{}\n{}", numbers.len(), line(numbers))
}

/// SplitMix64. It is written out so that a seed means the same input on every machine and version.
pub struct Random {
    state: u64,
}

impl Random {
    /// A number from 0 to `count - 1`.
    pub fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) % count as u64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<i64>) -> i64 {
        range.start() + self.below((range.end() - range.start() + 1) as usize) as i64
    }

    pub fn numbers(&mut self, count: usize, range: RangeInclusive<i64>) -> Vec<i64> {
        (0..count).map(|_| self.within(range.clone())).collect()
    }
}
