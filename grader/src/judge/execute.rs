//! Running a solution on an input, with standard streams or with the problem's files.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};

use super::context::Submission;
use super::failure::ends_as_wanted;
use super::{TestFile, workdir};
use crate::model::RealPath;
use crate::process::{Bounds, Failure, Finished, Stdin, Stop, Transcript, Usage, Worker, open_result};
use crate::suite::{Case, Io, Problem};

const COPY_BYTES: usize = 128 << 10;

pub struct Execution {
    pub finished: Finished,
    pub bounds: Bounds,
    /// Why there is no output, where it should have been in a file.
    pub missing_file: Option<String>,
}

/// The one way in which a solution or a reference runs without an interactor.
pub fn execute(
    problem: &Problem,
    case: &Case,
    solution: &Submission,
    input: &TestFile,
    worker: &mut Worker,
    output: &mut dyn Write,
    errors: &mut dyn Write,
) -> Result<Execution, Failure> {
    if problem.task.manager().is_some() {
        return Err(Failure::Other(format!(
            "{} is a communication task, so a solution cannot run alone",
            problem.id
        )));
    }
    if solution.is_outputs {
        return hand_in(case, solution, output);
    }
    let streams = Io::default();
    let io = problem.task.io().unwrap_or(&streams);
    let mut prepared = workdir::prepare(problem, case, solution, worker)?;
    let call = &mut prepared.call;
    let mut stdin = input.stdin()?;
    if let Some(name) = &io.input_file {
        let path = worker.place(name);
        call.bounds.disk += File::create(&path)
            .and_then(|mut file| io::copy(&mut input.reader()?, &mut file))
            .map_err(Failure::at("write", &path))?;
        stdin = Stdin::Bytes(&[]);
    }
    let mut finished = match io.output_file {
        Some(_) => worker.run_with_stderr(call, stdin, &mut io::sink(), errors)?,
        None => worker.run_with_stderr(call, stdin, output, errors)?,
    };
    // Files and streams share one limit, which `disk` exceeds by what the grader put there.
    let used = finished.usage.written.unwrap_or(0).max(call.bounds.disk.saturating_sub(call.bounds.output));
    let printed = finished.stdout_bytes + finished.stderr.total_bytes;
    if finished.usage.stop.is_none() && used.saturating_add(printed) > call.bounds.disk {
        finished.usage.stop = Some(Stop::Disk);
    }
    let Some(name) = io.output_file.as_ref().filter(|_| ends_as_wanted(&finished.usage, &case.rules)) else {
        return Ok(Execution { finished, bounds: call.bounds, missing_file: None });
    };
    let missing_file = match open_result(&worker.scratch().join(name)) {
        Some(file) => {
            io::copy(&mut BufReader::with_capacity(COPY_BYTES, file.take(call.bounds.disk)), output)?;
            None
        }
        None if finished.stdout_bytes > 0 => {
            Some(format!("printed to standard output, but this problem takes its output from {name}"))
        }
        None => Some(format!("did not write the file {name}")),
    };
    Ok(Execution { finished, bounds: call.bounds, missing_file })
}

/// In an output-only task nothing runs. A link out of the folder does not count, as it could lead to the answer.
fn hand_in(case: &Case, solution: &Submission, output: &mut dyn Write) -> Result<Execution, Failure> {
    let (names, folder) = (&case.rules.output_names, solution.files.real_path()?);
    let mut files = names.iter().filter_map(|name| folder.join(name).real_path().ok());
    let file = files.find(|file| file.starts_with(&folder)).and_then(|file| open_result(&file));
    let (bounds, missing_file) = (solution.runnable.call().bounds, file.is_none());
    let bytes = file.map_or(Ok(0), |file| io::copy(&mut file.take(bounds.output + 1), output))?;
    let usage = Usage { stop: (bytes > bounds.output).then_some(Stop::Output), ..Usage::default() };
    Ok(Execution {
        finished: Finished { usage, stdout_bytes: bytes, stderr: Transcript::default() },
        bounds,
        missing_file: missing_file.then(|| format!("holds no {}", names.join(" or "))),
    })
}
