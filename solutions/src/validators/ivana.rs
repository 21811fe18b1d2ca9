use std::collections::HashSet;
use std::process::ExitCode;

use solutions::validator;

fn main() -> ExitCode {
    validator::run(|lines| {
        let count = lines.count("N", 1..=100)?;
        let mut seen = HashSet::new();
        match lines.integers("a number", count, 1..=1000)?.into_iter().find(|&number| !seen.insert(number)) {
            Some(repeated) => Err(format!("the numbers must be distinct, but {repeated} is repeated")),
            None => Ok(()),
        }
    })
}
