//! A case of a communication task: a manager reads the input, and talks to the solution's processes.

use std::fs::File;
use std::io::{self, Read, Write};

use super::checker_result::{CheckerResult, with_words};
use super::context::{BuiltChecker, CaseContext, Submission};
use super::output::Output;
use super::{CaseOutcome, Slot, TestFile, checker, evidence, failure, how_it_failed, protocol, workdir};
use crate::build::Runnable;
use crate::model::{Verdict, text};
use crate::process::{Bounds, Call, Crash, Failure, Finished, Party, Pipes, Stop, communicate};
use crate::suite::{Case, Problem, Processes};

/// CMS gives the manager its input under this name too.
const INPUT_FILE: &str = "input.txt";
const LOG: &str = "manager.log";
const SCORE_BYTES: u64 = 4096;

pub struct Exchange {
    /// Or the interactor.
    pub manager: Finished,
    pub manager_call: Call,
    /// The process that failed, or else the last. It has the CPU time of them all.
    pub solution: Finished,
    pub bounds: Bounds,
}

/// Runs a solution against the manager, whose standard output goes to `output`.
pub fn exchange(
    (problem, case, input): (&Problem, &Case, &TestFile),
    solution: &Submission,
    (manager, processes): (&Runnable, Processes),
    slot: &mut Slot,
    output: &mut dyn Write,
) -> Result<Exchange, Failure> {
    let Slot { solution: first, judge, further, .. } = slot;
    further.resize_with(further.len().max(processes.count - 1), || first.another());
    let mut manager_call = manager.call();
    judge.fresh_scratch()?;
    let copy = judge.place(INPUT_FILE);
    manager_call.bounds.disk += File::create(&copy)
        .and_then(|mut file| io::copy(&mut input.reader()?, &mut file))
        .map_err(Failure::at("write", &copy))?;

    let (mut parties, mut folders) = (Vec::new(), Vec::new());
    for (index, worker) in [first].into_iter().chain(further).take(processes.count).enumerate() {
        let prepared = workdir::prepare(problem, case, solution, worker)?;
        let (mut call, pipes) = (prepared.call.clone(), Pipes::new(worker.files()?)?);
        // It also waits for the manager and for the other processes.
        call.bounds.wall *= processes.count as u32 + 1;
        if processes.opens_pipes {
            call.args.extend([pipes.from_manager.clone().into(), pipes.to_manager.clone().into()]);
            call.extra.allow_reading(&pipes.from_manager);
            call.extra.allow_writing(&pipes.to_manager);
        }
        call.args.extend(processes.is_numbered.then(|| index.to_string().into()));
        manager_call.args.extend([pipes.to_manager.clone().into(), pipes.from_manager.clone().into()]);
        manager_call.extra.allow_reading(&pipes.to_manager);
        manager_call.extra.allow_writing(&pipes.from_manager);
        parties.push(Party { worker, call, pipes, has_streams: !processes.opens_pipes });
        folders.push(prepared);
    }
    manager_call.args.extend(processes.has_log.then(|| judge.place(LOG).into()));
    let bounds = parties[0].call.bounds;
    manager_call.bounds.wall += 2 * bounds.wall;
    let (manager, ended) = communicate((judge, &manager_call), input.stdin()?, output, &mut parties)?;

    let cpu = ended.iter().map(|process| process.usage.cpu).sum();
    let memory = ended.iter().map(|process| process.usage.memory).max().unwrap_or(0);
    // One that waits or loses its reader may do so only because another has failed.
    let blame = |process: &Finished| match process.usage {
        usage if usage.succeeded() => 0,
        usage if has_lost_reader(process) && usage.stop.is_none() => 1,
        usage if usage.stop == Some(Stop::Wall) => 2,
        _ => 3,
    };
    let mut solution = ended.into_iter().max_by_key(blame).ok_or(Failure::WorkerDied)?;
    (solution.usage.cpu, solution.usage.memory) = (cpu, memory);
    if cpu > bounds.cpu && solution.usage.succeeded() {
        solution.usage.stop = Some(Stop::Cpu);
    }
    Ok(Exchange { manager, manager_call, solution, bounds })
}

fn has_lost_reader(program: &Finished) -> bool {
    program.usage.end.crash() == Some(Crash::BrokenPipe)
}

pub fn judge(
    context: &CaseContext,
    solution: &Submission,
    (manager, processes): (&BuiltChecker, Processes),
    slot: &mut Slot,
) -> Result<CaseOutcome, Failure> {
    let CaseContext { problem, case, input, temporary, .. } = context;
    let mut output = Output::new(None, temporary);
    let talk = exchange((problem, case, input), solution, (&manager.runnable, processes), slot, &mut output)?;
    let mut ruling = || {
        let usage = &talk.manager.usage;
        if has_lost_reader(&talk.manager) {
            let cause = "ended while the manager was still writing to it".to_owned();
            return Ok(CheckerResult::from((Verdict::WrongAnswer, cause)));
        } else if context.checkers.is_empty() {
            let mut printed = Vec::new();
            output.reader()?.take(SCORE_BYTES).read_to_end(&mut printed)?;
            let (scale, folder) = (case.rules.scale, slot.judge.scratch());
            return Ok(protocol::read(manager, scale, &talk.manager_call, &talk.manager, &printed, folder));
        } else if usage.succeeded() {
            return checker::check_with_all(context, &mut output, &mut slot.judge);
        }
        let (label, how) = (&manager.checker.source.label, how_it_failed(usage, &talk.manager_call.bounds));
        let said = text::from_bytes(talk.manager.stderr.head());
        Ok((Verdict::JudgeError, with_words(&format!("the manager {label} {how}"), &said)).into())
    };
    let checked = match failure::of_solution(&talk.solution, &solution.runnable.limits, &talk.bounds) {
        None => ruling()?,
        // As in CMS. A process whose manager has crashed reads nothing, and often crashes too.
        Some((Verdict::RuntimeError, cause))
            if !talk.manager.usage.succeeded() && !has_lost_reader(&talk.manager) =>
        {
            let ruled = ruling()?;
            CheckerResult { message: format!("{}\nThe solution {cause}", ruled.message), ..ruled }
        }
        // A manager that has decided stops reading.
        Some(failure) if has_lost_reader(&talk.solution) => {
            Some(ruling()?).filter(|ruled| ruled.fraction == 0.0).unwrap_or(failure.into())
        }
        Some(failure) => failure.into(),
    };
    let mut outcome = CaseOutcome::new(checked, &talk.solution.usage);
    if outcome.result.verdict.is_failure() {
        outcome.result.evidence = Some(evidence::basic(context, &talk.solution.stderr)?.into());
    }
    if talk.solution.usage.stop == Some(Stop::Wall) {
        let hint = "output to a pipe stays in a buffer until it is flushed; flush after every line";
        outcome.result.hints.push(hint.into());
    }
    Ok(outcome)
}
