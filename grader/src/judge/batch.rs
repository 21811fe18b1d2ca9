//! A case without an interactor: the solution runs, and then its output is judged.

use super::case::Trial;
use super::output::Output;
use super::ruling::Ruling;
use super::{Judged, Slot, checker, evidence, failure, hints, streams, surroundings};
use crate::compare::{self, Difference};
use crate::model::{Verdict, text};
use crate::process::{Cancel, End, Failure, Finished, is_disk_full};

pub fn judge(trial: &Trial, slot: &mut Slot) -> Result<Judged, Failure> {
    let mut output = Output::new(trial.answer.as_ref(), &trial.temporary);
    let call = surroundings::prepare(trial, &mut slot.solution)?;
    let (finished, missing_file) =
        streams::run_on(trial.judge.problem, &trial.input, call.clone(), &mut slot.solution, &mut output)?;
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
    let only_exited_badly = ruling.verdict == Verdict::RuntimeError
        && matches!(finished.usage.end, End::Exit(_))
        && (finished.usage.stop, finished.stderr.total_bytes) == (None, 0)
        && (output.length > 0 && trial.judge.checker.is_none())
        && differ(trial, &mut output, slot.solution.cancel())?.is_none();
    let hint = match only_exited_badly {
        true => Some(hints::EXIT_CODE.to_owned()),
        false => hints::of_run(trial, ruling.verdict, &finished, slot.solution.scratch()),
    };
    let mut judged =
        explain(trial, Judged::new(ruling, &finished.usage), &finished, &mut output, difference)?;
    judged.result.hints.extend(hint);
    Ok(judged)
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
