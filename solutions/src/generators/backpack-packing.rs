//! SIZE is N, up to 100. The backpacks hold about half of the items.

use std::process::ExitCode;

use solutions::generator::{self, line};

fn main() -> ExitCode {
    // Small volumes make exact fits and ties common.
    let largest_volume = [("small", 5), ("medium", 2_000), ("large", 100_000)];
    generator::run(&largest_volume, |random, size, largest_volume| {
        let count = size.min(100);
        let capacity = (largest_volume * count as i64 / 5).clamp(largest_volume, 100_000);
        let mut header = random.numbers(2, capacity / 3..=capacity);
        header.push(count as i64);
        line(&header) + &line(&random.numbers(count, 1..=largest_volume))
    })
}
