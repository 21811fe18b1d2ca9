//! `submissions/` and `include/`. A solution's folder follows from the verdicts that it really gets.

use std::path::Path;

use super::bundle::{Bundle, has_headers};
use super::dialect::{Dialect, plain_name};
use super::subtasks::{Layout, Subtask};
use super::tree::Tree;
use crate::config::{Language, Project};
use crate::model::Verdict::{self, *};
use crate::model::{Expects, SolutionResult, slashed};
use crate::setter::{Result, refuse};
use crate::suite::{Problem, Solution};

const PARTIAL: &str = "partially_accepted";

/// The error says why the solution is left out.
pub fn add(
    tree: &mut Tree,
    (layout, dialect): (&Layout, Dialect),
    solution: &Solution,
    result: &SolutionResult,
) -> Result<&'static str> {
    let source = &solution.source;
    if !result.ok || result.cases.is_empty() {
        return refuse(format!(
            "it is {}: {}",
            result.verdict,
            result.message.lines().next().unwrap_or_default()
        ));
    } else if source.language.is_none() || source.is_outputs() {
        return refuse("it has no source");
    }
    let folder = folder(layout, dialect, result);
    if folder == "accepted"
        && matches!(Expects::from(&solution.expectation), Expects::Other { verdicts } if verdicts.contains(&TimeLimit))
    {
        return refuse("it may or may not time out, and no folder says that");
    }
    let mut bundle = Bundle::of(source)?;
    let entry = Path::new(&bundle.entry);
    if bundle.files.len() > 1
        && entry.extension().is_some_and(|own| own == "py")
        && entry != Path::new("__main__.py")
    {
        let main = if dialect == Dialect::Legacy { "main.py" } else { "__main__.py" };
        let script = bundle.files.remove(&bundle.entry).unwrap_or_default();
        bundle.files.insert(main.into(), script);
    }
    let own = Path::new(&source.label).file_name().unwrap_or_default().to_string_lossy();
    let mut name = plain_name(&own.replace("c++", "cpp"));
    if bundle.files.len() > 1 {
        name = name.replace('.', "_");
    } else if !source.path.is_file() {
        name = format!("{name}.{}", bundle.entry.rsplit('.').next().unwrap_or_default());
    }
    let is_taken = |name: &str| {
        let path = format!("submissions/{folder}/{name}");
        tree.has(&path) || bundle.files.keys().any(|file| tree.has(&format!("{path}/{file}")))
    };
    while is_taken(&name) {
        name.insert_str(0, "other_");
    }
    let is_alone = bundle.files.len() == 1;
    for (file, bytes) in bundle.files {
        tree.add(
            if is_alone {
                format!("submissions/{folder}/{name}")
            } else {
                format!("submissions/{folder}/{name}/{file}")
            },
            bytes,
        );
    }
    if folder == PARTIAL && dialect == Dialect::Modern {
        tree.add("submissions/submissions.yaml", format!("{PARTIAL}:\n  permitted: [AC]\n"));
    }
    Ok(folder)
}

fn folder_of(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        WrongAnswer | OutputLimit => Some("wrong_answer"),
        TimeLimit => Some("time_limit_exceeded"),
        RuntimeError | MemoryLimit => Some("run_time_error"),
        _ => None,
    }
}

fn folder(layout: &Layout, dialect: Dialect, result: &SolutionResult) -> &'static str {
    let verdict = |case: &usize| result.cases[*case].verdict;
    let passes = |case: &usize| matches!(verdict(case), Accepted | PartlyCorrect);
    let scores = |own: &Subtask| {
        own.requires.iter().all(passes)
            && if own.is_min { own.cases.iter().all(passes) } else { own.cases.iter().any(passes) }
    };
    let ignores_samples = layout.is_scored && dialect == Dialect::Legacy;
    let secret = layout.subtasks.iter().flat_map(|own| own.cases.iter().chain(&own.requires));
    let cases = layout.samples.iter().filter(|_| !ignores_samples).chain(secret);
    let failures: Vec<&str> = cases.filter_map(|case| folder_of(verdict(case))).collect();
    match (failures.first(), dialect) {
        (None, _) if result.score >= result.max_score => "accepted",
        (None, _) => PARTIAL,
        _ if ignores_samples && layout.subtasks.iter().any(scores) => PARTIAL,
        (Some(first), Dialect::Modern) if failures.iter().any(|other| other != first) => "rejected",
        (Some(first), _) => first,
    }
}

/// Returns the languages whose included files a judge could not start from.
pub fn add_included(tree: &mut Tree, project: &Project, problem: &Problem) -> Result<Vec<String>> {
    let mut unfit = Vec::new();
    for (name, overlay) in problem.admission.included.iter().filter(|(_, overlay)| !overlay.files.is_empty())
    {
        let Some(language) = project.languages.named(name) else { continue };
        if !overlay.files.iter().any(|(file, _)| language.claims(file) || language.is_header(file))
            && overlay.files.iter().any(|(file, _)| project.languages.of_extension(file).is_some())
        {
            continue;
        } else if !can_start(language, problem, overlay.files.iter().map(|(file, _)| file.as_path())) {
            unfit.push(name.clone());
            continue;
        }
        // The format's own code is the language's name, unless that is one of ours.
        let code =
            language.codes.first().filter(|code| !code.starts_with(name.as_str()) || code.ends_with('3'));
        for (file, origin) in &overlay.files {
            let path = format!("include/{}/{}", code.unwrap_or(name), slashed(file));
            tree.add(path, std::fs::read(origin)?);
        }
    }
    Ok(unfit)
}

/// A linker finds `main` anywhere, but a judge starts other programs by a file's name.
fn can_start<'a>(language: &Language, problem: &Problem, mut files: impl Iterator<Item = &'a Path>) -> bool {
    let is_main = |file: &Path| {
        file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
    };
    has_headers(language) || problem.admission.starts_by_name() || files.any(is_main)
}
