//! From `groups` in the settings to subtasks with their cases.

use std::collections::HashSet;

use super::{Case, Problem};
use crate::config::{ConfigError, Glob, Resolved, did_you_mean};
use crate::model::{Group, Scoring, text};

/// A case that is still to be generated counts, or `generate` could never write it.
pub fn names_a_case(glob: &Glob, settings: &Resolved, cases: &[Case]) -> bool {
    cases.iter().any(|case| glob.matches(&case.name))
        || settings.generate.iter().any(|entry| glob.matches(&entry.value.0))
}

pub fn no_case(key: &str, glob: &Glob, cases: &[Case]) -> String {
    let folders = cases.iter().filter_map(|case| Some(case.name.split_once('/')?.0));
    let mut folders: Vec<&str> = folders.collect();
    folders.dedup();
    let names = cases
        .iter()
        .map(|case| case.name.as_str())
        .filter(|name| name.contains('/') == glob.text().contains('/'));
    let help = match did_you_mean(glob.text(), folders.iter().copied().chain(names)) {
        nearest if nearest.is_empty() && !folders.is_empty() => {
            format!("; the folders are {}", text::some_of(folders, 10))
        }
        nearest => nearest,
    };
    format!("`{}` in `{key}` matches no case{help}", glob.text())
}

/// A warning of cases that a solution can fail at no cost. Samples are meant to be such.
pub fn worthless(problem: &Problem) -> Option<String> {
    let Scoring::Groups(groups) = &problem.scoring else { return None };
    if groups.iter().all(|group| group.points == 0.0) {
        return Some(format!("no group of {} has `points`, so every solution scores 0", problem.id));
    }
    let grouped: HashSet<usize> = groups.iter().flat_map(|group| group.cases.iter().copied()).collect();
    let outside = problem.cases.iter().enumerate().filter(|(index, _)| !grouped.contains(index));
    let is_sample =
        |name: &&String| ["sample", "example"].iter().any(|word| name.to_lowercase().contains(word));
    let names = text::some_of(outside.map(|(_, case)| &case.name).filter(|name| !is_sample(name)), 5);
    (!names.is_empty()).then(|| format!("{}: in no group, so worth nothing: {names}", problem.id))
}

/// The globs of a group's cases.
pub fn globs(name: &str, cases: Option<&[String]>) -> Vec<Glob> {
    cases.map_or_else(
        || vec![Glob::new(name)],
        |globs| globs.iter().map(|glob| Glob::new(glob.trim())).collect(),
    )
}

pub fn scoring(settings: &Resolved, cases: &[Case]) -> Result<Scoring, ConfigError> {
    let mut groups = Vec::new();
    let mut sources = Vec::new();
    for entry in &settings.groups {
        let (name, written) = &entry.value;
        let globs = self::globs(name, written.cases.as_ref().map(|globs| globs.items()));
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
