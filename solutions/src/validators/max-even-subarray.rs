use std::process::ExitCode;

use solutions::validator;

fn main() -> ExitCode {
    validator::run(|lines| {
        let count = lines.count("N", 2..=100_000)?;
        lines.integers("a value", count, -1_000_000_000..=1_000_000_000)?;
        Ok(())
    })
}
