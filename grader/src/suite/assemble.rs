//! From a folder's cases, its solutions and its settings to a checked problem.

use std::path::{Path, PathBuf};

use super::{Case, FoundCases, Helper, Problem, Reach, Solution, Source};
use crate::config::{
    ConfigError, Glob, Layer, Located, PROBLEM_FILE, Project, Resolved, did_you_mean, find_file,
};
use crate::model::{Group, Scoring, text};

/// `[defaults]`, then the folder's `problem.toml`, then `[problems.<id>]`.
pub fn settings(project: &Project, id: &str, folder: &Path) -> Result<Resolved, ConfigError> {
    let mut settings = Resolved::default();
    settings.apply(&project.defaults)?;
    if let Some(path) = find_file(folder, PROBLEM_FILE) {
        settings.apply(&Layer::read(&path, &project.root)?)?;
    }
    if let Some(own) = project.problems.get(id) {
        settings.apply(&own.value)?;
    }
    Ok(settings)
}

/// Bad settings become the problem's fault, so that the other problems are still graded.
pub fn problem(
    project: &Project,
    id: String,
    folder: PathBuf,
    found: FoundCases,
    solutions: Vec<Solution>,
    settings: &Result<Resolved, ConfigError>,
) -> Problem {
    let FoundCases { cases, stray_answers, warnings, .. } = found;
    let mut problem = Problem { id, folder, cases, solutions, stray_answers, warnings, ..Problem::default() };
    let applied =
        settings.as_ref().map_err(Clone::clone).and_then(|settings| apply(project, settings, &mut problem));
    problem.fault = applied.err().map(|error| error.to_string());
    problem
}

fn apply(project: &Project, settings: &Resolved, problem: &mut Problem) -> Result<(), ConfigError> {
    problem.limits = settings.limits;
    problem.protocol = settings.protocol;
    problem.input_file = settings.input_file.clone();
    problem.output_file = settings.output_file.clone();
    problem.cases.iter_mut().for_each(|case| case.comparison = settings.comparison);
    apply_hidden(settings, problem)?;
    apply_expect(settings, problem);
    problem.scoring = groups(settings, &problem.cases)?;
    if matches!(&problem.scoring, Scoring::Groups(groups) if groups.iter().all(|group| group.points == 0.0)) {
        problem.warnings.push(format!("no group of {} has `points`, so every solution scores 0", problem.id));
    }
    apply_programs(project, settings, problem)?;
    problem.authoring.generated = generated(settings, problem)?;
    problem.authoring.comparison = settings.comparison;
    Ok(())
}

/// The programs that the settings name replace those that a package has brought.
pub fn apply_programs(
    project: &Project,
    settings: &Resolved,
    problem: &mut Problem,
) -> Result<(), ConfigError> {
    let open = |path: &Option<Located<PathBuf>>, reach: Reach| {
        let opened = |path: &Located<PathBuf>| {
            Source::open(project, &path.value, reach).map_err(|cause| path.place.error(cause))
        };
        path.as_ref().map(opened).transpose()
    };
    let helper = |path| Ok(open(path, Reach::Judge)?.map(|source| Helper { source, args: Vec::new() }));
    problem.checker = helper(&settings.checker)?.or(problem.checker.take());
    problem.interactor = helper(&settings.interactor)?.or(problem.interactor.take());
    let authoring = &mut problem.authoring;
    authoring.reference = open(&settings.reference, Reach::Project)?.or(authoring.reference.take());
    authoring.generator = open(&settings.generator, Reach::Judge)?;
    authoring.validators.extend(helper(&settings.validator)?);
    authoring.hidden = settings.hidden.iter().map(|glob| glob.value.clone()).collect();
    Ok(())
}

pub fn apply_hidden(settings: &Resolved, problem: &mut Problem) -> Result<(), ConfigError> {
    for case in &mut problem.cases {
        case.hidden = settings.hidden.iter().any(|glob| glob.value.matches(&case.name));
    }
    let unmatched =
        |glob: &&Located<Glob>| !glob.is_default && !names_a_case(&glob.value, settings, &problem.cases);
    match settings.hidden.iter().find(unmatched) {
        Some(glob) => Err(glob.place.error(no_case("hidden", &glob.value, &problem.cases))),
        None => Ok(()),
    }
}

pub fn apply_expect(settings: &Resolved, problem: &mut Problem) {
    for entry in &settings.expect {
        let (glob, expectation) = &entry.value;
        let mut matched = entry.is_default;
        for solution in
            problem.solutions.iter_mut().filter(|solution| glob.matches_end(&solution.source.label))
        {
            (solution.expectation, matched) = (expectation.clone(), true);
        }
        if !matched {
            problem.warnings.push(format!(
                "{}: `{}` in `expect` matches no solution",
                entry.place,
                glob.text()
            ));
        }
    }
}

