//! All that was found in a project.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;

use super::formats::PLAIN;
use super::pairing::natural_order;
use super::resolve::{self, Layers, Unread};
use super::{FoundCases, Problem, ReadScope, Solution, Source, settings};
use crate::config::{CommandLine, Layer, Project, Resolved};
use crate::model::{Code, Diagnostic, RealPath, StudentRecord};

/// The problems of a project, with their cases and solutions.
#[derive(Clone, Debug)]
pub struct Suite {
    pub(crate) project: Project,
    /// In natural order of their ids.
    pub(crate) problems: Vec<Problem>,
    /// What is amiss besides what each problem holds. It keeps no problem from being graded.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// In natural order of their names.
    pub(crate) students: Vec<StudentRecord>,
    /// What every solution may read.
    pub(crate) shared: Vec<PathBuf>,
    /// What no solution may read unless it is its own: test data and students' files.
    pub(crate) private: Vec<PathBuf>,
    /// For `test` on a part of a problem, that part's folder.
    pub(crate) only_cases_in: Option<PathBuf>,
    /// What a path among a command's arguments starts from.
    pub(crate) current: PathBuf,
    /// Whether its problems were found by looking near each source.
    pub(crate) is_without_settings: bool,
    /// Those of them that have only inputs, and so need a checker or an interactor.
    pub(crate) unanswered: Vec<Problem>,
}

impl Suite {
    /// A project's settings, without looking for its problems.
    pub(crate) fn empty(project: Project) -> Self {
        Self {
            current: project.root.clone(),
            project,
            problems: Vec::new(),
            diagnostics: Vec::new(),
            students: Vec::new(),
            shared: Vec::new(),
            private: Vec::new(),
            only_cases_in: None,
            is_without_settings: false,
            unanswered: Vec::new(),
        }
    }

    /// A problem that is not there yet, with the settings that it would have.
    pub(crate) fn blank_problem(&self, id: &str) -> Problem {
        let folder = self.project.testcase_folder(id);
        let layers = Layers::of(&self.project, id, &folder, &PLAIN);
        let unread = Unread { id: id.into(), folder, format: &PLAIN, found: Some(FoundCases::default()) };
        resolve::problem(&self.project, unread, &layers, Vec::new()).0
    }

    pub(crate) fn problem(&self, id: &str) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// A program as a solution of this problem. A student's reads no more than it does in `run`,
    /// whichever problem it was handed in for.
    pub(crate) fn solution_for(&self, problem: &Problem, mut source: Source) -> Solution {
        let mut everyone =
            self.problems.iter().flat_map(|problem| &problem.solutions).map(|known| &known.source);
        if let Some(known) =
            everyone.find(|known| known.entry == source.entry && known.read_scope != ReadScope::Project)
        {
            source.read_scope = known.read_scope.clone();
        }
        problem.solution_for(&self.project, source)
    }

    /// The suite under a command's options, which are the top layer of every problem's settings.
    /// Where no problem is named, a way of comparing is meant for those whose outputs are compared.
    pub(crate) fn under(&self, options: &CommandLine, names_problems: bool) -> Cow<'_, Self> {
        if *options == CommandLine::default() {
            return Cow::Borrowed(self);
        }
        let mut suite = self.clone();
        let names_judge = options.checker.is_some() || options.interactor.is_some();
        if names_judge {
            let woken = suite.unanswered.iter().flat_map(|problem| &problem.solutions);
            let woken: HashSet<&String> = woken.map(|solution| &solution.source.label).collect();
            suite
                .diagnostics
                .retain(|own| own.subject.file.as_ref().is_none_or(|file| !woken.contains(file)));
            suite.problems.append(&mut suite.unanswered);
            suite.problems.sort_by(|a, b| natural_order(&a.id, &b.id));
        }
        let mut top = Resolved::default();
        match top.apply(&Layer::of_command_line(options)) {
            Ok(()) => {
                if !names_problems
                    && !names_judge
                    && self.problems.iter().any(|problem| problem.task.compares())
                {
                    top.comparison_asked_at = None;
                }
                suite.problems.iter_mut().for_each(|problem| settings::apply(&self.project, &top, problem))
            }
            Err(error) => suite
                .problems
                .iter_mut()
                .for_each(|problem| problem.fault = Some(error.diagnostic(Code::BadSettings))),
        }
        // A checker that lies among the solutions is none of them.
        let judges: Vec<PathBuf> = options
            .checker
            .iter()
            .chain(&options.interactor)
            .filter_map(|path| path.real_path().ok())
            .collect();
        for problem in &mut suite.problems {
            problem.solutions.retain(|solution| !judges.contains(&solution.source.path));
        }
        Cow::Owned(suite)
    }
}
