//! What the IOI's two formats, CMS and TPS, have in common.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::config::{Language, Protocol, Shares, is_misspelling_of};
use crate::model::{Among, Child, Expectation, MIB, Mode, Node, Rule, Scope, Scoring, Verdict};
use crate::suite::admission::{Driver, headers_in, overlaid_helper};
use crate::suite::draft::Draft;
use crate::suite::groups::Group;
use crate::suite::open::Wishes;
use crate::suite::source::OUTPUTS;
use crate::suite::walk::{self, Kind};
use crate::suite::{Case, Checker, Problem, ReadScope, Solution, Source};

pub type OtherKeys = BTreeMap<String, serde::de::IgnoredAny>;

pub fn set_conventions(problem: &mut Problem) {
    problem.conventions.is_read_only = true;
    problem.conventions.calling.protocol = Protocol::Cms;
    problem.new_case.comparison.mode = Mode::TokensByLine;
    problem.output_limit = 1024 * MIB;
    problem.admission.driver = Driver::ByContent;
}

/// None for a file that is no program.
pub fn program(package: &Draft, path: &Path, read_scope: ReadScope) -> Option<Source> {
    let wishes = Wishes::default();
    let source = Source::of_package(package.project, path, read_scope.clone(), &wishes);
    source.or_else(|| Source::of_file(package.project, path, read_scope)).filter(|_| path.is_file())
}

/// The first of these paths, which lack an extension, that is a program. A source wins over a binary.
/// What was meant to be one and cannot run has a fault, so that nothing is judged without it.
pub fn find_program(package: &Draft, stems: &[&str]) -> Option<Source> {
    stems.iter().find_map(|stem| {
        let wanted = package.path(stem);
        let files = walk::children(wanted.parent()?).into_iter().map(|entry| entry.path);
        let is_wanted = |file: &Path| file.as_os_str().eq_ignore_ascii_case(&wanted);
        let named = files.filter(|file| is_wanted(file) || is_wanted(&file.with_extension("")));
        let found = named.filter_map(|file| {
            program(package, &file, ReadScope::Judge).or_else(|| unusable(package, &file))
        });
        let source = found.min_by_key(|source| (source.fault.is_some(), source.language.is_none()))?;
        // Tasks share testlib.h through links, which lead to where a build may not read.
        let mut linked = headers_in(wanted.parent()?);
        linked.retain(|(name, file)| {
            file.is_symlink() && source.language.as_ref().is_some_and(|own| own.is_header(name))
        });
        Some(overlaid_helper(source, linked, &[]))
    })
}

fn unusable(package: &Draft, path: &Path) -> Option<Source> {
    let cause = match path.extension() {
        Some(_) if package.project.languages.of_extension(path).is_none() => return None,
        _ if package.ignores_program(path) => return None,
        _ if !path.exists() => "its link is broken",
        _ if path.is_dir() => "it is a folder, where this format has a file",
        _ => "it is not executable; use `chmod +x`, or put its source there",
    };
    let source = Source::new(package.label(path), path, None, ReadScope::Judge);
    Some(Source { fault: Some(format!("{} cannot run, as {cause}", source.label)), ..source })
}

/// Keys that a format's own tools pass over. The error is one that was surely meant as one of the `known`.
pub fn refuse_slips(others: &OtherKeys, known: &[&str]) -> Result<(), String> {
    let mut pairs = others.keys().flat_map(|key| known.iter().map(move |meant| (key, meant)));
    let slip = pairs.find(|(key, meant)| is_misspelling_of(key, meant));
    slip.map_or(Ok(()), |(key, meant)| Err(format!("`{key}` is an unknown key; did you mean `{meant}`?")))
}

pub fn refuse_shared_names(cases: &[Case]) -> Result<(), String> {
    let mut names = HashSet::new();
    let twin = cases.iter().find(|case| !names.insert(&case.name));
    twin.map_or(Ok(()), |case| Err(format!("two tests are called `{}`", case.name)))
}

pub fn checker(package: &Draft, stems: &[&str]) -> Option<Checker> {
    let calling = package.problem.conventions.calling;
    find_program(package, stems).map(|source| Checker { source, calling })
}

/// Has a folder's `STEM.*` built with each solution in its language, with the headers beside it.
pub fn link_graders(package: &mut Draft, folder: &Path, stem: &str) {
    for entry in walk::children(folder).into_iter().filter(|entry| entry.kind == Kind::File) {
        let language = package.project.languages.of_extension(&entry.path);
        let Some(language) = language.filter(|_| entry.path.file_stem().is_some_and(|own| own == stem))
        else {
            continue;
        };
        let files = &mut package.problem.admission.included.entry(language.name.clone()).or_default().files;
        files.extend(headers_in(folder).into_iter().filter(|(name, _)| language.is_header(name)));
        files.push((entry.name.into(), entry.path));
    }
}

/// In an output-only task, each folder here that holds a case's output is a solution.
pub fn folders_of_outputs(package: &Draft, folder: &Path) -> Vec<Source> {
    let names = || package.problem.cases.iter().flat_map(|case| &case.rules.output_names);
    let language = Arc::new(Language { name: OUTPUTS.into(), ..Language::default() });
    let folders = walk::children(folder).into_iter().filter(|entry| !package.ignores_program(&entry.path));
    let sources = folders.filter_map(|folder| {
        let entry = names().map(|name| folder.path.join(name)).find(|file| file.is_file())?;
        let label = package.label(&folder.path);
        Some(Source { entry, ..Source::new(label, &folder.path, Some(language.clone()), ReadScope::Project) })
    });
    sources.collect()
}

pub fn add_solution(package: &mut Draft, source: Source, expectation: Expectation) {
    package.problem.solutions.push(Solution { is_own: true, ..Solution::new(source, None, expectation) });
}

pub fn subtask(name: String, points: f64, cases: Vec<usize>) -> Group {
    Group { name, points, shares: Shares::All, cases, requires: Vec::new() }
}

/// Each subtask gives its points times its lowest score.
pub fn scoring(subtasks: &[Group]) -> Scoring {
    let node = |group: &Group| {
        Child::Group(Node { highest: Some(group.points), ..group.node(subtasks, |_| group.points) })
    };
    Scoring::summing(subtasks.iter().map(node).collect(), subtasks.iter().map(|group| group.points).sum())
}

/// The subtask's worst result is one of these; with none, all of it is accepted.
pub fn rule(subtask: &Group, verdicts: &[Verdict], among: Among) -> Rule {
    let scope = Some(Scope { name: subtask.name.clone(), cases: subtask.cases.clone() });
    match verdicts {
        [] => Rule { scope, ..Rule::some_case_gets(&[]) },
        _ => Rule {
            permitted: Verdict::EARNED.to_vec(),
            required: verdicts.to_vec(),
            among,
            scope,
            ..Rule::default()
        },
    }
}

/// Rules that ask for AC on every subtask are that of an accepted solution.
pub fn expectation(rules: Vec<Rule>, subtasks: usize) -> Expectation {
    match rules.len() >= subtasks && rules.iter().all(|rule| rule.required.is_empty()) {
        true => Expectation::accepted(),
        false => Expectation::Rules(rules),
    }
}
