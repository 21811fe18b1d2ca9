//! Giving a solution its input and taking its output, as standard streams or as the problem's files.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};

use super::TestFile;
use crate::process::{Call, Failure, Finished, Stdin, Stop, Worker, open_result};
use crate::suite::Problem;

const COPY_BYTES: usize = 128 << 10;

/// Also returns why there is no output, where it should have been in a file.
pub fn run_on(
    problem: &Problem,
    input: &TestFile,
    mut call: Call,
    worker: &mut Worker,
    output: &mut dyn Write,
) -> Result<(Finished, Option<String>), Failure> {
    let mut stdin = input.stdin()?;
    if let Some(name) = &problem.input_file {
        let path = worker.place(name);
        call.bounds.disk += File::create(&path)
            .and_then(|mut file| io::copy(&mut input.reader()?, &mut file))
            .map_err(Failure::at("write", &path))?;
        stdin = Stdin::Bytes(&[]);
    }
    let mut finished = match problem.output_file {
        Some(_) => worker.run(&call, stdin, &mut io::sink())?,
        None => worker.run(&call, stdin, output)?,
    };
    // Files and streams share one limit, which `disk` exceeds by what the grader put there.
    let used = finished.usage.written.unwrap_or(0).max(call.bounds.disk.saturating_sub(call.bounds.output));
    let printed = finished.stdout_bytes + finished.stderr.total_bytes;
    if finished.usage.stop.is_none() && used.saturating_add(printed) > call.bounds.disk {
        finished.usage.stop = Some(Stop::Disk);
    }
    let Some(name) = problem.output_file.as_ref().filter(|_| finished.usage.succeeded()) else {
        return Ok((finished, None));
    };
    let missing = match open_result(&worker.scratch().join(name)) {
        Some(file) => {
            io::copy(&mut BufReader::with_capacity(COPY_BYTES, file.take(call.bounds.disk)), output)?;
            None
        }
        None if finished.stdout_bytes > 0 => {
            Some(format!("printed to standard output, but this problem takes its output from {name}"))
        }
        None => Some(format!("did not write the file {name}")),
    };
    Ok((finished, missing))
}