/// A case that is still to be generated counts, or `generate` could never write it.
pub fn names_a_case(glob: &Glob, settings: &Resolved, cases: &[Case]) -> bool {
    cases.iter().any(|case| glob.matches(&case.name))
        || settings.generate.iter().any(|entry| glob.matches(&entry.value.0))
}

fn no_case(key: &str, glob: &Glob, cases: &[Case]) -> String {
    let names = cases.iter().flat_map(|case| [case.name.split('/').next().unwrap_or_default(), &case.name]);
    format!("`{}` in `{key}` matches no case{}", glob.text(), did_you_mean(glob.text(), names))
}

/// The globs of a group's cases.
pub fn group_globs(name: &str, cases: Option<&[String]>) -> Vec<Glob> {
    cases.map_or_else(
        || vec![Glob::new(name)],
        |globs| globs.iter().map(|glob| Glob::new(glob.trim())).collect(),
    )
}

pub fn groups(settings: &Resolved, cases: &[Case]) -> Result<Scoring, ConfigError> {
    let mut groups = Vec::new();
    let mut sources = Vec::new();
    for entry in &settings.groups {
        let (name, written) = &entry.value;
        let globs = group_globs(name, written.cases.as_ref().map(|globs| globs.items()));
        let matches = |glob: &&Glob| names_a_case(glob, settings, cases);
        match globs.iter().find(|glob| !matches(glob)) {
            Some(glob) if !entry.is_default => return Err(entry.place.error(no_case("groups", glob, cases))),
            _ if globs.is_empty() => {
                return Err(entry.place.error(format!("the group `{name}` lists no cases")));
            }
            _ if !globs.iter().any(|glob| matches(&glob)) => continue,
            _ => {}
        }
        let points = written.points.unwrap_or(0.0);
        if !(0.0..=1e9).contains(&points) {
            return Err(entry.place.error(format!("the points of `{name}` must be between 0 and 1e9")));
        }
        groups.push(Group {
            name: name.clone(),
            points,
            scoring: written.scoring.map(Into::into).unwrap_or_default(),
            cases: (0..cases.len())
                .filter(|&case| globs.iter().any(|glob| glob.matches(&cases[case].name)))
                .collect(),
            requires: Vec::new(),
        });
        sources.push(entry);
    }
    for (index, entry) in sources.iter().enumerate() {
        for required in entry.value.1.requires.iter().flat_map(|names| names.items()) {
            let glob = Glob::new(required.trim());
            if !settings.groups.iter().any(|group| glob.matches(&group.value.0)) {
                let nearest = did_you_mean(required, groups.iter().map(|group| group.name.as_str()));
                return Err(entry.place.error(format!("`{required}` in `requires` names no group{nearest}")));
            }
            let named: Vec<usize> =
                (0..groups.len()).filter(|&other| glob.matches(&groups[other].name)).collect();
            groups[index]
                .requires
                .extend(named.into_iter().filter(|&other| other != index || !required.contains('*')));
        }
    }
    close_requirements(&mut groups).map_err(|index| {
        sources[index]
            .place
            .error(format!("the group `{}` requires itself, through `requires`", groups[index].name))
    })?;
    Ok(if groups.is_empty() { Scoring::Equal } else { Scoring::Groups(groups) })
}

/// Adds to each group what its required groups require. The error is a group in a circle.
pub fn close_requirements(groups: &mut [Group]) -> Result<(), usize> {
    for index in 0..groups.len() {
        let mut required = groups[index].requires.clone();
        let mut seen = vec![false; groups.len()];
        required.retain(|&other| !std::mem::replace(&mut seen[other], true));
        let mut next = 0;
        while let Some(&other) = required.get(next) {
            required.extend(
                groups[other]
                    .requires
                    .iter()
                    .filter(|&&further| !std::mem::replace(&mut seen[further], true)),
            );
            next += 1;
        }
        if seen[index] {
            return Err(index);
        }
        groups[index].requires = required;
    }
    Ok(())
}

fn generated(settings: &Resolved, problem: &mut Problem) -> Result<Vec<(String, Vec<String>)>, ConfigError> {
    let mut generated = Vec::new();
    for entry in &settings.generate {
        let name = &entry.value.0;
        if name.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
            return Err(entry
                .place
                .error(format!("`{name}` in `generate` is not the name of a case, such as \"secret/1\"")));
        }
        generated.push(entry.value.clone());
    }
    generated.sort_by(|a, b| super::pairing::natural_order(&a.0, &b.0));
    let written: std::collections::HashSet<&str> =
        problem.cases.iter().map(|case| case.name.as_str()).collect();
    let missing: Vec<&str> =
        generated.iter().map(|(name, _)| name.as_str()).filter(|name| !written.contains(name)).collect();
    if !missing.is_empty() {
        let (id, missing) = (&problem.id, text::some_of(missing, 5));
        problem
            .warnings
            .push(format!("{id}: not yet written, so not graded: {missing}; run `grader generate`"));
    }
    Ok(generated)
}
