//! The judge of one problem.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::answer::{self, Answer};
use super::checker_result::CheckerResult;
use super::context::{BuiltChecker, CaseContext, Submission, helper_runnable};
use super::output::Output;
use super::side_answers::SideAnswers;
use super::test_file::Normalise;
use super::{CaseOutcome, Keeper, Slot, TestFile, checker, passes};
use crate::build::{BuildFailure, Builder, Built, Runnable, Surveys};
use crate::cache::{Cache, Digest};
use crate::model::{CLOSE_TO_LIMIT, Limits, Mode, Verdict, in_millis};
use crate::process::Failure;
use crate::suite::{Case, Checker, Data, HELPER_LIMITS, Problem, Source};

#[derive(Clone)]
pub struct Judge<'a> {
    pub problem: &'a Problem,
    /// Or the manager.
    interactor: Option<BuiltChecker<'a>>,
    checkers: Vec<BuiltChecker<'a>>,
    pub(super) group_scorer: Option<Runnable>,
}

impl<'a> Judge<'a> {
    /// `build` is given each program with its role.
    pub(super) fn new(
        problem: &'a Problem,
        mut build: impl FnMut(&str, &Source) -> Result<Arc<Built>, BuildFailure>,
    ) -> Result<Self, BuildFailure> {
        let group_scorer = problem.group_scorer.as_ref().map(|source| build("grader", source)).transpose()?;
        let group_scorer = group_scorer.map(|built| helper_runnable(&built, HELPER_LIMITS));
        let mut built = |role, checker: &'a Checker| {
            let built = build(role, &checker.source)?;
            let runnable = helper_runnable(&built, checker.calling.limits);
            Ok::<_, BuildFailure>(BuiltChecker { role, checker, runnable, built })
        };
        let checkers =
            problem.task.checkers().map(|checker| built("checker", checker)).collect::<Result<_, _>>()?;
        let interactor = problem.task.interactor().map(|checker| ("interactor", checker));
        let interactor = interactor.or(problem.task.manager().map(|(manager, _)| ("manager", manager)));
        let interactor = interactor.map(|(role, checker)| built(role, checker)).transpose()?;
        Ok(Self { problem, interactor, checkers, group_scorer })
    }

    /// Changes whenever a program of the judge does, or a setting that all cases share.
    pub fn digest(&self, root: &Path) -> String {
        let Problem { task, passes, conventions, .. } = self.problem;
        let programs: Vec<_> = self.programs().map(|own| &own.built.digest).collect();
        Digest::new("judge").with_value(&(task, passes, conventions, programs), root).hex()
    }

    /// The files that the checkers and the interactor could read as they run.
    pub fn reads(&self, builder: &Builder) -> Surveys {
        let mut surveys = Surveys::default();
        for own in self.programs() {
            surveys.extend(builder.read_by_judge(&own.checker.source, &own.built, self.problem));
        }
        surveys
    }

    fn programs(&self) -> impl Iterator<Item = &BuiltChecker<'a>> {
        self.interactor.iter().chain(&self.checkers)
    }

    /// The same judge, whose checkers get no more than this.
    pub(super) fn within(&self, time: Duration) -> Self {
        let mut judge = self.clone();
        for own in &mut judge.checkers {
            let limits = own.checker.calling.limits;
            own.runnable = helper_runnable(&own.built, Limits { time: limits.time.min(time), ..limits });
        }
        judge
    }

    /// None when the run was interrupted. Any other trouble is a JE.
    pub fn judge(&self, slot: &mut Slot, solution: &Submission, case: &Case) -> Option<CaseOutcome> {
        self.judge_keeping(slot, solution, case, None)
    }

    /// The same, and a failure's whole texts go to the keeper.
    pub fn judge_keeping(
        &self,
        slot: &mut Slot,
        solution: &Submission,
        case: &Case,
        keeper: Option<Keeper>,
    ) -> Option<CaseOutcome> {
        let attempt = match self.attempt(slot, solution, case, keeper) {
            Err(Failure::WorkerDied) => self.attempt(slot, solution, case, keeper),
            attempt => attempt,
        };
        let mut outcome = match attempt {
            _ if slot.solution.cancel().is_set() => return None,
            Ok(outcome) => outcome,
            Err(Failure::CannotStart(path, cause)) if solution.runnable.is_prebuilt(&path) => {
                CaseOutcome::unmeasured(
                    Verdict::RuntimeError,
                    format!("cannot be started on this machine: {cause}"),
                )
            }
            Err(failure) => CaseOutcome::unmeasured(Verdict::JudgeError, failure.to_string()),
        };
        let result = &mut outcome.result;
        let used = result.cpu_ms / in_millis(solution.runnable.limits.time);
        if result.verdict == Verdict::Accepted && used > CLOSE_TO_LIMIT {
            result.hints.push(format!(
                "used {:.0}% of the time limit, so a slower machine may give TLE",
                used * 100.0
            ));
        }
        result.name.clone_from(&case.name);
        result.hidden = case.hidden;
        tracing::debug!(
            problem = ?self.problem.id,
            program = ?solution.files,
            case = ?case.name,
            limit = ?solution.runnable.limits.time,
            verdict = result.verdict.code(),
            result.cpu_ms,
            "ran"
        );
        Some(outcome)
    }

    /// Whether checkers alone decide on an output, so that any text can be put to them.
    pub fn checks_text(&self) -> bool {
        !self.checkers.is_empty() && self.interactor.is_none() && self.problem.passes.is_none()
    }

    /// What the checkers say of a case's own answer, taken as an output. None without the two.
    pub fn check_answer(&self, slot: &mut Slot, case: &Case) -> Result<Option<CheckerResult>, Failure> {
        let Some(answer) = case.answer.as_ref().filter(|_| self.checks_text()) else { return Ok(None) };
        let answer = TestFile::input(answer, case.rules.is_exact(), slot.judge.files()?)?;
        self.check_text(slot, case, &mut answer.reader()?).map(Some)
    }

    /// The verdict that a text would get as a case's output. None where only a run can be judged.
    pub fn check_output(
        &self,
        slot: &mut Slot,
        case: &Case,
        output: &Data,
    ) -> Result<Option<Verdict>, Failure> {
        let output = TestFile::input(output, true, slot.judge.files()?)?;
        if self.checks_text() {
            return Ok(Some(self.check_text(slot, case, &mut output.reader()?)?.verdict));
        }
        let Some(answer) = case.answer.as_ref().filter(|_| self.problem.task.compares()) else {
            return Ok(None);
        };
        let answer = answer::open(answer, case, slot.judge.files()?)?;
        let objection = Answer::of_output(&answer, case)?.objection(output.reader()?, slot.judge.cancel())?;
        Ok(Some(if objection.is_some() { Verdict::WrongAnswer } else { Verdict::Accepted }))
    }

    /// Why a lenient comparison would make this case JE.
    pub fn unusable_answer(&self, slot: &mut Slot, case: &Case) -> Option<String> {
        let mut check = || {
            let temporary = slot.judge.files()?;
            if let Some(data) = case.answer.as_ref().filter(|_| self.problem.task.compares()) {
                Answer::of_output(&answer::open(data, case, temporary)?, case)?;
            }
            SideAnswers::open(case, temporary).map(drop)
        };
        matches!(case.rules.comparison.mode, Mode::Lenient(_))
            .then(&mut check)?
            .err()
            .map(|failure| failure.to_string())
    }

    pub(super) fn check_text(
        &self,
        slot: &mut Slot,
        case: &Case,
        text: &mut dyn Read,
    ) -> Result<CheckerResult, Failure> {
        let context = self.open(case, None, slot.cache, slot.judge.files()?)?;
        let mut output = Output::new(None, &context.temporary);
        io::copy(text, &mut output)?;
        checker::check_with_all(&context, &mut output, &mut slot.judge)
    }

    fn attempt(
        &self,
        slot: &mut Slot,
        solution: &Submission,
        case: &Case,
        keeper: Option<Keeper>,
    ) -> Result<CaseOutcome, Failure> {
        if let Some(fault) = &case.fault {
            return Err(Failure::Other(fault.clone()));
        }
        if case.answer.is_none() && self.problem.task.compares() {
            let fix = match case.location() {
                Some(_) => "add one beside it, or set `reference` and run `grader generate`",
                None => "write one where the case is kept, or remove the case",
            };
            return Err(Failure::Other(format!("{} has no answer; {fix}", case.title())));
        }
        let context = self.open(case, Some(&solution.files), slot.cache, slot.solution.files()?)?;
        passes::judge(CaseContext { keeper, ..context }, solution, slot)
    }

    fn open<'c>(
        &'c self,
        case: &'c Case,
        submitted: Option<&'c Path>,
        cache: &Cache,
        temporary: &Path,
    ) -> Result<CaseContext<'c>, Failure> {
        let open_answer = |data| match self.problem.task.compares() || case.rules.is_exact() {
            true => answer::open(data, case, temporary),
            false => TestFile::open(data, Normalise::Everything, temporary),
        };
        Ok(CaseContext {
            problem: self.problem,
            interactor: self.interactor.as_ref(),
            checkers: &self.checkers,
            submitted,
            case,
            input: TestFile::input_noted_in(cache, &case.input, case.rules.is_exact(), temporary)?,
            answer: case.answer.as_ref().map(open_answer).transpose()?,
            temporary: temporary.to_owned(),
            pass: 1,
            keeper: None,
        })
    }
}
