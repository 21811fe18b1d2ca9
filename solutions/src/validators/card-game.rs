use std::process::ExitCode;

use solutions::validator;

fn main() -> ExitCode {
    validator::run(|lines| {
        for _ in 0..lines.count("T", 1..=50)? {
            let count = lines.count("N", 1..=1000)?;
            lines.integers("a card", count, 1..=10_000)?;
        }
        Ok(())
    })
}
