//! Making the generated cases of a problem, and writing all of its data into a folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Result, SetterError, record, refuse};
use crate::judge::{Runner, TestFile};
use crate::model::RealPath;
use crate::run::generation::{self, Inputs};
use crate::suite::{Case, Data, Problem, label};

/// What became of one problem. Files are named from the project's root.
#[derive(Debug, Default)]
pub struct Generated {
    pub problem: String,
    pub created: Vec<String>,
    pub updated: Vec<String>,
    pub unchanged: usize,
    /// How many cases are generated into the cache.
    pub cached: usize,
    pub errors: Vec<String>,
}

/// A problem's data as files and texts, each with the path that its format's own tools give it. What
/// could not be made is left out, and is among the errors.
pub fn files_of(runner: &Runner, problem: &Problem, errors: &mut Vec<String>) -> Result<Vec<(String, Data)>> {
    let made = generation::make(runner, problem, |_| true, Inputs::AllValidated)?;
    let left_out = problem.diagnostics.iter().filter(|own| own.leaves_data_out());
    errors.extend(left_out.map(|own| own.message.clone()));
    let mut files = Vec::new();
    let mut failed = Vec::new();
    for (index, case) in made.cases.iter().enumerate() {
        let usual = || ["in", "out"].map(|extension| format!("{}.{extension}", case.name));
        let [input, answer] = problem.recipe.file_names.get(index).cloned().unwrap_or_else(usual);
        if let Some(fault) = &case.fault {
            errors.push(format!("case {}: {fault}", case.name));
            failed.push(input.trim_end_matches("in").to_owned());
            continue;
        }
        files.push((input, case.input.clone()));
        files.extend(case.answer.clone().map(|data| (answer, data)));
    }
    let taken: std::collections::HashSet<String> = files.iter().map(|(name, _)| name.clone()).collect();
    let further = problem.recipe.further_files.iter();
    let further = further
        .filter(|(name, _)| !taken.contains(name) && !failed.iter().any(|stem| name.starts_with(stem)));
    let as_answer = |(name, data): &(String, Data)| Case {
        name: name.clone(),
        answer: Some(data.clone()),
        ..Case::default()
    };
    let further: Vec<Case> = further.map(as_answer).collect();
    for case in generation::make_cases(runner, problem, &further.iter().collect::<Vec<_>>(), Inputs::Trusted)?
    {
        match case.fault {
            Some(fault) => errors.push(format!("{}: {fault}", case.name)),
            None => files.extend(case.answer.map(|data| (case.name, data))),
        }
    }
    Ok(files)
}

/// Inside the problem's own folder, nothing is replaced.
pub fn write(
    runner: &Runner,
    problem: &Problem,
    files: &[(String, Data)],
    folder: &Path,
    done: &mut Generated,
) -> Result<()> {
    fs::create_dir_all(folder).map_err(SetterError::at("create", folder))?;
    let is_inside = folder.real_path()?.starts_with(&problem.folder);
    for (name, data) in files {
        let (path, file): (PathBuf, _) =
            (folder.join(name), TestFile::input(data, true, runner.launcher.folder())?);
        let shown = label(runner.root(), &path);
        let old =
            path.exists().then(|| TestFile::input(&Data::File(path.clone()), true, runner.launcher.folder()));
        let list = match old.transpose()? {
            Some(old) if record::digest(&old)? == record::digest(&file)? => {
                done.unchanged += 1;
                continue;
            }
            Some(_) if is_inside => {
                return refuse(format!(
                    "{shown} holds something else, and nothing within a problem is replaced; delete it, or write elsewhere"
                ));
            }
            Some(_) => &mut done.updated,
            None => &mut done.created,
        };
        record::replace(&path, file.reader()?)?;
        list.push(shown);
    }
    Ok(())
}
