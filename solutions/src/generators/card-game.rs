//! SIZE is the length of the last row, up to 1000. There is one more game for each 20 of it.

use std::process::ExitCode;

use solutions::generator::{self, list};

fn main() -> ExitCode {
    let shapes = [("random", (1, 10_000)), ("small", (1, 9)), ("large", (9_990, 10_000))];
    generator::run(&shapes, |random, size, (lowest, highest)| {
        let longest = size.min(1000);
        let games = longest.div_ceil(20);
        let mut input = format!("{games}\n");
        for game in (0..games).rev() {
            // Odd and even lengths end on different players.
            input += &list(&random.numbers(longest - game % 2, lowest..=highest));
        }
        input
    })
}
