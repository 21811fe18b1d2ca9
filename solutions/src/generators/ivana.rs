//! SIZE is N, up to 100. The shape sets how many of the numbers are odd.

use std::process::ExitCode;

use solutions::generator::{self, list};

fn main() -> ExitCode {
    let percent_odd = [("random", 50), ("mostly-odd", 85), ("mostly-even", 15)];
    generator::run(&percent_odd, |random, size, percent_odd| {
        let count = size.min(100);
        let mut numbers = Vec::new();
        while numbers.len() < count {
            let number = 2 * random.within(1..=5 * count as i64) - i64::from(random.below(100) < percent_odd);
            if !numbers.contains(&number) {
                numbers.push(number);
            }
        }
        list(&numbers)
    })
}
