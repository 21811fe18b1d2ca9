//! Keeping a failing input where the next `run` or `test` finds it.

use std::io::Write;
use std::path::Path;

use tempfile::NamedTempFile;

use super::counterexample::Counterexample;
use super::request::{Request, Subject};
use crate::model::Code;
use crate::setter::add::{self, NewCase};
use crate::setter::additions::Additions;
use crate::setter::infer::read_input;
use crate::setter::naming::Layout;
use crate::setter::{Result, Setup, refuse};
use crate::suite::{Case, Problem, Suite};

/// Says before the search what would keep its result from being saved.
pub fn check(suite: &Suite, problem: &Problem, request: &Request) -> Result<()> {
    match request.subject {
        Subject::Problem { .. } => drop(add::destination(suite, &problem.id)?),
        Subject::Source { .. } if problem.conventions.is_read_only => {
            return refuse(format!("{} is a contest package, and nothing is written inside one", problem.id));
        }
        Subject::Source { .. } => {}
    }
    Layout::of(problem).new_input(request.name).map(drop)
}

/// Returns the name of the case, which may have been there already.
pub fn save(
    setup: Setup,
    suite: &Suite,
    problem: &Problem,
    request: &Request,
    found: &Counterexample,
) -> Result<String> {
    setup.go_on()?;
    let holds_it = |case: &&Case| {
        let may =
            |path: &Path| path.metadata().is_ok_and(|file| file.len() <= 2 * found.input.len() as u64 + 3);
        case.input.path().is_none_or(may) && read_input(&case.input).is_ok_and(|input| input == found.input)
    };
    if let Some(case) = problem.cases.iter().find(holds_it) {
        return Ok(case.name.clone());
    } else if found.expected.is_none() && problem.task.compares() {
        return refuse("the reference is too slow to write its answer");
    }
    // It belongs with the case whose rules it had.
    let model = request.model().map(|typed| problem.case_named(typed)).transpose()?;
    let group = model.and_then(|model| Some(format!("{}/", model.name.rsplit_once('/')?.0)));
    let free = |prefix: &str| {
        let layout = Layout::of(problem);
        (1..=problem.cases.len() + 100)
            .map(|number| format!("{prefix}{number}"))
            .find(|name| layout.new_input(Some(name)).is_ok())
    };
    let name = match request.name {
        Some(name) if name.contains('/') => Some(name.to_owned()),
        Some(name) => Some(group.unwrap_or_default() + name),
        None => group.and_then(|group| free(&format!("{group}stress-"))),
    };
    let Subject::Source { current, source } = request.subject else {
        let in_file =
            |bytes: &Vec<u8>| NamedTempFile::new().and_then(|mut file| file.write_all(bytes).map(|()| file));
        let (input, answer) = (in_file(&found.input)?, found.expected.as_ref().map(in_file).transpose()?);
        let answer = answer.as_ref().map(NamedTempFile::path);
        let case = NewCase { name: name.as_deref(), input: input.path(), answer, solver: None };
        let request = add::Request { problem: &problem.id, case: Some(case), ..add::Request::default() };
        return Ok(add::add(setup, suite, &request)?.cases.concat());
    };

    // Beside a source lie other programs' cases too, so one of its own bears its name.
    let (own, layout) = (&problem.solutions[0].source.path, Layout::of(problem));
    let stem = own.file_stem().unwrap_or_default().to_string_lossy();
    let is_shared = own.parent() == Some(&problem.folder);
    let names = match name {
        Some(name) => vec![Some(name)],
        None if is_shared => {
            vec![free(&format!("{stem}-")), free(&format!("{stem}_")), free(&format!("test/{stem}-")), None]
        }
        None => vec![None, free(&format!("{stem}-"))],
    };
    for name in names {
        let (input, mut additions) = (layout.new_input(name.as_deref())?, Additions::to(suite));
        additions.file(&input, &found.input[..])?;
        found
            .expected
            .iter()
            .try_for_each(|answer| additions.file(&layout.answer_for(&input), &answer[..]))?;
        let Some(now) = Suite::single(current, source, None).ok().and_then(|mut now| now.problems.pop())
        else {
            continue;
        };
        let is_new = |own: &&_| !problem.diagnostics.contains(own);
        if let Some(new) =
            now.diagnostics.iter().filter(is_new).find(|own| own.code == Code::CaseWithoutPoints)
        {
            return refuse(format!("name its group with --name. {}", new.message));
        }
        if let Some(case) = now.cases.iter().find(holds_it).filter(|_| now.cases.len() > problem.cases.len())
        {
            additions.keep();
            return Ok(case.name.clone());
        }
    }
    refuse(format!("`grader test {}` would not find it; choose another --name", source.display()))
}
