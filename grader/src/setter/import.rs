//! Importing the cases of a folder or a zip file, in any layout that is graded.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::additions::Additions;
use super::naming::{self, Layout};
use super::{Result, Setup, archive, refuse};
use crate::cache::Digest;
use crate::config::Project;
use crate::model::{RealPath, text};
use crate::suite::{Case, Data, Files, Problem, find_cases};

pub struct Import<'a> {
    pub from: &'a Path,
    /// A folder within the problem's, for all the cases.
    pub group: Option<&'a str>,
}

impl Import<'_> {
    /// Returns the names of the new cases. They take the file names that the problem uses.
    pub(super) fn copy_into(
        &self,
        problem: &Problem,
        setup: Setup,
        project: &Project,
        additions: &mut Additions,
    ) -> Result<Vec<String>> {
        let (from, unpacked) = (self.from.real_path()?, tempfile::tempdir()?);
        let folder = if from.is_file() { unpacked.path() } else { &from };
        if from.is_file() {
            archive::unpack(setup, &from, folder)?;
        }
        let mut cases = cases_in(setup, project, folder)?;
        if let Some(group) = self.group {
            let group = naming::checked("folder", group)?;
            cases.iter_mut().for_each(|case| case.name = format!("{group}/{}", case.name));
        }

        let known: HashMap<&str, &Case> =
            problem.cases.iter().map(|case| (case.name.as_str(), case)).collect();
        let (old, new): (Vec<&Case>, Vec<&Case>) =
            cases.iter().partition(|case| known.contains_key(&*case.name));
        let differs = |case: &&&Case| contents(case) != contents(known[&*case.name]);
        let clashes: Vec<_> = old.iter().filter(differs).collect();
        if !clashes.is_empty() {
            let names = text::some_of(clashes.iter().map(|case| &case.name), 5);
            return refuse(format!(
                "{} has other cases named {names}; --name FOLDER puts the new ones in a folder of their own",
                problem.id
            ));
        }
        if !old.is_empty() {
            setup.warn(&format!(
                "left out {} that {} has already",
                text::count(old.len(), "case"),
                problem.id
            ));
        }

        let (layout, mut placed) = (Layout::of(problem), Vec::new());
        for case in new {
            setup.go_on()?;
            let input = layout.input_named(&naming::checked("case", &case.name)?);
            let answer = case.answer.as_ref().map(|_| layout.answer_for(&input));
            // A case that has only arguments gets an empty input, so that every layout finds it.
            match case.input.path() {
                Some(original) => additions.copy(&input, original)?,
                None => additions.file(&input, std::io::empty())?,
            }
            if let Some((place, original)) = answer.as_ref().zip(case.answer_path()) {
                additions.copy(place, original)?;
            }
            case.companions.iter().try_for_each(|original| {
                copy_companion(original, &problem.folder.join(&case.name), additions)
            })?;
            placed.push(Case {
                name: case.name.clone(),
                input: Data::File(input),
                answer: answer.map(Data::File),
                ..Case::default()
            });
        }
        let now = additions.reload()?;
        let found = now.problem(&problem.id).into_iter().flat_map(|problem| &problem.cases);
        let found: HashSet<_> = found.map(|case| (case.input.path(), case.answer_path())).collect();
        if let Some(lost) =
            placed.iter().find(|case| !found.contains(&(case.input.path(), case.answer_path())))
        {
            return refuse(format!(
                "{} would not be found as a case of its own",
                additions.label(lost.location().unwrap_or(&problem.folder))
            ));
        }
        let unanswered: Vec<_> =
            placed.iter().filter(|case| case.answer.is_none()).map(|case| &case.name).collect();
        if !unanswered.is_empty() && problem.task.compares() {
            let names = text::some_of(unanswered, 5);
            setup.warn(&format!(
                "no answer came with {names}; `grader generate` writes answers from `reference`"
            ));
        }
        Ok(placed.into_iter().map(|case| case.name).collect())
    }
}

/// Equal for two copies of a case. An empty file counts as none.
fn contents(case: &Case) -> (Vec<Option<String>>, &[String], u8) {
    let files = case.all_files().filter(|file| file.metadata().is_ok_and(|found| found.len() > 0));
    (files.map(|file| Digest::of_file(&file).ok()).collect(), &case.rules.args, case.rules.exit_code())
}

/// Copies `1.args` or `1.files/` to the case whose files start with `stem`.
fn copy_companion(original: &Path, stem: &Path, additions: &mut Additions) -> Result<()> {
    let name = original.to_string_lossy();
    let extension = name.trim_end_matches(".txt").rsplit('.').next().unwrap_or_default();
    let place = stem.with_added_extension(extension);
    if !original.is_dir() {
        return additions.copy(&place, original);
    }
    additions.folder(&place)?;
    let files = Files::Folder(original.into()).list();
    let mut files = files.iter().filter_map(|(name, data)| Some((name, data.path()?)));
    files.try_for_each(|(name, file)| additions.copy(&place.join(name), file))
}

fn cases_in(setup: Setup, project: &Project, folder: &Path) -> Result<Vec<Case>> {
    let found = find_cases(
        &Project { root: folder.to_owned(), ignore: Vec::new(), ..project.clone() },
        folder,
        usize::MAX,
    );
    let mut cases = found.cases;
    cases.iter().find_map(|case| case.fault.clone()).map_or(Ok(()), refuse)?;
    found.diagnostics.iter().for_each(|diagnostic| setup.warn(&diagnostic.message));
    if cases.is_empty() {
        return refuse("it holds no cases, such as 1.in with 1.out, or input1.txt with output1.txt");
    }
    let sizes: Vec<u64> = cases
        .iter()
        .flat_map(Case::all_files)
        .map(|path| path.metadata().map_or(0, |file| file.len()))
        .collect();
    if sizes.len() > archive::MAX_ENTRIES
        || sizes.into_iter().fold(0, u64::saturating_add) > archive::MAX_BYTES
    {
        return archive::too_large();
    }
    // A folder around everything says nothing, unless it is one of the two well-known groups.
    while let Some(wrapper) = cases[0].name.split_inclusive('/').next().map(str::to_owned)
        && wrapper.ends_with('/')
        && !matches!(&*wrapper, "sample/" | "secret/")
        && cases.iter().all(|case| case.name.starts_with(&wrapper))
    {
        cases.iter_mut().for_each(|case| case.name.replace_range(..wrapper.len(), ""));
    }
    Ok(cases)
}
