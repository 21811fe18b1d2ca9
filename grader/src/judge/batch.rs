//! A case without an interactor: the solution runs, and then its output is judged.

use std::fs::File;
use std::io::{self, Read};

use super::case::Trial;
use super::output::Output;
use super::ruling::Ruling;
use super::{Judged, Slot, checker, evidence, failure, surroundings};
use crate::compare::{self, Difference};
use crate::model::{Verdict, text};
use crate::process::{Call, Cancel, Failure, Finished, Stdin, Stop, Worker, is_disk_full, open_result};

pub fn judge(trial: &Trial, slot: &mut Slot) -> Result<Judged, Failure> {
    let mut output = Output::new(trial.answer.as_ref(), &trial.temporary);
    let (call, finished, missing_file) = run(trial, &mut slot.solution, &mut output)?;
    let limits = &trial.solution.limits;
    let mut difference = None;
    let mut ruling =
        match (failure::of_solution(&finished, limits, &call.bounds), missing_file, &trial.judge.checker) {
            (Some(failure), ..) => Ruling::from(failure),
            (None, Some(cause), _) => Ruling::from((Verdict::WrongAnswer, cause)),
            (None, None, Some(checker)) => {
                checker::check_with_all(trial, checker, &mut output, &mut slot.judge)?
            }
            (None, None, None) => {
                difference = differ(trial, &mut output, slot.solution.cancel())?;
                difference
                    .as_ref()
                    .map_or(Ruling::accepted(), |found| (Verdict::WrongAnswer, found.message.clone()).into())
            }
        };
    if ruling.verdict == Verdict::Accepted {
        return Ok(Judged::new(ruling, &finished.usage));
    }
    if ruling.verdict == Verdict::WrongAnswer
        && let Some(failure) = failure::out_of_memory(&finished, limits)
    {
        (ruling, difference) = (failure.into(), None);
    }
    let uses_files = finished.usage.written.is_some() || trial.judge.problem.output_file.is_some();
    if uses_files && finished.usage.stop.is_none() && is_disk_full(slot.solution.scratch()) {
        return Err(Failure::Other(format!(
            "the disk that holds {} is full; free some space or set TMPDIR",
            slot.solution.scratch().display()
        )));
    }
    explain(trial, Judged::new(ruling, &finished.usage), &finished, &mut output, difference)
}

/// Also returns why there is no output, where it should have been in a file.
fn run(
    trial: &Trial,
    worker: &mut Worker,
    output: &mut Output,
) -> Result<(Call, Finished, Option<String>), Failure> {
    let problem = trial.judge.problem;
    let (mut call, mut placed) = surroundings::prepare(trial, worker)?;
    let mut stdin = trial.input.stdin()?;
    if let Some(name) = &problem.input_file {
        let path = worker.place(name);
        placed += File::create(&path)
            .and_then(|mut file| io::copy(&mut trial.input.reader()?, &mut file))
            .map_err(Failure::at("write", &path))?;
        stdin = Stdin::Bytes(&[]);
    }
    call.bounds.disk += placed;
    let mut finished = match problem.output_file {
        Some(_) => worker.run(&call, stdin, &mut io::sink())?,
        None => worker.run(&call, stdin, output)?,
    };
    let written = finished.usage.written.unwrap_or(0).saturating_sub(placed);
    if finished.usage.stop.is_none()
        && written.saturating_add(finished.stdout_bytes + finished.stderr.total_bytes) > call.bounds.output
    {
        finished.usage.stop = Some(Stop::Disk);
    }
    let Some(name) = problem.output_file.as_ref().filter(|_| finished.usage.succeeded()) else {
        return Ok((call, finished, None));
    };
    let missing = match open_result(&worker.scratch().join(name)) {
        Some(file) => {
            io::copy(&mut io::BufReader::with_capacity(1 << 17, file.take(call.bounds.disk)), output)
                .map(|_| None)?
        }
        None if finished.stdout_bytes > 0 => {
            Some(format!("printed to standard output, but this problem takes its output from {name}"))
        }
        None => Some(format!("did not write the file {name}")),
    };
    Ok((call, finished, missing))
}

fn differ(trial: &Trial, output: &mut Output, cancel: &Cancel) -> Result<Option<Difference>, Failure> {
    if output.equals_answer() {
        return Ok(None);
    }
    let answer = trial.answer.as_ref().ok_or(Failure::Other("there is no answer to compare with".into()))?;
    let (answer, output) = (cancel.guard(answer.reader()?), cancel.guard(output.reader()?));
    Ok(compare::difference(&trial.case.comparison, answer, output)?)
}

fn explain(
    trial: &Trial,
    mut judged: Judged,
    finished: &Finished,
    output: &mut Output,
    difference: Option<Difference>,
) -> Result<Judged, Failure> {
    let mut shown = evidence::basic(&trial.input, &finished.stderr)?;
    let (result, length) = (&mut judged.result, output.length);
    let is_wrong = matches!(result.verdict, Verdict::WrongAnswer | Verdict::PartlyCorrect);
    if let Some(Difference { mismatch, diff, hints, .. }) = difference {
        (result.mismatch, shown.diff, result.hints) = (Some(mismatch.into()), Some(diff), hints);
    } else if length > 0 || is_wrong {
        shown.output = Some(compare::start_of(output.reader()?, length)?);
        shown.answer = trial.answer.as_ref().filter(|_| is_wrong).map(evidence::start_of).transpose()?;
    }
    if let Some(answer) = trial.answer.as_ref().filter(|answer| answer.length > trial.solution.limits.output)
    {
        result
            .hints
            .push(format!("the answer itself is {}; raise `output_limit`", text::size(answer.length)));
    }
    result.evidence = Some(shown.into());
    judged.output_digest = is_wrong.then(|| output.reader().and_then(evidence::digest_of)).transpose()?;
    Ok(judged)
}
