//! A case with an interactor. Whoever failed first is blamed.

use std::io::{self, Write};
use std::time::Duration;

use bstr::ByteSlice;

use super::checker_result::CheckerResult;
use super::communication::Exchange;
use super::context::{BuiltChecker, CaseContext, Submission};
use super::{CaseOutcome, Slot, TestFile, checker, evidence, failure, protocol, workdir};
use crate::build::Runnable;
use crate::config::Protocol;
use crate::model::{Speaker, Turn, Verdict, text};
use crate::process::{Conversation, Failure, Os, Platform, Stop, converse, open_result};
use crate::suite::{Case, Problem};

/// What a testlib interactor writes for the checker.
const LOG: &str = "interactor.log";
/// An interactor that was waiting for the solution ends soon after its input does.
const PROMPT_END: Duration = Duration::from_secs(2);

pub fn judge(
    context: &CaseContext,
    solution: &Submission,
    interactor: &BuiltChecker,
    slot: &mut Slot,
) -> Result<CaseOutcome, Failure> {
    let (protocol, rules) = (interactor.checker.calling.protocol, &context.case.rules);
    let scratch = checker::prepare(context, interactor, &mut slot.judge)?;
    let prepared = workdir::prepare(context.problem, context.case, solution, &mut slot.solution)?;
    let solution_call = &prepared.call;
    let mut call = checker::call(context, interactor, &scratch.join(LOG), &scratch)?;
    if protocol == Protocol::Icpc {
        call.args.extend(rules.checker_args.iter().map(Into::into));
    }
    call.bounds.wall += 2 * solution_call.bounds.wall;
    let talk = converse((&mut slot.solution, solution_call), (&mut slot.judge, &call), |usage| {
        !protocol::may_accept(protocol, usage)
    })?;

    let said = protocol::read(interactor, rules.scale, &call, &talk.interactor, &[], &scratch);
    let is_rejected = !matches!(said.verdict, Verdict::Accepted | Verdict::PartlyCorrect);
    let mut hints = Vec::new();
    let checked = match failure::of_solution(&talk.solution, &solution.runnable.limits, &solution_call.bounds)
    {
        Some(_) if kept_solution_waiting(&talk) => {
            let label = &interactor.checker.source.label;
            (
                Verdict::JudgeError,
                format!("the interactor {label} did not answer while the solution waited for it"),
            )
                .into()
        }
        _ if is_rejected && talk.after_end_of_input.is_none() => said,
        Some((verdict, _))
            if talk.solution.usage.stop == Some(Stop::Wall) && talk.after_end_of_input.is_some() =>
        {
            hints.push(
                "output to a pipe stays in a buffer until it is flushed; flush after every line".to_owned(),
            );
            hints.extend(talk.spoke_too_late.then(|| {
                "the interactor's last output came only as it ended, so it may be the one that does not flush".into()
            }));
            (
                verdict,
                format!(
                    "both sides were waiting after {}; did you flush?",
                    text::duration(talk.solution.usage.wall)
                ),
            )
                .into()
        }
        Some(failure) => failure.into(),
        None if said.verdict == Verdict::JudgeError && died_of_early_end(&talk) => {
            (Verdict::WrongAnswer, "ended while the interactor was still waiting for its output".to_owned())
                .into()
        }
        None => match context.checkers.first() {
            Some(checker) if said.verdict == Verdict::Accepted => match open_result(&scratch.join(LOG)) {
                Some(mut log) => checker::check(context, checker, &mut log, &mut slot.judge)?,
                None => checker::check(context, checker, &mut io::empty(), &mut slot.judge)?,
            },
            _ => said,
        },
    };
    explain(context, checked, &talk, hints)
}

/// Runs a solution against a testlib interactor, and copies what that logs to `answer`.
pub fn log_conversation(
    (problem, case, input): (&Problem, &Case, &TestFile),
    solution: &Submission,
    interactor: &Runnable,
    slot: &mut Slot,
    answer: &mut dyn Write,
) -> Result<Exchange, Failure> {
    let prepared = workdir::prepare(problem, case, solution, &mut slot.solution)?;
    slot.judge.fresh_scratch()?;
    let (log, mut call) = (slot.judge.place(LOG), interactor.call());
    let input = input.path(slot.judge.files()?)?;
    call.args = vec![input.into(), log.clone().into(), Os::NULL_DEVICE.into()];
    call.extra.allow_reading(input);
    call.bounds.wall += 2 * prepared.call.bounds.wall;
    let talk =
        converse((&mut slot.solution, &prepared.call), (&mut slot.judge, &call), |usage| !usage.succeeded())?;
    open_result(&log).map(|mut log| io::copy(&mut log, answer)).transpose()?;
    Ok(Exchange {
        manager: talk.interactor,
        manager_call: call,
        solution: talk.solution,
        bounds: prepared.call.bounds,
    })
}

/// An interactor that reads with `input()` or a `Scanner` has no other way to notice.
fn died_of_early_end(talk: &Conversation) -> bool {
    let said = talk.interactor.stderr.tail();
    talk.after_end_of_input.is_some()
        && ["\nEOFError", "java.util.NoSuchElementException"].iter().any(|error| said.contains_str(error))
}

fn kept_solution_waiting(talk: &Conversation) -> bool {
    let (solution, interactor) = (&talk.solution.usage, &talk.interactor.usage);
    let was_busy = interactor.cpu > solution.wall / 2;
    let was_deaf =
        talk.after_end_of_input.is_some_and(|time| time > PROMPT_END) && interactor.stop != Some(Stop::Cpu);
    solution.stop == Some(Stop::Wall) && (was_deaf || (was_busy && talk.after_end_of_input.is_none()))
}

fn explain(
    context: &CaseContext,
    checked: CheckerResult,
    talk: &Conversation,
    hints: Vec<String>,
) -> Result<CaseOutcome, Failure> {
    let mut outcome = CaseOutcome::new(checked, &talk.solution.usage);
    if outcome.result.verdict.is_failure() {
        let mut shown = evidence::basic(context, &talk.solution.stderr)?;
        let turn = |(from, line): &(Speaker, Vec<u8>)| Turn { from: *from, text: text::from_bytes(line) };
        shown.conversation = talk.lines.iter().map(turn).collect();
        outcome.finding = super::sanitizer::finding(talk.solution.stderr.tail());
        outcome.output_digest = Some(evidence::digest_of(outcome.result.message.as_bytes())?);
        (outcome.result.evidence, outcome.result.hints) = (Some(shown.into()), hints);
    }
    Ok(outcome)
}
