use std::process::ExitCode;

use grader::{ConfigError, Host, Options, Suite};

fn main() -> Result<ExitCode, ConfigError> {
    // This comes first: the grader starts this program again for its workers.
    let host = Host::init();

    let suite = Suite::load(".")?;
    let mut options = Options::default();
    options.selection.problems = std::env::args().skip(1).collect();
    let report = suite.grade(host, &options, |_progress| {});

    for (problem, solution) in report.solutions() {
        println!("{} {} {} {}", problem.id, solution.path, solution.verdict, solution.score);
    }
    Ok(report.outcome().exit_code().into())
}
