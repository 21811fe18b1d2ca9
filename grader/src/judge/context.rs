//! One case with its files open, and the programs that take part in it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Keeper, TestFile};
use crate::build::{Built, Runnable};
use crate::model::Limits;
use crate::process::{Failure, Worker};
use crate::suite::{Case, Checker, Problem, Source};

/// No submission has a file of this name, so none can pass for a validator's feedback.
const FEEDBACK: &str = ".feedback";

/// A program that runs as a solution does.
#[derive(Clone, Debug)]
pub struct Submission {
    pub runnable: Runnable,
    /// Its file, or its folder with what was included.
    pub files: PathBuf,
    /// Whether that is a folder of outputs, so that there is nothing to run.
    pub is_outputs: bool,
}

/// A checker or an interactor, built.
#[derive(Clone)]
pub struct BuiltChecker<'a> {
    /// `checker` or `interactor`.
    pub role: &'static str,
    pub checker: &'a Checker,
    pub runnable: Runnable,
    pub built: Arc<Built>,
}

pub struct CaseContext<'a> {
    pub problem: &'a Problem,
    pub interactor: Option<&'a BuiltChecker<'a>>,
    pub checkers: &'a [BuiltChecker<'a>],
    /// The files of the program whose output is judged.
    pub submitted: Option<&'a std::path::Path>,
    pub case: &'a Case,
    pub input: TestFile,
    pub answer: Option<TestFile>,
    /// A folder for the grader's own temporary files.
    pub temporary: PathBuf,
    /// Which run of a multi-pass case this is, from 1.
    pub pass: usize,
    pub keeper: Option<Keeper<'a>>,
}

/// A program of the judge under these limits. Its wall time is no more than its CPU time.
pub fn helper_runnable(built: &Built, limits: Limits) -> Runnable {
    built.runnable(limits).with_wall(limits.time)
}

impl Submission {
    pub fn new(source: &Source, runnable: Runnable) -> Self {
        let files = runnable.folder.clone().unwrap_or_else(|| source.path.clone());
        Self { files, runnable, is_outputs: source.is_outputs() }
    }
}

impl BuiltChecker<'_> {
    /// Where it leaves its messages and scores.
    pub fn feedback_folder(&self, worker: &Worker) -> PathBuf {
        let scratch = worker.scratch();
        if self.checker.calling.is_among_submission { scratch.join(FEEDBACK) } else { scratch.to_owned() }
    }

    /// That folder, empty.
    pub fn fresh_feedback_folder(&self, worker: &mut Worker) -> Result<PathBuf, Failure> {
        worker.fresh_scratch()?;
        if self.checker.calling.is_among_submission {
            let folder = worker.place(FEEDBACK);
            fs::create_dir(&folder).map_err(Failure::at("create", &folder))?;
        }
        Ok(self.feedback_folder(worker))
    }
}
