use std::process::ExitCode;

use solutions::validator::{self, integer};

fn main() -> ExitCode {
    validator::run(|lines| {
        let header = lines.tokens(3)?;
        integer("A", header[0], 1..=100_000)?;
        integer("B", header[1], 1..=100_000)?;
        let count = integer("N", header[2], 1..=100)?;
        lines.integers("a volume", count as usize, 1..=100_000)?;
        Ok(())
    })
}
