//! N is SIZE + 1, up to 100,000.

use std::process::ExitCode;

use solutions::generator::{self, list};

const LIMIT: i64 = 1_000_000_000;

fn main() -> ExitCode {
    let shapes = [
        ("random", (-LIMIT, LIMIT)),
        ("small", (-9, 9)),
        ("large", (LIMIT / 2, LIMIT)),
        ("negative", (-LIMIT, -1)),
    ];
    generator::run(&shapes, |random, size, (lowest, highest)| {
        list(&random.numbers(size.min(99_999) + 1, lowest..=highest))
    })
}
