//! ICPC and Polygon packages.

mod data;
mod expectations;
mod flags;
mod icpc;
mod languages;
mod legacy;
mod manifest;
mod modern;
mod polygon;
mod polygon_groups;
mod polygon_xml;
mod programs;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};

use super::{Helper, Problem, Solution, Source, assemble, groups, label};
use crate::config::{ConfigError, Layer, PROBLEM_FILE, Project, Resolved, find_file};
use crate::model::{Limits, MIB, Scoring, text};

const ICPC_FILE: &str = "problem.yaml";
const POLYGON_FILE: &str = "problem.xml";

pub fn is_package(folder: &Path) -> bool {
    folder.join(ICPC_FILE).is_file() || folder.join(POLYGON_FILE).is_file()
}

/// Where a package keeps the solutions that it declares itself.
pub fn own_solutions(folder: &Path) -> PathBuf {
    folder.join(if folder.join(ICPC_FILE).is_file() { "submissions" } else { "solutions" })
}

/// `outside` are the solutions that the project's own patterns found for this problem.
pub fn load(project: &Project, id: String, folder: PathBuf, outside: Vec<Solution>) -> Problem {
    let problem =
        Problem { id, folder: folder.clone(), is_package: true, solutions: outside, ..Problem::default() };
    let mut package = Package { project, folder, problem, time_is_stated: false };
    package.problem.fault = package.read().err().map(|error| error.to_string());
    let mut problem = package.problem;
    if let Some(timing) = &mut problem.timing {
        timing.is_derived = !package.time_is_stated;
    }
    problem
}

/// A package that is being read.
struct Package<'a> {
    project: &'a Project,
    folder: PathBuf,
    problem: Problem,
    time_is_stated: bool,
}

impl Package<'_> {
    fn read(&mut self) -> Result<(), ConfigError> {
        let is_icpc = self.folder.join(ICPC_FILE).is_file();
        let mut settings = Resolved::default();
        if is_icpc {
            settings.limits = Limits { memory: 2048 * MIB, output: 8 * MIB, ..settings.limits };
        }
        settings.apply(&self.project.defaults)?;
        (self.problem.limits, self.time_is_stated) = (settings.limits, settings.time_is_stated);
        if is_icpc { icpc::read(self) } else { polygon::read(self) }?;
        self.apply_overrides(settings)
    }

    /// `[defaults]` yield to the package's way of judging; settings for this very problem do not.
    fn apply_overrides(&mut self, defaults: Resolved) -> Result<(), ConfigError> {
        let (project, problem) = (self.project, &mut self.problem);
        let mut settings = Resolved {
            limits: problem.limits,
            protocol: problem.protocol,
            input_file: problem.input_file.take(),
            output_file: problem.output_file.take(),
            hidden: defaults.hidden,
            expect: defaults.expect,
            ..Resolved::default()
        };
        let file = find_file(&self.folder, PROBLEM_FILE).map(|path| Layer::read(&path, &project.root));
        let table = project.problems.get(&problem.id).map(|table| &table.value);
        for layer in file.transpose()?.iter().chain(table) {
            settings.apply(layer)?;
            problem.cases.iter_mut().try_for_each(|case| layer.adjust(&mut case.comparison))?;
        }
        self.time_is_stated |= settings.time_is_stated;
        (problem.limits, problem.protocol) = (settings.limits, settings.protocol);
        (problem.input_file, problem.output_file) = (settings.input_file.take(), settings.output_file.take());

        assemble::apply_programs(project, &settings, problem)?;
        problem.authoring.comparison = problem.cases.last().map(|case| case.comparison).unwrap_or_default();
        if let groups @ Scoring::Groups(_) = groups::scoring(&settings, &problem.cases)? {
            problem.scoring = groups;
        }
        assemble::apply_expect(&settings, problem);
        assemble::apply_hidden(&settings, problem)
    }

    fn label(&self, path: &Path) -> String {
        label(&self.project.root, path)
    }

    fn error(&self, path: &Path, cause: impl std::fmt::Display) -> ConfigError {
        ConfigError(format!("{}: {cause}", self.label(path)))
    }

    fn warn(&mut self, path: &Path, cause: impl std::fmt::Display) {
        self.problem.warnings.push(format!("{}: {cause}", self.label(path)));
    }

    /// One warning for any number of files with the same irregularity.
    fn warn_of(&mut self, folder: &Path, cause: &str, names: &[String]) {
        if !names.is_empty() {
            self.warn(folder, format!("{cause}: {}", text::some_of(names, 5)));
        }
    }

    fn is_ignored(&self, path: &Path) -> bool {
        self.project.ignore.iter().any(|glob| glob.matches_end(&self.label(path)))
    }
}

fn plain_helper(source: Source) -> Helper {
    Helper { source, args: Vec::new() }
}
